import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import { memoized } from '#core/memoized';
import { nameOf } from '#core/paths';
import { readMany, type Tree } from '#core/tree';
import { shortName } from '../addresses/providers.ts';
import { LOCK_FILE } from '../files/kinds.ts';
import { parseLockFile, type LockedProvider } from './lock-file.ts';

/** Takes a provider's short name: the two public registries serve the same releases. */
export type LockedVersions = (provider: string) => Promise<string[]>;

/** The versions that a tree locks, in any lock file. Nothing is read before the first question. */
export function lockedVersions(openTree: () => Tree | Promise<Tree>): LockedVersions {
  let texts: Promise<string[]> | undefined;
  const read = async (): Promise<string[]> => {
    const tree = await openTree();
    const files = [...(await tree.files()).keys()].filter((file) => nameOf(file) === LOCK_FILE);
    return unique((await readMany(tree, files)).values());
  };
  const blocksOf = memoized(readableBlocks);
  return memoized(async (provider) => {
    const versions = new Set<string>();
    for (const text of await (texts ??= read())) {
      for (const block of text.toLowerCase().includes(provider) ? await blocksOf(text) : []) {
        if (shortName(block) === provider) versions.add(block.version);
      }
    }
    return [...versions];
  });
}

/** A lock file that Terraform would reject locks nothing. */
export async function readableBlocks(text = ''): Promise<LockedProvider[]> {
  try {
    return (await parseLockFile(text, LOCK_FILE)).providers;
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
