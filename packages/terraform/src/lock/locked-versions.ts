import { unique } from '#core/collections';
import { memoized, once } from '#core/memoized';
import { nameOf } from '#core/paths';
import { readMany, type Tree } from '#core/tree';
import { shortName } from '../addresses/providers.ts';
import { LOCK_FILE } from '../files/kinds.ts';
import { readableBlocks } from './lock-file.ts';

/** Takes a provider's short name: the two public registries serve the same releases. */
export type LockedVersions = (provider: string) => Promise<string[]>;

/** The versions that a tree locks, in any lock file. Nothing is read before the first question. */
export function lockedVersions(openTree: () => Tree | Promise<Tree>): LockedVersions {
  const texts = once(async () => {
    const tree = await openTree();
    const files = [...(await tree.files()).keys()].filter((file) => nameOf(file) === LOCK_FILE);
    return unique((await readMany(tree, files)).values());
  });
  const blocksOf = memoized(readableBlocks);
  return memoized(async (provider) => {
    const versions = new Set<string>();
    for (const text of await texts()) {
      for (const block of text.toLowerCase().includes(provider) ? await blocksOf(text) : []) {
        if (shortName(block) === provider) versions.add(block.version);
      }
    }
    return [...versions];
  });
}
