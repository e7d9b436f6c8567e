import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import type { Tree } from '#core/tree';
import { count } from '#core/words';
import { fixStates } from '../../fixing/fix-states.ts';
import type { ProvenEdit } from '../../fixing/results.ts';
import { describeError } from '../../planning/report.ts';
import { selectStates } from '../../selection/select-states.ts';
import { outcomeOf, type Inputs, type Outcome } from '../spec.ts';
import { writeResult } from './result-file.ts';

const NOT_AS_COMMITTED =
  'A file to edit is not in the plan job as it is in the commit. A set-up step or a git filter may have put a secret in it.';

/** The step that runs the providers. It only leaves a file for `answer`. */
export async function workOutFix(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { states } = await selectStates({ states: inputs.states ?? [] }, context);
  const isAllowed = states.length === 1 && states.every(({ settings }) => settings.showValues);
  const [fix] = isAllowed ? await fixStates(states, { ...inputs, parallelism: 1 }, context) : [];
  if (!fix) throw new UserError('Input "states" must name one state that has "showValues", as `accept` does.');

  const { state, result, left, judgement } = fix;
  const tree = await treeAt(context.git, 'HEAD');
  const edits = await editsOf(tree, fix.edits);
  const fixed = fix.fixed.map(({ address, attributes }) => ({ address, attributes }));
  const found = edits
    ? { result, edits, left, fixed, problem: judgement.error && describeError(judgement.error) }
    : { result: 'unfixed' as const, edits: [], left: [], fixed: [], problem: NOT_AS_COMMITTED };
  writeResult({ state, commit: tree.commit, ...found }, inputs, context);
  return outcomeOf(found.problem ?? `${state} is ${result}, with edits to ${count(found.edits.length, 'file')}.`);
}

/** The edits as git would store them. Undefined if a file differed from the commit's by more than its line ends. */
export async function editsOf(tree: Tree, proven: readonly ProvenEdit[]): Promise<FileEdit[] | undefined> {
  const stored = await tree.read(proven.map(({ file }) => file));
  const withLf = (text: string): string => text.replaceAll('\r\n', '\n');
  const edits = proven.flatMap(({ file: path, before, after }) => {
    if (before === stored.get(path)) return { path, text: after };
    return withLf(before) === stored.get(path) ? { path, text: withLf(after) } : [];
  });
  return edits.length === proven.length ? edits : undefined;
}
