import { unique } from '#core/collections';
import { unless, UserError } from '#core/errors';
import { THIS_PLATFORM } from '../addresses/platform.ts';
import { platformCount, type LockedProvider } from './lock-file.ts';
import type { ProviderResolver } from './resolver.ts';

// The likeliest first, since each costs a download.
const USUAL_PLATFORMS = ['linux_amd64', 'darwin_arm64', 'darwin_amd64', 'linux_arm64', 'windows_amd64'];

/** A block with hashes for the platforms that `old` has too. A hash does not name its platform, so each is tried. */
export async function withPlatformsOf(
  old: LockedProvider | undefined,
  block: LockedProvider,
  resolverOf: (address: string) => ProviderResolver,
): Promise<LockedProvider> {
  if (!old || platformCount(block) >= platformCount(old)) return block;
  const hashesOf = async ({ address, version }: LockedProvider, platforms: string[]): Promise<string[]> =>
    (await unless(UserError, resolverOf(address).resolve(version, platforms)))?.hashes ?? [];
  const unplaced = new Set(old.hashes.filter((hash) => hash.startsWith('h1:')));
  const hashes = [...block.hashes];
  for (const platform of unique([THIS_PLATFORM, ...USUAL_PLATFORMS])) {
    if (unplaced.size === 0) break;
    const placed = (await hashesOf(old, [platform])).filter((hash) => unplaced.delete(hash));
    if (placed.length > 0) hashes.push(...(await hashesOf(block, [platform])));
  }
  return { ...block, hashes: unique(hashes) };
}
