import { by, groupBy, unique, uniqueBy } from '#core/collections';
import { UserError } from '#core/errors';
import { FileIndex } from '#core/file-index';
import { childOf } from '#core/paths';
import type { Tree } from '#core/tree';
import { isModuleFile, LOCK_FILE } from '../files/kinds.ts';
import { toolOf, type Tool } from '../run/tool.ts';
import type { State } from '../states/state.ts';
import type { LockedRoot } from './requirement-finder.ts';

/** One lock file, with the roots that use it: several, where they link to it. */
export interface LockTarget {
  file: string;
  /** Absent when there is no such file yet. */
  text: string | undefined;
  roots: [LockedRoot, ...LockedRoot[]];
  /** Empty when none were asked for. */
  platforms: string[];
}

/** States that have no files in the tree are left out. */
export async function targetsOf(
  states: readonly State[],
  tree: Tree,
  defaults: { tool: Tool; platforms: string[] },
): Promise<LockTarget[]> {
  const index = await FileIndex.of(tree);
  const directories = uniqueBy(states, ({ path }) => path);
  const present = directories.filter(({ path, terragrunt }) =>
    index.filesIn(path).some((file) => (terragrunt ? !file.endsWith(LOCK_FILE) : isModuleFile(file))),
  );
  const groups = groupBy(present, ({ path }) => {
    const file = childOf(path, LOCK_FILE);
    const real = index.resolve(file).path;
    if (real === undefined) throw new UserError('This link leads out of the repository, or in a circle.', { file });
    return real;
  });
  const texts = await tree.read([...groups.keys()]);
  const rootOf = (state: State): LockedRoot => ({ ...state, tool: toolOf(state, defaults.tool) });
  const targets = [...groups].map(([file, [first, ...others]]): LockTarget => ({
    file,
    text: texts.get(file),
    roots: [rootOf(first), ...others.map(rootOf)],
    platforms: unique([first, ...others].flatMap(({ settings }) => settings.platforms ?? defaults.platforms)),
  }));
  return targets.sort(by(({ file }) => file));
}

/** The same tree with the roots' own files read in one go. A commit's tree starts git for every read. */
export async function withRootsRead(tree: Tree, targets: readonly LockTarget[]): Promise<Tree> {
  if (!tree.commit) return tree;
  const index = await FileIndex.of(tree);
  const files = targets.flatMap(({ roots }) => roots).flatMap(({ path }) => index.filesIn(path).filter(isModuleFile));
  const texts = await tree.read(files);
  return {
    ...tree,
    read: async (paths, limit) =>
      paths.every((file) => texts.has(file))
        ? new Map(paths.map((file) => [file, texts.get(file) ?? '']))
        : tree.read(paths, limit),
  };
}
