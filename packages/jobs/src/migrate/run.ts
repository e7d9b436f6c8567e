import pLimit from 'p-limit';
import type { JobContext } from '#core/job';
import { workTree } from '#core/tree';
import { loadRecipe } from '#terraform/migrate/recipes/load';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { withPlanner } from '#terraform/plan/planner';
import { recoverWorkTree } from '#terraform/work-tree/recover';
import { parallelismFor } from '../planning/parallelism.ts';
import { withStateSetup } from '../planning/state-setup.ts';
import { followRecipe } from './follow-recipe.ts';
import { failedRoot, judgeState, withoutResult, type MigratedState } from './judge-state.ts';
import type { MigrationRun } from './migration-run.ts';
import { outcomeOf, type Migrated } from './report.ts';
import { selectRoots, type MigrationRoot } from './select.ts';
import type { Inputs, Outcome } from './spec.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { git, env, signal, log } = context;
  await recoverWorkTree(git, log);
  const recipe = loadRecipe(inputs.recipe, context.directory, inputs.source);
  const { roots, leftOut } = await selectRoots(recipe, inputs, context);
  const options = { git, tree: workTree(git), env, signal, tool: inputs.tool, timeout: inputs.timeout };
  const limit = pLimit(parallelismFor(inputs.parallelism));
  const migrated = await withStateSetup(inputs, { purpose: 'plan' }, context, (setup) =>
    withPlanner({ ...options, setup }, (planner) => migrateAll(recipe, roots, { planner, limit, inputs, context })),
  );
  const others = leftOut.map(({ state, failed, reason }) =>
    withoutResult(state, failed ? 'failed' : 'skipped', reason),
  );
  return outcomeOf(recipe, { ...migrated, states: [...migrated.states, ...others] }, inputs['dry-run']);
}

async function migrateAll(recipe: Recipe, roots: readonly MigrationRoot[], run: MigrationRun): Promise<Migrated> {
  const { edits, tasks, failures } = await followRecipe(recipe, roots, run);
  const states = await run.limit.map(roots, async (root) => {
    const failure = failures.get(root);
    if (failure) return failedRoot(root, failure, run);
    const judged: MigratedState[] = [];
    for (const state of root.states) judged.push(await judgeState(state, root, recipe, run));
    return judged;
  });
  return { states: states.flat(), edits, tasks };
}
