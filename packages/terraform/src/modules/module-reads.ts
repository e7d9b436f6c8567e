import { isWithin, type FileIndex } from '#core/file-index';
import { evaluate, stringsOf } from '../hcl/evaluate.ts';
import { lineOf, valueOf } from '../hcl/outline.ts';
import type { ModuleContext } from './eval-context.ts';
import { pathUsesIn } from './path-uses.ts';
import { addReads, hintedReads, unreadableValue, type Read, type Reads } from './reads.ts';

/** The files that a module's expressions read. */
export async function readsIn(context: ModuleContext, index: FileIndex): Promise<Reads> {
  const found: Reads = { reads: [], unresolved: [] };
  const hintsInLocals: Read[] = [];
  for (const { file, facts } of context.node.files) {
    for (const attribute of facts.paths) {
      const value = await valueOf(attribute);
      if (!value) found.unresolved.push(unreadableValue({ file, line: attribute.line }));
      for (const { what, at, path, glob, hint } of value ? pathUsesIn(value, attribute.name) : []) {
        const site = { what, file, line: lineOf(attribute, at), from: context.root, fallback: context.node.directory };
        const paths = await context.paths(path);
        if (hint) {
          (facts.locals.includes(attribute) ? hintsInLocals : found.reads).push(...hintedReads(index, paths, site));
        } else {
          const patterns = glob ? stringsOf(await evaluate(glob, context)) : [undefined];
          for (const pattern of patterns) addReads(found, index, paths, site, pattern);
        }
      }
    }
  }
  // A local that other paths are built on is not itself read.
  const isBase = ({ path: folder = '.', guessed }: Read): boolean =>
    !guessed && found.reads.some(({ path }) => path !== undefined && isWithin(path, folder));
  return { ...found, reads: [...found.reads, ...hintsInLocals.filter((hint) => !isBase(hint))] };
}
