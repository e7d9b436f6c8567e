import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import type { Violation } from '#core/job';
import { workTree } from '#core/tree';
import { losesPlatforms, lostPlatformsWarning } from '#terraform/lock/lost-platforms';
import { targetsOf } from '#terraform/lock/targets';
import { upgradeAll } from '#terraform/lock/upgrade';
import type { State } from '#terraform/states/state';
import { write, type MigrationRun } from './migration-run.ts';

/** Moves only the providers that no longer fit, as `steadystate lock` does. A state with no lock file gets none. */
export async function repairLocks(
  states: readonly State[],
  run: MigrationRun,
): Promise<{ edits: FileEdit[]; tasks: Violation[] }> {
  const { planner, inputs, context } = run;
  if (inputs['dry-run']) return { edits: [], tasks: [] };
  const tree = workTree(context.git);
  const targets = await targetsOf(states, tree, inputs).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    context.log.warning(`Lock files were left alone. ${error.message}`);
    return [];
  });
  const locked = targets.filter(({ text }) => text !== undefined);
  const policy = { scope: 'stale', isEachAlone: true, findsPlatforms: true } as const;
  const { upgrades, leftAlone } = await upgradeAll(locked, tree, policy, planner.options.setup, context);
  const edits = upgrades.flatMap(({ target, changed, text }) => (changed[0] ? { path: target.file, text } : []));
  write(edits, run);
  const task = (file: string, message: string): Violation => ({ file, line: 1, message });
  return {
    edits,
    tasks: [
      ...leftAlone.map(({ file, error }) => task(file, `This lock file could not be repaired. ${error.message}`)),
      ...upgrades.filter(losesPlatforms).map(({ target: { file } }) => task(file, lostPlatformsWarning(file))),
    ],
  };
}
