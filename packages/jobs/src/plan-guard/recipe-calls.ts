import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { workTree } from '#core/tree';
import { callFinder, crossingFinder, isCallOf } from '#terraform/migrate/recipes/calls';
import { isOnlyCreated } from '#terraform/migrate/recipes/guard';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { Tool } from '#terraform/run/tool';
import type { State } from '#terraform/states/state';
import { selectStates } from '../selection/select-states.ts';
import type { Subject, Subjects } from './subjects.ts';

export type Scoped = Subject & { recipes: { recipe: Recipe; calls: string[] }[] };

/**
 * Finds the calls that each recipe applies to: those that the change takes across its major.
 * Where that cannot be known, it applies to every call of its module, and there must be one.
 */
export async function scopeRecipes(
  { subjects, change }: Subjects,
  recipes: readonly Recipe[],
  tool: Tool,
  context: JobContext,
): Promise<Scoped[]> {
  if (recipes.length === 0) return subjects.map((subject) => ({ ...subject, recipes: [] }));
  const states = await statesOf(change ? subjects : subjects.filter(({ calls }) => !calls), context);
  const crossingCalls = change && crossingFinder(change, tool);
  const callsIn = callFinder(workTree(context.git), tool);

  const callsFor = async (subject: Subject, recipe: Recipe): Promise<string[]> => {
    const state = states.get(subject.state);
    if (state && crossingCalls && 'plan' in subject) {
      const { crossing, appearing } = await crossingCalls(state, recipe);
      // Only the plan can tell a new call from one whose resources exist already.
      return [...crossing, ...appearing.filter((call) => !isOnlyCreated(subject.plan.changes, call))];
    }
    const calls = state ? (await callsIn(state)).releases : (subject.calls ?? []);
    return calls.filter((call) => isCallOf(recipe, call)).map(({ address }) => address);
  };

  const scoped: Scoped[] = [];
  for (const subject of subjects) {
    const all = await Promise.all(recipes.map(async (recipe) => ({ recipe, calls: await callsFor(subject, recipe) })));
    scoped.push({ ...subject, recipes: all.filter(({ calls }) => calls.length > 0) });
  }
  if (!change && scoped.every((subject) => 'plan' in subject && subject.recipes.length === 0)) {
    throw new UserError(
      `No plan has a call of ${recipes[0]?.sources[0]}, so the recipe would guard nothing. ` +
        'Name a fork in "source". To apply it only where a change crosses its major, give "base", and "state" with a "plan-json".',
    );
  }
  return scoped;
}

/** Each subject's state, by the name that the subject gives it. A name that is no state is refused. */
async function statesOf(subjects: readonly Subject[], context: JobContext): Promise<Map<string | undefined, State>> {
  const ids = subjects.flatMap((subject) => ('plan' in subject ? (subject.state ?? []) : []));
  if (ids.length === 0) return new Map();
  const { states } = await selectStates({ states: ids }, context);
  // The state of a `plan-json` is typed by a person, perhaps as `./a` or `a/`.
  return new Map(states.map((state, index) => [ids.length === 1 && index === 0 ? ids[0] : state.id, state]));
}
