import path from 'node:path';
import { UserError } from '#core/errors';
import { readText } from '#core/files';
import { parseJson5 } from '#core/json5';
import { SOURCE_SIZE } from '#core/limits';
import { didYouMean } from '#core/words';
import { checkedRecipeSchema, type Recipe } from './recipe.ts';
import { shippedRecipeTexts } from './shipped.ts';

export function parseRecipe(text: string, file: string): Recipe {
  // The name goes into the name of a file, and into a comment there.
  const name = path
    .basename(file)
    .replace(/\.json5?$/, '')
    .replace(/[^\w.-]+/g, '-');
  return { ...parseJson5(text, file, checkedRecipeSchema), name };
}

export function shippedRecipes(): Recipe[] {
  return Object.entries(shippedRecipeTexts()).map(([name, text]) => parseRecipe(text, name));
}

/** A shipped recipe by its name, or a file from `directory`. It also covers the module's `forks`. */
export function loadRecipe(nameOrFile: string, directory: string, forks: readonly string[] = []): Recipe {
  const shipped = new Map(Object.entries(shippedRecipeTexts()));
  const text = shipped.get(nameOrFile) ?? readText(path.resolve(directory, nameOrFile), SOURCE_SIZE, nameOrFile);
  const recipe = text === undefined ? undefined : parseRecipe(text, nameOrFile);
  if (recipe) return { ...recipe, sources: [...recipe.sources, ...forks] };
  const names = [...shipped.keys()];
  throw new UserError(
    `Input "recipe" names "${nameOrFile}", which is neither a file nor one of ${names.join(', ')}.` +
      didYouMean(nameOrFile, names),
  );
}
