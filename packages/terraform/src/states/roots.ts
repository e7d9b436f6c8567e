import { CONFIG_FILE, type Config } from '#core/config';
import { globMatcher } from '#core/globs';
import type { Tree } from '#core/tree';
import { isKnown } from '../hcl/evaluate.ts';
import { childOf, parentOf, type FileIndex } from '../modules/file-index.ts';
import { isCodeFile, isUnitFile, LOCK_FILE } from '../modules/file-names.ts';
import type { ModuleGraph } from '../modules/graph.ts';
import { isDownloaded } from '../modules/scan.ts';
import { pathOf } from '../modules/sources.ts';
import { CallWalk } from '../modules/walk.ts';
import type { Unit } from '../terragrunt/unit.ts';

interface Code {
  tree: Tree;
  index: FileIndex;
  graph: ModuleGraph;
  units: ReadonlyMap<string, Unit>;
}

interface Roots {
  /** Why each root is one, by directory. */
  roots: Map<string, string>;
  /** Directories that nothing calls, and that show no sign of being a root. */
  unmarked: string[];
}

export async function findRoots({ tree, index, graph, units }: Code, config: Config): Promise<Roots> {
  const roots = new Map<string, string>();
  const usedByUnits = new Set([...units.values()].flatMap(directoriesUsedBy));
  const called = await calledDirectories({ index, graph, units });
  const shared = await sharedFolders(tree, index);
  const directories = modulesIn(index, graph);
  for (const directory of directories) {
    const { backend } = await graph.module(directory);
    // Terragrunt's `remote_state` needs an empty block to fill in.
    const isOwnBackend = backend === 'configured' || (backend === 'empty' && !usedByUnits.has(directory));
    if (isOwnBackend && !shared.has(directory)) roots.set(directory, 'It has a backend or cloud block.');
  }
  for (const directory of units.keys()) roots.set(directory, 'It is a Terragrunt unit.');

  const included = globMatcher(config.include);
  for (const directory of directories.filter((path) => !roots.has(path))) {
    if (!called.has(directory) && !shared.has(directory) && index.realFile(childOf(directory, LOCK_FILE))) {
      roots.set(directory, 'It has a lock file, and no module calls it.');
    } else if (included(directory)) roots.set(directory, `It is under "include" in ${CONFIG_FILE}.`);
  }
  return { roots, unmarked: directories.filter((path) => !roots.has(path) && !called.has(path)) };
}

function modulesIn(index: FileIndex, graph: ModuleGraph): string[] {
  return [...index.directories()].filter((path) => !isDownloaded(path) && graph.isModule(path));
}

/** The directories that another is seen to use. */
export async function calledDirectories({ index, graph, units }: Omit<Code, 'tree'>): Promise<Set<string>> {
  const called = new Set<string>();
  const add = (path: string | undefined, caller: string): void => {
    if (path !== undefined && path !== caller) called.add(path);
  };
  for (const directory of modulesIn(index, graph)) {
    for (const { target } of (await graph.module(directory)).calls) {
      const path = isKnown(target) ? pathOf(target, directory) : undefined;
      if (path !== undefined) add(index.resolve(path).path, directory);
    }
  }
  for (const [directory, unit] of units) {
    for (const path of directoriesUsedBy(unit)) add(path, directory);
    // These calls do not start from the directory that they are written in.
    if (unit.generatedCalls.length > 0 || (unit.sources.length > 0 && graph.isModule(directory))) {
      for (const path of (await CallWalk.of(index, graph, directory, unit)).visits.keys()) add(path, directory);
    }
  }
  return called;
}

/** Those of its local sources, and of its parent `terragrunt.hcl`. */
function directoriesUsedBy({ sources, includes }: Unit): string[] {
  return [
    ...sources.flatMap((source) => (source.kind === 'local' ? source.directory : [])),
    ...includes.filter(isUnitFile).map(parentOf),
  ];
}

/** Folders whose code is all symlinked from elsewhere. One with something to plan may be a root that others copy. */
async function sharedFolders(tree: Tree, index: FileIndex): Promise<Set<string>> {
  const targets = new Set([...index.symlinks()].filter(isCodeFile).flatMap((link) => index.realFile(link) ?? []));
  const codeIn = (directory: string): string[] => index.filesIn(directory).filter(isCodeFile);
  const directories = new Set([...targets].map(parentOf));
  const folders = new Set([...directories].filter((path) => codeIn(path).every((file) => targets.has(file))));
  for (const [file, text] of await tree.read([...folders].flatMap(codeIn))) {
    if (/^\s*(resource|module)\b|"(resource|module)"\s*:/m.test(text)) folders.delete(parentOf(file));
  }
  return folders;
}
