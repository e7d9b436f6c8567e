import type { Change } from '#core/change';
import type { Git } from '#core/git';
import { commitTree, type Tree } from '#core/tree';

/** The change's files laid over a later commit of the base branch. No merge, but enough to tell who reads them. */
export async function replayedOn(git: Git, base: string, { files, after }: Change): Promise<Change> {
  const before = commitTree(git, base);
  const kindsBefore = await before.files();
  const kinds = new Map(kindsBefore);
  for (const { path, after: kind } of files) {
    if (kind) kinds.set(path, kind);
    else kinds.delete(path);
  }

  const changed = new Set(files.map(({ path }) => path));
  const read: Tree['read'] = async (paths, limit) => {
    const [theirs, ours] = [paths.filter((path) => !changed.has(path)), paths.filter((path) => changed.has(path))];
    return new Map([...(await before.read(theirs, limit)), ...(await after.read(ours, limit))]);
  };
  return {
    base,
    files: files.map((file) => ({ ...file, before: kindsBefore.get(file.path) })),
    before,
    after: { files: () => Promise.resolve(kinds), read },
  };
}
