import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { unique } from '#core/collections';
import { readText, writeAtomically } from '#core/files';
import type { Environment } from '#core/process';

// Past this, a state downloads its own copy, so that an init that hangs does not hold the others up.
const LONGEST_WAIT_MILLISECONDS = 120_000;

const PROVIDER_BLOCK = /^\uFEFF?[ \t]*provider\s+"([\w./:-]+)"\s*\{[^{}]*\}/gm;

interface LockedPackage {
  /** `HOST/NAMESPACE/TYPE/VERSION`, which is also its folder in a plugin cache. */
  name: string;
  hashes: string[];
  block: string;
}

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
    const names = lock === undefined ? ['unlocked'] : lockedPackages(lock).map(({ name }) => name);
    const missing = (): string[] => names.filter((name) => !this.#packages.has(name));
    const fetching = (): Promise<unknown>[] => missing().flatMap((name) => this.#turns.get(name) ?? []);

    const waited = new AbortController();
    const patience = setTimeout(LONGEST_WAIT_MILLISECONDS, 'spent', waited).catch(() => 'spent');
    while (fetching().length > 0 && (await Promise.race([patience, ...fetching()])) !== 'spent');
    waited.abort();

    const mine = missing();
    const result = install();
    const turn = Promise.allSettled([result]).then(() => {
      for (const name of mine) if (this.#turns.get(name) === turn) this.#turns.delete(name);
    });
    for (const name of mine) this.#turns.set(name, turn);
    return result;
  }

  /** Fills `cache` for the init of one lock file, and returns the variables that make init use it. */
  lend(cache: string, lockFile: string): Environment {
    const lock = readText(lockFile) ?? '';
    const locked = new Map(lockedPackages(lock).map((entry) => [entry.name, entry]));
    let completed = lock;
    mkdirSync(cache, { recursive: true });
    for (const [name, hashes] of this.#packages) {
      const entry = locked.get(name);
      if (entry && !hashes.some((hash) => entry.hashes.includes(hash))) continue;
      if (entry) completed = completed.replace(entry.block, () => withHashes(entry, hashes));
      this.#link(name, cache);
    }
    if (completed !== lock) writeAtomically(lockFile, completed);
    // Without the second variable, init would fetch an unlocked provider again and write it through our link.
    return { TF_PLUGIN_CACHE_DIR: cache, TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: '1' };
  }

  /** Takes what a successful init added to `cache`, and leaves links in its place. */
  collect(cache: string, lockFile: string): void {
    for (const { name, hashes } of lockedPackages(readText(lockFile) ?? '')) {
      if (this.#packages.has(name) || !existsSync(path.join(cache, name))) continue;
      mkdirSync(path.dirname(path.join(this.#folder, name)), { recursive: true });
      renameSync(path.join(cache, name), path.join(this.#folder, name));
      this.#packages.set(name, hashes);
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

/** A block that is missed here costs a download and nothing else, which is not worth loading the parser for. */
function lockedPackages(lock: string): LockedPackage[] {
  return [...lock.matchAll(PROVIDER_BLOCK)].flatMap(([block, address = '']) => {
    const [, version] = /\bversion\s*=\s*"([\w.+-]+)"/.exec(block) ?? [];
    const hashes = unique(block.match(/"(?:h1|zh):[\w+/=]+"/g) ?? []);
    return version ? { name: `${address}/${version}`, hashes, block } : [];
  });
}

/**
 * A lock file made on another platform knows our package only by its zip's hash, which a cache cannot check.
 * It shares hashes with the lock file that the package was checked against, so it may have that one's others too.
 */
function withHashes({ block, hashes: own }: LockedPackage, hashes: readonly string[]): string {
  const added = hashes.filter((hash) => hash.startsWith('"h1:') && !own.includes(hash));
  return block.replace(/\bhashes\s*=\s*\[/, (opening) => opening + added.map((hash) => `\n    ${hash},`).join(''));
}
