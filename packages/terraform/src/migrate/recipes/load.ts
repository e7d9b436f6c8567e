import { readFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '#core/errors';
import { readText } from '#core/files';
import { parseJson5 } from '#core/json5';
import { SOURCE_SIZE } from '#core/limits';
import { didYouMean } from '#core/words';
import { checkedRecipeSchema, type Recipe } from './recipe.ts';
import { SHIPPED_RECIPES } from './shipped.ts';

export function parseRecipe(text: string, file: string): Recipe {
  // The name goes into the name of a file, and into a comment there.
  const name = path
    .basename(file)
    .replace(/\.json5?$/, '')
    .replace(/[^\w.-]+/g, '-');
  return { ...parseJson5(text, file, checkedRecipeSchema), name };
}

export function shippedRecipes(): Recipe[] {
  return [...SHIPPED_RECIPES].map(([name, file]) => parseRecipe(readFileSync(file, 'utf8'), name));
}

/** A shipped recipe by its name, or a file from `directory`. It also covers the module's `forks`. */
export function loadRecipe(nameOrFile: string, directory: string, forks: readonly string[] = []): Recipe {
  const shipped = SHIPPED_RECIPES.get(nameOrFile);
  const text = shipped
    ? readFileSync(shipped, 'utf8')
    : readText(path.resolve(directory, nameOrFile), SOURCE_SIZE, nameOrFile);
  const recipe = text === undefined ? undefined : parseRecipe(text, nameOrFile);
  if (recipe) return { ...recipe, sources: [...recipe.sources, ...forks] };
  const names = [...SHIPPED_RECIPES.keys()];
  throw new UserError(
    `Input "recipe" names "${nameOrFile}", which is neither a file nor one of ${names.join(', ')}.` +
      didYouMean(nameOrFile, names),
  );
}
