import { unique } from '#core/collections';
import type { FileEdit } from '#core/edits';
import type { Violation } from '#core/job';
import { withEdits, workTree } from '#core/tree';
import { callFinder } from '#terraform/migrate/recipes/calls';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { followRecipe } from './follow-recipe.ts';
import { withoutPlan, type MigratedState } from './judge-state.ts';
import { showError, type MigrationRun } from './migration-run.ts';
import type { SelectedRoot } from './select.ts';

interface Followed {
  /** Those that go on, with their calls as the edits left them. */
  roots: SelectedRoot[];
  failed: MigratedState[];
  edits: FileEdit[];
  tasks: Violation[];
  asked: string[];
}

export function recipesOf(roots: readonly SelectedRoot[]): Recipe[] {
  return unique(roots.flatMap(({ upgrades }) => upgrades.flatMap(({ recipe }) => recipe ?? [])));
}

/** One recipe after another, since their calls can share a file. */
export async function followRecipes(selected: readonly SelectedRoot[], run: MigrationRun): Promise<Followed> {
  const done: Followed = { roots: [...selected], failed: [], edits: [], tasks: [], asked: [] };
  for (const recipe of recipesOf(selected)) {
    const roots = done.roots.flatMap(({ states, module, upgrades }) => {
      const calls = upgrades.filter((one) => one.recipe === recipe).map(({ call }) => call);
      return calls.length > 0 ? { states, module, calls } : [];
    });
    const { edits, tasks, asked, failures } = await followRecipe(recipe, roots, run);
    done.edits.push(...edits);
    done.tasks.push(...tasks);
    done.asked.push(...asked);
    for (const [{ states }, error] of failures) {
      showError(error, run);
      done.failed.push(...states.map(({ id }) => withoutPlan(id, 'failed', error.message)));
      done.roots = done.roots.filter((root) => root.states !== states);
    }
    done.roots = await readAgain(done.roots, done.edits, run);
  }
  return done;
}

function readAgain(
  roots: readonly SelectedRoot[],
  edits: readonly FileEdit[],
  { inputs, context, limit }: MigrationRun,
): Promise<SelectedRoot[]> {
  // A dry run has not written them.
  const callsIn = callFinder(withEdits(workTree(context.git), edits), inputs.tool);
  return limit.map(roots, async ({ states, upgrades }) => {
    const { root, calls } = await callsIn(states[0]);
    const edited = upgrades.map((one) => ({
      ...one,
      call: calls.find(({ address }) => address === one.call.address) ?? one.call,
    }));
    return { states, module: root, upgrades: edited };
  });
}
