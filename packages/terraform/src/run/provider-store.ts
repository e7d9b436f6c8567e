import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { unique } from '#core/collections';
import { readText, writeAtomically } from '#core/files';
import type { Environment } from '#core/process';
import { readableBlocks, releaseOf, withProviders, type LockedProvider } from '../lock/lock-file.ts';
import { usingPluginCache } from './environment.ts';

// Past this the next state downloads for itself, so that an init that hangs does not hold the others up.
const LONGEST_TURN_MILLISECONDS = 120_000;

const ANYTHING = '*';

/**
 * Downloads each provider once. Parallel inits corrupt a plugin cache that they share, so each gets a cache of its
 * own, made of links to the packages here. A package moves here only when the init that fetched it has succeeded.
 */
export class ProviderStore {
  readonly #folder: string;
  /** The hashes that were locked for each package when it was installed. */
  readonly #packages = new Map<string, string[]>();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Runs `install` once nobody else is fetching what this lock file names. Without one, that could be anything. */
  async inTurn<Result>(lock: string | undefined, install: () => Promise<Result>): Promise<Result> {
    const names = lock === undefined ? [ANYTHING] : (await readableBlocks(lock)).map(packageOf);
    const missing = (): string[] => names.filter((name) => !this.#packages.has(name));
    const othersTurns = (): Promise<unknown>[] =>
      [...this.#turns]
        .filter(([taken]) => missing().some((name) => name === taken || name === ANYTHING || taken === ANYTHING))
        .map(([, turn]) => turn);
    while (othersTurns().length > 0) await Promise.all(othersTurns());

    const mine = missing();
    const result = install();
    const expired = setTimeout(LONGEST_TURN_MILLISECONDS, undefined, { ref: false });
    const turn = Promise.race([Promise.allSettled([result]), expired]).then(() => {
      for (const name of mine) this.#turns.delete(name);
    });
    for (const name of mine) this.#turns.set(name, turn);
    return result;
  }

  /** Fills `cache` for the init of one lock file, and returns the variables that make init use it. */
  async lend(cache: string, lockFile: string): Promise<Environment> {
    const text = readText(lockFile) ?? '';
    const lock = { text, providers: await readableBlocks(text) };
    const completed: LockedProvider[] = [];
    mkdirSync(cache, { recursive: true });
    for (const [name, hashes] of this.#packages) {
      const locked = lock.providers.find((provider) => packageOf(provider) === name);
      if (locked && !hashes.some((hash) => locked.hashes.includes(hash))) continue;
      this.#link(name, cache);
      // A lock file from another platform knows our package only by its zip's hash, which a cache cannot check.
      // It agrees with the lock file that the package was checked against, so it may borrow that one's hashes.
      if (locked && !hashes.every((hash) => locked.hashes.includes(hash))) {
        completed.push({ ...locked, hashes: unique([...locked.hashes, ...hashes]) });
      }
    }
    if (completed.length > 0) writeAtomically(lockFile, withProviders(lock, completed));
    return usingPluginCache(cache);
  }

  /** Takes what a successful init added to `cache`, and leaves links in its place. */
  async collect(cache: string, lockFile: string): Promise<void> {
    for (const provider of await readableBlocks(readText(lockFile))) {
      const name = packageOf(provider);
      if (this.#packages.has(name) || !existsSync(path.join(cache, name))) continue;
      mkdirSync(path.dirname(path.join(this.#folder, name)), { recursive: true });
      renameSync(path.join(cache, name), path.join(this.#folder, name));
      this.#packages.set(name, provider.hashes);
      this.#link(name, cache);
    }
  }

  /** Terraform follows a link only at the level of the platform's folder. */
  #link(name: string, cache: string): void {
    mkdirSync(path.join(cache, name), { recursive: true });
    for (const platform of readdirSync(path.join(this.#folder, name)).filter((entry) => !entry.endsWith('.lock'))) {
      symlinkSync(path.join(this.#folder, name, platform), path.join(cache, name, platform), 'junction');
    }
  }
}

/** What init added to a lock file, as `ADDRESS VERSION`. OpenTofu moves a block to its own host, and that adds nothing. */
export async function newlyLocked(before: string | undefined, after: string | undefined): Promise<string[]> {
  if (before === after) return [];
  const withoutHost = (provider: LockedProvider): string => packageOf(provider).replace(/^[^/]*/, '');
  const known = (await readableBlocks(before)).map(withoutHost);
  const added = (await readableBlocks(after)).filter((provider) => !known.includes(withoutHost(provider)));
  return added.map(releaseOf);
}

/** Also the package's folder in a plugin cache. */
function packageOf({ address, version }: LockedProvider): string {
  return `${address}/${version}`;
}
