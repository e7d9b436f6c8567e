import { lstatSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { readText, writeAtomically } from '#core/files';
import { LOCK_FILE } from '../files/kinds.ts';

interface Kept {
  holders: number;
  text: string | undefined;
  link: string | undefined;
}

/**
 * Puts lock files back as they were. `init -lockfile=readonly` would spare us that, but it fails for a state with no
 * lock file, with no hash for this platform, or with a provider that only its state still needs.
 */
export class LockKeeper {
  readonly #kept = new Map<string, Kept>();

  /** Returns the lock file's text as it was found. */
  hold(directory: string): string | undefined {
    const file = path.join(directory, LOCK_FILE);
    const kept = this.#kept.get(file) ?? { holders: 0, text: readText(file), link: linkTarget(file) };
    this.#kept.set(file, kept);
    kept.holders++;
    return kept.text;
  }

  /** Workspaces share a lock file, so the last to leave restores it. */
  release(directory: string): void {
    const file = path.join(directory, LOCK_FILE);
    const kept = this.#kept.get(file);
    if (!kept || --kept.holders > 0) return;
    this.#kept.delete(file);
    restore(file, kept);
  }

  releaseAll(): void {
    for (const [file, kept] of this.#kept) restore(file, kept);
    this.#kept.clear();
  }
}

function linkTarget(file: string): string | undefined {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined;
}

function restore(file: string, { text, link }: Kept): void {
  if (link !== undefined && linkTarget(file) !== link) {
    rmSync(file, { force: true });
    symlinkSync(link, file);
  }
  if (readText(file) === text) return;
  if (text === undefined) rmSync(file, { force: true });
  else writeAtomically(link === undefined ? file : path.resolve(path.dirname(file), link), text);
}
