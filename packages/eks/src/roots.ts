import { unique, uniqueBy } from '#core/collections';
import { escapeRegExp } from '#core/globs';
import { memoized } from '#core/memoized';
import { childOf, isWithin, parentOf, upwardsFrom } from '#core/paths';
import type { Tree } from '#core/tree';
import { isModuleFile, isVarFile } from '#terraform/files/kinds';
import { readersOf } from '#terraform/states/discover';
import { readLayout, stateIn } from '#terraform/states/layout';
import { environmentsNamedIn, type ClusterEnvironment } from './environments.ts';
import type { Sources } from './sources.ts';

/** How files and environments meet in roots, which include Terragrunt units. */
export interface Roots {
  /** The roots that hold a file, call its module or include it. */
  reading(file: string): string[];
  /** The environments whose cluster version a root is given. */
  running(root: string): ClusterEnvironment[];
}

export async function readRoots(tree: Tree, sources: Sources, all: readonly ClusterEnvironment[]): Promise<Roots> {
  // A state that steadystate.json5 excludes, or that shows no backend, still runs its add-ons.
  const layout = await readLayout(tree, { include: [], exclude: [], rules: [] });
  const homes = all.flatMap((environment) => environment.pins.map(({ home }) => ({ ...home, environment })));
  // A module with a cluster's var file beside it is a root, even if another calls it.
  const withVarFiles = homes
    .filter(({ file }) => isVarFile(file) && layout.graph.isModule(parentOf(file)))
    .map(({ file }) => stateIn(parentOf(file), undefined, false, {}));
  const states = uniqueBy([...layout.states, ...layout.unmarkedStates(), ...withVarFiles], ({ path }) => path).filter(
    ({ path }) => !sources.isLeftOut(childOf(path, 'main.tf')),
  );
  const files = new Set([...sources.parsed.map(({ path }) => path), ...homes.map(({ file }) => file)]);
  // With no config, a state's id is its path.
  const readers = readersOf({ ...layout, states }, files);
  const everyRoot = states.map(({ path }) => path);
  const namedBy = memoized((root: string) => environmentsNamedIn(root.split('/'), all));

  const { index } = layout.scan;
  const declaring = memoized((variable: string) => {
    const mention = new RegExp(`\\b(var\\.|variable\\s+"?)${escapeRegExp(variable)}(?![\\w-])`);
    const mentions = (file: string): boolean => mention.test(sources.texts.get(index.realFile(file) ?? '') ?? '');
    return everyRoot.filter((root) => index.filesIn(root).filter(isModuleFile).some(mentions));
  });

  /** Only a pipeline knows where it passes a var file that is not beside a root. */
  function takersOf(file: string, variable = ''): string[] {
    if (!isVarFile(file)) return [];
    const takers = declaring(variable);
    const possible = takers.length > 0 ? takers : everyRoot;
    const above = upwardsFrom(parentOf(file)).find((folder) => possible.includes(folder));
    return above === undefined ? takers : [above];
  }

  const running = new Map<string, ClusterEnvironment[]>();
  for (const { file, keys, environment } of homes) {
    const known = readers.get(file) ?? takersOf(file, keys[0]);
    // Every unit may read one map of versions, and take the entry that its folder is named for.
    const fitting = (known.length > 0 ? known : everyRoot).filter(
      (root) => isWithin(file, root) || namedBy(root).length === 0 || namedBy(root).includes(environment),
    );
    for (const root of fitting.length > 0 ? fitting : known)
      running.set(root, unique([...(running.get(root) ?? []), environment]));
  }
  return { reading: (file) => readers.get(file) ?? [], running: (root) => running.get(root) ?? [] };
}
