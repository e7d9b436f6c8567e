import type { Change } from '#core/change';
import { unique } from '#core/collections';
import { code, codeBlock, heading, paragraph, shellWord, type Block } from '#core/document';
import { unless } from '#core/errors';
import { count, someOf } from '#core/words';
import { HclSyntaxError } from '#terraform/hcl/syntax';
import { earlierRelease, isRaised } from '#terraform/migrate/raises';
import { callFinder, crossingFinder, isCallOf } from '#terraform/migrate/recipes/calls';
import { shippedRecipes } from '#terraform/migrate/recipes/load';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { moduleName, sameModule } from '#terraform/modules/sources';
import type { Tool } from '#terraform/run/tool';
import type { AffectedState } from '#terraform/states/state';
import { surelyCrosses, type ModuleRelease } from '#terraform/versions/majors';

const MOST_STATES_NAMED = 20;

/** Names the command to run for each shipped recipe whose major the change crosses, and for any other raised major. */
export async function migrationHints(
  change: Change,
  states: readonly AffectedState[],
  tool: Tool = 'terraform',
): Promise<Block[]> {
  const recipes = shippedRecipes();
  const newestMajor = (release: ModuleRelease): number =>
    Math.max(0, ...recipes.filter((recipe) => isCallOf(recipe, release)).map(({ major }) => major));
  const crossingCalls = crossingFinder(change, tool, (before, after, major) =>
    surelyCrosses(before, after, major, newestMajor(after)),
  );
  async function statesCrossing(among: readonly AffectedState[], recipe: Recipe): Promise<AffectedState[]> {
    const found: AffectedState[] = [];
    for (const state of among) {
      // The state's plan reports a syntax error.
      const calls = await unless(HclSyntaxError, crossingCalls(state, recipe));
      if (calls?.crossing.length) found.push(state);
    }
    return found;
  }

  const existing = states.filter(({ deleted }) => !deleted);
  const blocks: Block[] = [];
  for (const recipe of recipes) {
    const crossing = await statesCrossing(existing, recipe);
    if (crossing.length === 0) continue;
    const before = await statesCrossing(crossing, { ...recipe, major: recipe.major - 1 });
    const after = await statesCrossing(crossing, { ...recipe, major: recipe.major + 1 });
    const ids = crossing.map(({ id }) => id);
    blocks.push(advice(recipe, ids, before.length + after.length > 0), command(ids, change.base, tool, recipe));
  }
  const title = blocks.length > 0 ? 'This update needs a migration' : "This update raises a module's major version";
  const raised = await raisedWithoutRecipe(change, existing, recipes, tool);
  if (raised.length > 0) {
    const ids = unique(raised.map(({ id }) => id));
    const modules = code(someOf(unique(raised.map(({ name }) => name)), 3));
    const what =
      'To list the inputs and outputs that are gone and the defaults that change, and to check the plan, run this on the branch:';
    blocks.push(
      paragraph('A new major version of ', modules, ` reaches ${count(ids.length, 'state')}. `, what),
      command(ids, change.base, tool),
    );
  }
  return blocks.length > 0 ? [heading(title), ...blocks] : [];
}

async function raisedWithoutRecipe(
  change: Change,
  states: readonly AffectedState[],
  recipes: readonly Recipe[],
  tool: Tool,
): Promise<{ id: string; name: string }[]> {
  const [callsBefore, callsAfter] = [callFinder(change.before, tool), callFinder(change.after, tool)];
  const raised = [];
  // `migrate` takes no unit that a stack generates.
  for (const state of states.filter(({ stack }) => !stack)) {
    const { calls: after = [] } = (await unless(HclSyntaxError, callsAfter(state))) ?? {};
    const { calls: before = [] } = (after[0] && (await unless(HclSyntaxError, callsBefore(state)))) ?? {};
    for (const call of after) {
      const old = earlierRelease(call, before, after);
      if (!old || !sameModule(old.source, call.source) || !isRaised(old, call)) continue;
      const hasRecipe = recipes.some((one) => isCallOf(one, call) && surelyCrosses(old, call, one.major, one.major));
      if (!hasRecipe) raised.push({ id: state.id, name: moduleName(call.source) });
    }
  }
  return raised;
}

/** A bot proposes the newest major, however many lie between. */
function advice({ sources, name, major }: Recipe, states: readonly string[], spansMajors: boolean): Block {
  return paragraph(
    code(sources[0] ?? name),
    ` crosses into version ${major} in ${count(states.length, 'state')}. `,
    spansMajors
      ? `The update spans several majors, and each needs its own apply. On a branch that goes from ${major - 1} to ${major}, run this, and commit what it writes:`
      : 'Run this on the branch, and commit what it writes:',
  );
}

function command(states: readonly string[], base: string, tool: Tool, recipe?: Recipe): Block {
  const selection = states.length > MOST_STATES_NAMED ? ['--base', base] : states;
  const args = [
    ...(recipe ? ['--recipe', recipe.name] : []),
    ...(tool === 'tofu' ? ['--tool', tool] : []),
    ...selection,
  ];
  return codeBlock(`steadystate migrate ${args.map(shellWord).join(' ')}`, 'sh');
}
