import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { withTrackedFiles } from '#core/tracked-files';
import { commitTree } from '#core/tree';
import { FileIndex } from '#terraform/modules/file-index';
import { isModuleFile } from '#terraform/modules/file-names';
import { UNKNOWN_INPUTS, type Report } from '#terraform/plan/report';
import { differingFiles, digestOf, readInputs, type TreeInputs } from '#terraform/states/digest';
import type { State } from '#terraform/states/state';

/** A state that was planned elsewhere has only its id. */
type PlannedState = Pick<State, 'id'> & Partial<Pick<State, 'settings'>>;

/** What a state's report says of its inputs, given the directories that init loaded. */
export type DescribeInputs = (loaded?: readonly string[]) => Pick<Report, 'inputs' | 'edited' | 'missedModules'>;

/** Reads the inputs of states, by id, as the work tree has them. Call it before any init, which edits lock files. */
export async function readPlannedInputs(
  states: readonly PlannedState[],
  { git, log }: JobContext,
): Promise<Map<string, DescribeInputs>> {
  const committed = states.length > 0 && (await git.attempt(['rev-parse', '--verify', 'HEAD^{tree}']));
  if (!committed || committed.exitCode !== 0) return new Map();
  const committedTree = committed.stdout.toString().trim();
  try {
    return await withTrackedFiles(git, async (tree) => {
      const onDisk = readInputs(tree);
      const asCommitted = tree.commit === committedTree ? undefined : readInputs(commitTree(git, committedTree));
      const described = new Map<string, DescribeInputs>();
      for (const state of states) described.set(state.id, await describe(state, onDisk, asCommitted));
      return described;
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    log.warning(`The states' inputs could not be read, so these plans cannot lead to a merge. ${error.message}`);
    return new Map(states.map(({ id }) => [id, () => ({ inputs: UNKNOWN_INPUTS })]));
  }
}

async function describe(
  { id, settings }: PlannedState,
  onDisk: TreeInputs,
  committed?: TreeInputs,
): Promise<DescribeInputs> {
  const inputs = await onDisk.of(id, settings);
  const edited = committed ? differingFiles(inputs, await committed.of(id)) : [];
  const index = await FileIndex.of(onDisk.tree);
  const isMissed = (directory: string): boolean =>
    index.filesIn(directory).some((file) => isModuleFile(file) && !inputs.has(file));
  return (loaded = []) => {
    const missedModules = loaded.filter(isMissed).sort();
    return {
      inputs: digestOf(inputs),
      ...(edited.length > 0 && { edited }),
      ...(missedModules.length > 0 && { missedModules }),
    };
  };
}
