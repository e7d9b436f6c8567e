import { memoized } from '#core/memoized';
import { evaluate, evaluateAttribute, isKnown, stringsOf, UNKNOWN } from '../hcl/evaluate.ts';
import { lineOf, plainString, valueOf, type OutlineAttribute } from '../hcl/outline.ts';
import { withDescendants, type Expression } from '../hcl/syntax.ts';
import { FILE_FUNCTION, PATH_ARGUMENTS, type FileFacts } from './file-facts.ts';
import { isWithin, type ResolvedPath } from './file-index.ts';
import { isLocalSource, isModuleFile } from './file-names.ts';
import { localSourcePath } from './load.ts';
import { ModuleScope } from './module-scope.ts';
import { addReads, locate, unreadableValue, type Reads, type Site } from './reads.ts';
import type { Scan } from './scan.ts';

/** A directory of module files, as discovery sees it. Both tools' files count, since either may run it. */
export interface ModuleNode extends Reads {
  directory: string;
  backend: boolean;
  calls: ResolvedPath[];
  files: { file: string; facts: FileFacts }[];
}

/** Which directory calls which, and what each reads. */
export class ModuleGraph {
  readonly #scan: Scan;
  readonly #sharedReads = new Map<string, Reads>();
  readonly module = memoized((directory: string) => this.#load(directory));

  constructor(scan: Scan) {
    this.#scan = scan;
  }

  /** What a module's expressions read when Terraform runs in `root`, where relative paths start. */
  async readsOf(node: ModuleNode, root: string): Promise<Reads> {
    const shared = node.directory === root ? undefined : this.#sharedReads.get(node.directory);
    if (shared) return shared;
    const found: Reads = { reads: [], unresolved: [] };
    const scope = new ModuleScope(node, root);
    for (const { file, facts } of node.files) {
      for (const attribute of facts.paths) await this.#addPaths(found, attribute, file, scope);
    }
    if (node.directory !== root && !scope.usedRoot) this.#sharedReads.set(node.directory, found);
    return found;
  }

  async #load(directory: string): Promise<ModuleNode> {
    const { index, facts: factsByFile } = this.#scan;
    const node: ModuleNode = { directory, backend: false, calls: [], files: [], reads: [], unresolved: [] };
    for (const file of index.filesIn(directory)) {
      const facts = factsByFile.get(index.isSymlink(file) ? (index.realFile(file) ?? file) : file);
      if (!facts || !isModuleFile(file)) continue;
      node.files.push({ file, facts });
      node.backend ||= facts.backend;
    }
    for (const { file, facts } of node.files) {
      for (const attribute of facts.sources) {
        const plain = plainString(attribute);
        const sources = plain
          ? [plain]
          : stringsOf(await evaluateAttribute(attribute, new ModuleScope(node, directory)));
        for (const source of sources) this.#addCall(node, source, { file, line: attribute.line });
      }
    }
    return node;
  }

  #addCall(node: ModuleNode, source: string, location: Pick<Site, 'file' | 'line'>): void {
    const { index } = this.#scan;
    if (!isLocalSource(source) && !source.startsWith(UNKNOWN)) return;
    if (isKnown(source)) node.calls.push(index.resolve(localSourcePath(node.directory, source)));
    else
      addReads(node, index, [source], { ...location, what: 'source', from: node.directory, fallback: node.directory });
  }

  async #addPaths(into: Reads, attribute: OutlineAttribute, file: string, scope: ModuleScope): Promise<void> {
    const { index } = this.#scan;
    const value = await valueOf(attribute);
    if (!value) return void into.unresolved.push(unreadableValue({ file, line: attribute.line }));

    const siteOf = (what: string, part: Expression): Site => {
      return { what, file, line: lineOf(attribute, part), from: scope.root, fallback: scope.directory };
    };
    const given = new Set<Expression>();
    const add = async (what: string, part: Expression, path: Expression, pattern?: string): Promise<void> => {
      for (const inner of withDescendants(path)) given.add(inner);
      addReads(into, index, await scope.paths(path), siteOf(what, part), pattern);
    };

    for (const part of withDescendants(value)) {
      if (part.kind === 'call' && FILE_FUNCTION.test(part.name) && part.args[0]) {
        const glob = part.name === 'fileset' ? part.args[1] : undefined;
        const patterns = glob ? stringsOf(await evaluate(glob, scope)) : [undefined];
        for (const pattern of patterns) await add(`${part.name}()`, part, part.args[0], pattern);
      } else if (part === value && PATH_ARGUMENTS.includes(attribute.name)) {
        await add(attribute.name, part, part);
      } else if (!given.has(part) && startsAtPath(part)) {
        // Providers read files too. A folder that holds the module itself is a base for other paths, not an input.
        const isInput = (path: string): boolean =>
          isKnown(path) && !isWithin(scope.directory, locate(index, path, scope.root).path ?? '.');
        addReads(into, index, (await scope.paths(part)).filter(isInput), siteOf(attribute.name, part));
      }
    }
  }
}

/** Such as "${path.module}/chart". */
function startsAtPath(expression: Expression): boolean {
  const [first] = expression.kind === 'template' ? expression.parts : [];
  return first?.kind === 'reference' && first.path[0] === 'path';
}
