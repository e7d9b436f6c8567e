import type { FileIndex } from '#core/file-index';
import { isWithin } from '#core/paths';
import { evaluateStrings } from '../hcl/evaluate.ts';
import type { ModuleContext } from './eval-context.ts';
import { pathUsesIn } from './path-uses.ts';
import { addReads, hintedReads, unreadableValue, type Read, type Reads } from './reads.ts';

/** The files that a module's expressions read. */
export function readsIn(context: ModuleContext, index: FileIndex): Reads {
  const found: Reads = { reads: [], unresolved: [] };
  const hintsInLocals: Read[] = [];
  for (const { file, facts } of context.node.files) {
    for (const attribute of facts.paths) {
      const { value } = attribute;
      if (value.kind === 'invalid') found.unresolved.push(unreadableValue({ file, line: attribute.line }));
      for (const { what, at, path, glob, hint } of pathUsesIn(value, attribute.name)) {
        const site = { what, file, line: at.line, from: context.root, fallback: context.node.directory };
        const paths = context.paths(path);
        if (hint) {
          (facts.locals.includes(attribute) ? hintsInLocals : found.reads).push(...hintedReads(index, paths, site));
        } else {
          const patterns = glob ? evaluateStrings(glob, context) : [undefined];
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
