import type { Change } from '#core/change';
import { code, codeBlock, heading, paragraph, shellWord, type Block } from '#core/document';
import { count } from '#core/words';
import { HclSyntaxError } from '#terraform/hcl/grammar';
import { crossingFinder } from '#terraform/recipes/calls';
import { shippedRecipes } from '#terraform/recipes/load';
import { surelyCrosses } from '#terraform/recipes/module-versions';
import type { Recipe } from '#terraform/recipes/recipe';
import type { AffectedState } from '#terraform/states/state';
import type { Tool } from '#terraform/tool';

const MOST_STATES_NAMED = 20;

/** Names the command to run for each shipped recipe whose major the change crosses. */
export async function migrationHints(
  change: Change,
  states: readonly AffectedState[],
  tool: Tool = 'terraform',
): Promise<Block[]> {
  const crossingCalls = crossingFinder(change, tool, surelyCrosses);
  const blocks: Block[] = [];
  for (const recipe of shippedRecipes()) {
    const crossing: string[] = [];
    for (const state of states.filter(({ deleted }) => !deleted)) {
      const calls = await crossingCalls(state, recipe).catch(noneIfUnparsable);
      if (calls.length > 0) crossing.push(state.id);
    }
    if (crossing.length > 0) blocks.push(...hint(recipe, crossing, change.base, tool));
  }
  return blocks.length > 0 ? [heading('This update needs a migration'), ...blocks] : [];
}

/** The state's plan reports the syntax error. */
function noneIfUnparsable(error: unknown): string[] {
  if (error instanceof HclSyntaxError) return [];
  throw error;
}

function hint(recipe: Recipe, states: readonly string[], base: string, tool: Tool): Block[] {
  const selection = states.length > MOST_STATES_NAMED ? ['--base', base] : states;
  const args = ['--recipe', recipe.name, ...(tool === 'tofu' ? ['--tool', tool] : []), ...selection];
  return [
    paragraph(
      code(recipe.sources[0] ?? recipe.name),
      ` crosses into version ${recipe.major} in ${count(states.length, 'state')}. `,
      'Run this on the branch, and commit what it writes:',
    ),
    codeBlock(`steadystate migrate ${args.map(shellWord).join(' ')}`, 'sh'),
  ];
}
