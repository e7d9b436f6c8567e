import { memoized } from '#core/memoized';
import { evaluateAttribute, isKnown, stringsOf, UNKNOWN } from '../hcl/evaluate.ts';
import { plainString } from '../hcl/outline.ts';
import type { FileFacts } from './file-facts.ts';
import type { ResolvedPath } from './file-index.ts';
import { isLocalSource, isModuleFile } from './file-names.ts';
import { localSourcePath } from './load.ts';
import { readsIn } from './module-reads.ts';
import { ModuleScope } from './module-scope.ts';
import { addReads, type Reads, type Site } from './reads.ts';
import type { Scan } from './scan.ts';

/** A directory of module files, as discovery sees it. Both tools' files count, since either may run it. */
export interface ModuleNode extends Reads {
  directory: string;
  backend: FileFacts['backend'];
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
    const scope = new ModuleScope(node, root);
    const found = await readsIn(scope, this.#scan.index);
    if (node.directory !== root && !scope.usedRoot) this.#sharedReads.set(node.directory, found);
    return found;
  }

  async #load(directory: string): Promise<ModuleNode> {
    const { index, facts: factsByFile } = this.#scan;
    const node: ModuleNode = { directory, backend: undefined, calls: [], files: [], reads: [], unresolved: [] };
    for (const file of index.filesIn(directory)) {
      const facts = factsByFile.get(index.isSymlink(file) ? (index.realFile(file) ?? file) : file);
      if (!facts || !isModuleFile(file)) continue;
      node.files.push({ file, facts });
      if (node.backend !== 'configured') node.backend = facts.backend ?? node.backend;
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
}
