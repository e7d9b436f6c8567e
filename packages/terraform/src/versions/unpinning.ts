import type { Change } from '#core/change';
import { groupBy, unique } from '#core/collections';
import { readConfig } from '#core/config';
import { FileIndex } from '#core/file-index';
import { memoized } from '#core/memoized';
import { nameOf, parentOf } from '#core/paths';
import { readMany, type Tree } from '#core/tree';
import { shortName } from '../addresses/providers.ts';
import { definesRoot, isUnitFile, LOCK_FILE } from '../files/kinds.ts';
import { generatedRequirements } from '../lock/generated.ts';
import { lockFileOf, parseLockFile, readableBlocks } from '../lock/lock-file.ts';
import { constraintsByAddress, localRequirements, type Requirement } from '../lock/requirements.ts';
import { moduleLoader } from '../modules/load.ts';
import { affectedStates } from '../states/discover.ts';
import { readUnit } from '../terragrunt/unit.ts';
import { tightnessOf, tightnessOfTool } from './constraints.ts';
import { readPins, type Pin } from './tool-pins.ts';

/** Each gives a sentence for each pin that the change to a file takes from code that stays. */
export interface Unpinning {
  /** With the file's text on each side, where it is. */
  ofLockFile(file: string, before: string | undefined, after: string | undefined): Promise<string[]>;
  ofToolVersion(file: string): Promise<string[]>;
  /** For a file that may loosen a provider's constraint. This one is slow: it finds the states that read the file. */
  ofProviders(file: string): Promise<string[]>;
}

/** What the repository's own code requires of some roots, under either tool. */
interface Required {
  /** By short name. */
  constraints: Map<string, string>;
  /** False when other code may require more. */
  complete: boolean;
}

export function unpinningIn(change: Change): Unpinning {
  const lostPins = memoized(lostToolPins);
  const affected = memoized(async () => (await affectedStates(change, await readConfig(change.before))).states);
  return {
    ofLockFile: (file, before, after) => lostLocks(change.after, file, before, after),
    ofToolVersion: async (file) => (await lostPins(change)).get(file) ?? [],
    ofProviders: async (file) => {
      const readers = (await affected(change)).filter((state) => !state.deleted && state.changedFiles.includes(file));
      return freedProviders(change, file, unique(readers.map(({ path }) => path)));
    },
  };
}

async function lostLocks(tree: Tree, file: string, before?: string, after?: string): Promise<string[]> {
  const { providers: kept } = await parseLockFile(after ?? '', file);
  // By short name, so that a move from one public registry to the other drops nothing.
  const lost = (await readableBlocks(before)).flatMap((old) => {
    const block = kept.find((other) => shortName(other) === shortName(old));
    return !block || (old.hashes.length > 0 && block.hashes.length === 0) ? { name: shortName(old), block } : [];
  });
  if (lost.length === 0) return [];
  const index = await FileIndex.of(tree);
  const links = [...index.symlinks()].filter((link) => nameOf(link) === LOCK_FILE && index.resolve(link).path === file);
  const roots = [file, ...links].map(parentOf).filter((directory) => holdsCode(index, directory));
  if (roots.length === 0) return [];
  if (after === undefined) return ['The lock file is deleted while its root stays, which unpins its providers.'];

  const { constraints, complete } = await requiredBy(tree, roots);
  // `init` leaves the header when it prunes the last block.
  if (kept.length === 0 && (!complete || after.trim() === ''))
    return ['The lock file is emptied, which unpins its providers.'];
  return lost.flatMap(({ name, block }) => {
    if (block) return `The lock file drops every hash of ${name}.`;
    return constraints.has(name) ? `The lock file drops ${name}, which the configuration still requires.` : [];
  });
}

/** A looser constraint frees nothing in a root that locks the provider, or whose other modules hold it as tightly. */
async function freedProviders({ before, after }: Change, file: string, roots: readonly string[]): Promise<string[]> {
  const index = await FileIndex.of(after);
  const lockOf = (root: string): string => lockFileOf(index, root);
  const locks = await readMany(after, unique(roots.map(lockOf)));
  const lockedIn = memoized(async (text?: string) => (await readableBlocks(text)).map(shortName));
  const names = [...(await requiredBy(before, [parentOf(file)])).constraints.keys()];
  for (const root of roots) {
    const locked = await lockedIn(locks.get(lockOf(root)));
    const unlocked = names.filter((name) => !locked.includes(name));
    if (unlocked.length === 0) continue;
    const [old, now] = [await requiredBy(before, [root]), await requiredBy(after, [root])];
    const freed = unlocked
      .filter((name) => now.constraints.has(name) || !now.complete)
      .filter(
        (name) =>
          tightnessOf(now.constraints.get(name), 'provider') < tightnessOf(old.constraints.get(name), 'provider'),
      );
    if (freed.length > 0)
      return freed.map((name) => `${name} is pinned less tightly than it was, and ${root} does not lock it.`);
  }
  return [];
}

async function requiredBy(tree: Tree, roots: readonly string[]): Promise<Required> {
  const index = await FileIndex.of(tree);
  const units = roots.filter((root) => index.filesIn(root).some(isUnitFile));
  const requirements: Requirement[] = [];
  const directories = [...roots];
  for (const unit of units) {
    requirements.push(...(await generatedRequirements(tree, unit)));
    for (const source of (await readUnit(tree, unit)).sources) {
      if (source.kind === 'local') directories.push(source.directory);
    }
  }
  let complete = units.length === 0;
  for (const loader of [moduleLoader(tree, 'terraform'), moduleLoader(tree, 'tofu')]) {
    for (const directory of directories) {
      const local = await localRequirements(loader, directory);
      requirements.push(...local.requirements);
      complete &&= local.complete && local.remoteModules.length === 0;
    }
  }
  const byAddress = [...constraintsByAddress(requirements, 'terraform')];
  return { constraints: new Map(byAddress.map(([address, text]) => [shortName({ address }), text])), complete };
}

/** By the changed file: the one that held a directory's pin, or the one that holds it now. */
async function lostToolPins({ before, after, files }: Change): Promise<Map<string, string[]>> {
  const [oldIndex, index] = await Promise.all([FileIndex.of(before), FileIndex.of(after)]);
  const [oldPins, pins] = await Promise.all([readPins(before), readPins(after)]);
  const changed = new Set(files.map(({ path }) => path));
  const lost = [...index.directories()]
    .filter((directory) => holdsCode(index, directory))
    .flatMap((directory) =>
      unique(oldPins(directory).map(({ program }) => program)).flatMap((program) => {
        const isOfProgram = (pin: Pin): boolean => pin.program === program;
        const [old, now] = [oldPins(directory).find(isOfProgram), pins(directory).find(isOfProgram)];
        if (tightnessOfTool(now?.version) >= tightnessOfTool(old?.version)) return [];
        const holders = [now && index.realFile(now.file), old && oldIndex.realFile(old.file)];
        const message = `${program} is pinned less tightly for ${directory} than it was.`;
        return { file: holders.find((file) => file && changed.has(file)) ?? '', message };
      }),
    );
  return new Map([...groupBy(lost, ({ file }) => file)].map(([file, [{ message }]]) => [file, [message]]));
}

function holdsCode(index: FileIndex, directory: string): boolean {
  return index.filesIn(directory).some(definesRoot);
}
