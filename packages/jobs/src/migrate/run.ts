import pLimit from 'p-limit';
import type { JobContext, Violation } from '#core/job';
import { workTree } from '#core/tree';
import { interfaceFetcher } from '#terraform/migrate/interface/fetch-interface';
import { taskAt } from '#terraform/migrate/migration';
import { unusedAccepts } from '#terraform/migrate/recipes/guard';
import { withPlanner } from '#terraform/plan/planner';
import { recoverWorkTree } from '#terraform/work-tree/recover';
import { parallelismFor } from '../planning/parallelism.ts';
import { withStateSetup } from '../planning/state-setup.ts';
import { checkCalls } from './check-calls.ts';
import { followRecipes, recipesOf } from './each-recipe.ts';
import { judgeState, withoutPlan, type MigratedState } from './judge-state.ts';
import type { MigrationRun } from './migration-run.ts';
import { repairLocks } from './repair-locks.ts';
import { outcomeOf, type Migrated } from './report.ts';
import { selectRoots, type SelectedRoot } from './select.ts';
import type { Inputs, Outcome } from './spec.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { git, env, signal, log } = context;
  await recoverWorkTree(git, log);
  const { roots, leftOut, shared } = await selectRoots(inputs, context);
  const options = { git, tree: workTree(git), env, signal, tool: inputs.tool, timeout: inputs.timeout };
  const limit = pLimit(parallelismFor(inputs.parallelism));
  const migrated = await withStateSetup(inputs, { purpose: 'plan' }, context, (setup) =>
    withPlanner({ ...options, setup }, (planner) => migrateAll(roots, { planner, limit, shared, inputs, context })),
  );
  const accepted = migrated.states.flatMap((state) => state.accepted);
  if (!inputs['dry-run']) for (const warning of unusedAccepts(inputs.accept, accepted)) log.warning(warning);
  const others = leftOut.map(({ state, failed, reason }) => withoutPlan(state, failed ? 'failed' : 'skipped', reason));
  return outcomeOf({ ...migrated, states: [...migrated.states, ...others] }, inputs['dry-run']);
}

async function migrateAll(selected: readonly SelectedRoot[], run: MigrationRun): Promise<Migrated> {
  const { roots, failed, edits, tasks, asked } = await followRecipes(selected, run);
  const locks = await repairLocks(
    roots.flatMap(({ states }) => states),
    run,
  );
  const fetch = interfaceFetcher(run.planner, run.context.log);
  const results = await run.limit.map(roots, async (root) => {
    const { calls, mismatches } = await checkCalls(root, asked, fetch, run);
    const states: MigratedState[] = [];
    for (const state of root.states) states.push(await judgeState(state, root, calls, run));
    return { states, mismatches };
  });
  return {
    states: [...failed, ...results.flatMap(({ states }) => states)],
    recipes: recipesOf(roots),
    edits: [...edits, ...locks.edits],
    tasks: [...roots.flatMap(jumpTasks), ...tasks, ...locks.tasks],
    mismatches: results.flatMap(({ mismatches }) => mismatches),
  };
}

function jumpTasks({ upgrades }: SelectedRoot): Violation[] {
  return upgrades.flatMap(({ call, jump }) => (jump ? taskAt(call, jump) : []));
}
