import { posix } from 'node:path';
import { memoized } from '#core/memoized';
import { evaluateAttribute, stringsOf } from '../hcl/evaluate.ts';
import { plainString } from '../hcl/outline.ts';
import type { FileFacts } from './file-facts.ts';
import { isWithin, upwardsFrom } from './file-index.ts';
import { isModuleFile, isUnitFile } from './file-names.ts';
import { readsIn } from './module-reads.ts';
import { ModuleScope } from './module-scope.ts';
import type { Reads } from './reads.ts';
import { isDownloaded, type Scan } from './scan.ts';
import { targetOf, type Call } from './sources.ts';

/** A directory of module files, as discovery sees it. Both tools' files count, since either may run it. */
export interface ModuleNode {
  directory: string;
  backend: FileFacts['backend'];
  /** `usesRoot` marks a source that is built on `path` or `abspath`. */
  calls: (Call & { usesRoot: boolean })[];
  files: { file: string; facts: FileFacts }[];
}

/** Which directory calls which, and what each reads. */
export class ModuleGraph {
  readonly #scan: Scan;
  readonly #sharedReads = new Map<string, Reads>();
  #modulesByFolder: Map<string, string[]> | undefined;
  readonly module = memoized((directory: string) => this.merged([directory]));
  readonly isModule = memoized((directory: string) => this.#scan.index.filesIn(directory).some(isModuleFile));

  /** The modules in a folder, with those behind its symlinks, by the paths that lead to them. */
  readonly reachableWithin = memoized((folder: string): string[] => {
    const { index } = this.#scan;
    const behind = (start: string): string[] => {
      const { path } = index.resolve(start);
      const found = path === undefined ? [] : this.modulesWithin(path);
      return found.map((directory) => posix.join(start, posix.relative(`/${path}`, `/${directory}`)));
    };
    const real = index.resolve(folder).path ?? folder;
    const links = [...index.symlinks()].filter((link) => isWithin(link, real));
    const submodules = index.submodules().filter((path) => isWithin(path, real) || isWithin(real, path));
    return [...[folder, ...links].flatMap(behind), ...submodules];
  });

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

  /** The directories of module files in a folder, itself included. */
  modulesWithin(folder: string): readonly string[] {
    if (!this.#modulesByFolder) {
      this.#modulesByFolder = new Map();
      for (const directory of this.#scan.index.directories()) {
        if (isDownloaded(directory) || !this.isModule(directory)) continue;
        for (const above of upwardsFrom(directory)) {
          const modules = this.#modulesByFolder.get(above) ?? [];
          this.#modulesByFolder.set(above, modules);
          modules.push(directory);
        }
      }
    }
    return this.#modulesByFolder.get(folder) ?? [];
  }

  /** Whether a directory below a unit belongs to another unit. */
  isInOtherUnit(directory: string, unit: string): boolean {
    const between = upwardsFrom(directory).filter((path) => path !== unit && isWithin(path, unit));
    return between.some((path) => this.#scan.index.filesIn(path).some(isUnitFile));
  }

  /** The module that the files of these directories make when they are laid over the first. */
  async merged(directories: readonly string[]): Promise<ModuleNode> {
    const { index, facts: factsByFile } = this.#scan;
    const [directory = '.'] = directories;
    const node: ModuleNode = { directory, backend: undefined, calls: [], files: [] };
    for (const layer of directories) {
      for (const file of index.filesIn(layer)) {
        const facts = factsByFile.get(index.isSymlink(file) ? (index.realFile(file) ?? file) : file);
        if (!facts || !isModuleFile(file)) continue;
        node.files.push({ file, facts });
        if (node.backend !== 'configured') node.backend = facts.backend ?? node.backend;
      }
    }
    for (const { file, facts } of node.files) {
      for (const attribute of facts.sources) {
        const plain = plainString(attribute);
        const scope = plain === undefined ? new ModuleScope(node, directory) : undefined;
        for (const source of scope ? stringsOf(await evaluateAttribute(attribute, scope)) : [plain ?? '']) {
          const target = targetOf(source);
          if (target === undefined) continue;
          node.calls.push({ file, line: attribute.line, target, usesRoot: scope?.usedPaths ?? false });
        }
      }
    }
    return node;
  }
}
