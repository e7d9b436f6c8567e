import { evaluate, isKnown, stringsOf } from '../hcl/evaluate.ts';
import { lineOf, valueOf, type OutlineAttribute } from '../hcl/outline.ts';
import { withDescendants, type Expression } from '../hcl/syntax.ts';
import { FILE_FUNCTION, PATH_ARGUMENTS } from './file-facts.ts';
import { isWithin, type FileIndex } from './file-index.ts';
import type { ModuleScope } from './module-scope.ts';
import { addReads, unreadableValue, type Reads, type Site } from './reads.ts';

/** A place in the code that gives a path. */
interface Use {
  site: Site;
  path: Expression;
  /** The pattern of `fileset`. */
  glob?: Expression;
  /** It only looks like a path, which a provider or a module may well read. */
  hint?: boolean;
}

/** The files that a module's expressions read. */
export async function readsIn(scope: ModuleScope, index: FileIndex): Promise<Reads> {
  const found: Reads = { reads: [], unresolved: [] };
  const hintsInLocals: Reads = { reads: [], unresolved: [] };
  for (const { file, facts } of scope.node.files) {
    for (const attribute of facts.paths) {
      const value = await valueOf(attribute);
      if (!value) found.unresolved.push(unreadableValue({ file, line: attribute.line }));
      for (const use of value ? usesIn(value, attribute, file, scope) : []) {
        const into = use.hint && facts.locals.includes(attribute) ? hintsInLocals : found;
        await (use.hint ? addHint : addUse)(into, use, scope, index);
      }
    }
  }
  // A local that other paths are built on is not itself read.
  const isBase = (folder = '.'): boolean =>
    found.reads.some(({ path }) => path !== undefined && isWithin(path, folder));
  return { ...found, reads: [...found.reads, ...hintsInLocals.reads.filter(({ path }) => !isBase(path))] };
}

function usesIn(value: Expression, attribute: OutlineAttribute, file: string, { root, node }: ModuleScope): Use[] {
  const uses: Use[] = [];
  const insidePaths = new Set<Expression>();
  const add = (what: string, part: Expression, use: Omit<Use, 'site'>): void => {
    uses.push({ ...use, site: { what, file, line: lineOf(attribute, part), from: root, fallback: node.directory } });
    for (const inner of withDescendants(use.path)) insidePaths.add(inner);
  };
  for (const part of withDescendants(value)) {
    if (part.kind === 'call' && FILE_FUNCTION.test(part.name) && part.args[0]) {
      add(`${part.name}()`, part, { path: part.args[0], glob: part.name === 'fileset' ? part.args[1] : undefined });
    } else if (part === value && PATH_ARGUMENTS.includes(attribute.name)) {
      add(attribute.name, part, { path: part });
    } else if (!insidePaths.has(part) && (startsAtPath(part) || (part === value && part.kind === 'literal'))) {
      add(attribute.name, part, { path: part, hint: true });
    }
  }
  return uses;
}

async function addUse(into: Reads, { site, path, glob }: Use, scope: ModuleScope, index: FileIndex): Promise<void> {
  const paths = await scope.paths(path);
  const patterns = glob ? stringsOf(await evaluate(glob, scope)) : [undefined];
  for (const pattern of patterns) addReads(into, index, paths, site, pattern);
}

/** A folder that holds the module itself is a base for other paths, not an input. */
async function addHint(into: Reads, { site, path }: Use, scope: ModuleScope, index: FileIndex): Promise<void> {
  const hinted: Reads = { reads: [], unresolved: [] };
  addReads(hinted, index, (await scope.paths(path)).filter(isKnown), site);
  into.reads.push(...hinted.reads.filter((read) => !isWithin(scope.node.directory, read.path ?? '.')));
}

/** Such as "${path.module}/chart". */
function startsAtPath(expression: Expression): boolean {
  const [first] = expression.kind === 'template' ? expression.parts : [];
  return first?.kind === 'reference' && first.path[0] === 'path';
}
