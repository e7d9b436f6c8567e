import pLimit from 'p-limit';
import { by, groupBy, unique } from '#core/collections';
import { messageOf, UserError } from '#core/errors';
import { withScratchFolder } from '#core/files';
import type { JobContext } from '#core/job';
import type { Log } from '#core/log';
import { memoized, once } from '#core/memoized';
import type { Environment } from '#core/process';
import type { Tree } from '#core/tree';
import { someOf } from '#core/words';
import type { Toolchain } from '../run/scratch.ts';
import { shortName } from '../addresses/providers.ts';
import { endpointIn } from '../run/sign-in/tokens.ts';
import type { StateSetup } from '../run/state-setup.ts';
import type { Tool } from '../run/tool.ts';
import { VersionError } from '../tools/version-error.ts';
import { satisfies } from '../versions/constraints.ts';
import { accountVariable } from './aws-account.ts';
import type { Doubt, Needs } from './doubts.ts';
import { droppedBlocks, type Before } from './dropped.ts';
import {
  emptyLockFile,
  parseLockFile,
  withoutBlocks,
  withProviders,
  type LockedProvider,
  type LockFile,
} from './lock-file.ts';
import { withPlatformsOf } from './old-platforms.ts';
import type { Preference } from './preference.ts';
import { RequirementFinder } from './requirement-finder.ts';
import { constraintsByAddress, type Requirement } from './requirements.ts';
import { ProviderResolver } from './resolver.ts';
import { blockAfter, isSameBlock, lockSteps, mustMove, type LockScope, type LockStep } from './steps.ts';
import { withRootsRead, type LockedRoot, type LockTarget } from './targets.ts';

/** What one lock file should hold. */
export interface LockUpgrade {
  target: LockTarget;
  old: LockFile;
  /** The blocks that are new or differ. */
  changed: LockedProvider[];
  /** Those of them that took the newest version though the change did not ask for it, so that a person must merge. */
  unproposed: LockedProvider[];
  /** The required blocks that `scope: stale` did not look into. */
  kept: LockedProvider[];
  /** The blocks that no file requires, and that stay since a state may need them. */
  unused: LockedProvider[];
  /** The blocks that nothing can need any more. */
  removed: LockedProvider[];
  /** Some of its states require a provider that others do not. */
  isUneven: boolean;
  doubts: Doubt[];
  text: string;
}

/** A lock file that stays as it is, since a state that uses it needs a program or a sign-in that cannot be had. */
export interface LeftAlone {
  file: string;
  error: UserError;
}

export interface LockPolicy {
  scope: LockScope;
  /** Absent when every provider that moves takes the newest version. */
  prefer?: Preference;
  /** The repository before the change. Without it no block is removed. */
  before?: Tree;
  /** A provider, by its short name, that is to take exactly this version. */
  moveIn?: (target: LockTarget) => { name: string; version: string } | undefined;
  /** A lock file that fails is left alone, and the others go on. */
  isEachAlone?: boolean;
  /** With no `platforms` set, find out which ones the old version had. That downloads it for each. */
  findsPlatforms?: boolean;
}

/** A constraint rules out the version of `moveIn`. */
export class ExcludedVersionError extends UserError {}

type SelectedVersion = Pick<LockedProvider, 'version' | 'hashes'> & { isUnproposed?: boolean };

interface Resolvers {
  log: Log;
  canSignIn: boolean;
  tree: Tree;
  finder: RequirementFinder;
  before: (() => Before) | undefined;
  resolver: (toolchain: Toolchain) => (address: string) => ProviderResolver;
}

// Most of the time goes to waiting for downloads.
const AT_ONCE = 4;

/** Works out every lock file and writes none, so that one failure leaves them all as they were. */
export function upgradeAll(
  targets: LockTarget[],
  tree: Tree,
  policy: LockPolicy,
  setup: StateSetup,
  context: JobContext,
): Promise<{ upgrades: LockUpgrade[]; leftAlone: LeftAlone[] }> {
  return withScratchFolder(async (scratch) => {
    const failed = new AbortController();
    const signal = AbortSignal.any([context.signal, failed.signal]);
    const inScratch = { scratch, signal, log: context.log };
    const roots = targets.flatMap((target) => target.roots);
    const current = await withRootsRead(tree, targets);
    // Also for the files before the change, which are only read: their pins need not be installed.
    const environmentOf = async (root: LockedRoot): Promise<Environment> => ({
      ...(await setup.environmentOf(root, current)),
      ...accountVariable(root),
    });
    const finderIn = (files: Tree): RequirementFinder =>
      new RequirementFinder(inScratch, { tree: files, git: context.git, roots, environmentOf });
    const { before } = policy;
    const resolvers: Resolvers = {
      log: context.log,
      canSignIn: endpointIn(context.env) !== undefined,
      tree,
      finder: finderIn(current),
      before: before && once(() => ({ tree: before, finder: finderIn(before) })),
      resolver: memoized((toolchain) => memoized((address) => new ProviderResolver(inScratch, toolchain, address))),
    };
    const leftAlone: LeftAlone[] = [];
    // Every program must have ended before the scratch folder goes, so the first failure is thrown last.
    const upgrades = await pLimit(AT_ONCE).map(targets, async (target) => {
      if (signal.aborted) return [];
      return upgrade(target, policy, resolvers).catch((error: unknown) => {
        if (error instanceof VersionError || error instanceof NoSignInError)
          leftAlone.push({ file: target.file, error });
        else if (policy.isEachAlone && error instanceof UserError && !signal.aborted)
          leftAlone.push({ file: target.file, error: error instanceof LockError ? error.cause : error });
        else failed.abort(naming(target.roots[0], error));
        return [];
      });
    });
    signal.throwIfAborted();
    return { upgrades: upgrades.flat(), leftAlone: leftAlone.sort(by(({ file }) => file)) };
  });
}

async function upgrade(
  given: LockTarget,
  { scope, prefer, moveIn, findsPlatforms }: LockPolicy,
  resolvers: Resolvers,
): Promise<LockUpgrade[]> {
  const [first, ...others] = given.roots;
  const root = await resolvers.finder.withOwnTool(first);
  const target: LockTarget = { ...given, roots: [root] };
  for (const other of others) target.roots.push(await resolvers.finder.withOwnTool(other));
  const old = target.text?.trim() ? await parseLockFile(target.text, target.file) : emptyLockFile(root.tool);
  const writer = old.writer ?? root.tool;
  const needs: (Needs & { id: string })[] = [];
  for (const each of target.roots) {
    const own = await resolvers.finder.needsOf(each).catch((error: unknown) => {
      throw resolvers.canSignIn ? naming(each, error) : withoutSignIn(each, error);
    });
    if (each.ifSource === undefined || each.ifSource === own.source) needs.push({ ...own, id: each.id });
  }
  if (needs.length === 0) return [];
  // Where outputs decide, the lock file shows which way they went.
  const isLocked = (one: Requirement): boolean =>
    old.providers.some(({ address }) => constraintsByAddress([one], writer).has(address));
  const byState = needs.map(({ requirements, possible }) => [...requirements, ...possible.filter(isLocked)]);
  const required = constraintsByAddress(byState.flat(), writer);
  const isUneven = byState.some((own) => constraintsByAddress(own, writer).size < required.size);
  const doubts = unique(needs.flatMap((own) => own.doubts));

  const changed: LockedProvider[] = [];
  const unproposed: LockedProvider[] = [];
  const kept: LockedProvider[] = [];
  const move = moveIn?.(given);
  for (const usual of lockSteps(required, old.providers, scope)) {
    const isMoved = move?.name === shortName(usual);
    if (isMoved && !satisfies(move.version, usual.constraints))
      throw new ExcludedVersionError(`Its modules ask for "${usual.constraints}".`, { file: target.file });
    const step: LockStep = isMoved ? { ...usual, kind: 'resolve', wanted: move.version } : usual;
    if (step.kind === 'keep') {
      kept.push(step.locked);
      continue;
    }
    const selection: SelectedVersion =
      step.kind === 'resolve'
        ? await select(target, step, isMoved ? undefined : prefer, resolvers).catch((error: unknown) => {
            throw withStates(error, target, step.address, needs, writer);
          })
        : step.locked;
    let block = blockAfter(step, selection);
    if (findsPlatforms && step.kind === 'resolve' && target.platforms.length === 0) {
      const resolver = resolvers.resolver(await resolvers.finder.toolchainOf(root));
      block = await withPlatformsOf(step.locked ?? old.providers[0], block, resolver);
    }
    if (!isSameBlock(block, step.locked)) changed.push(block);
    if (selection.isUnproposed) unproposed.push(block);
  }
  const surplus = old.providers.filter(({ address }) => !required.has(address));
  // The merge check takes a lock file with no block left for one that was emptied.
  const mayRemove = surplus.length > 0 && required.size > 0 && doubts.length === 0;
  const removed =
    mayRemove && resolvers.before ? await droppedBlocks(target, surplus, resolvers.tree, resolvers.before()) : [];
  const unused = surplus.filter((block) => !removed.includes(block));
  const rest = removed.length > 0 ? await parseLockFile(withoutBlocks(old.text, removed), target.file) : old;
  return [
    { target, old, changed, unproposed, kept, unused, removed, isUneven, doubts, text: withProviders(rest, changed) },
  ];
}

async function select(
  target: LockTarget,
  step: LockStep & { kind: 'resolve' },
  prefer: Preference | undefined,
  { finder, resolver, log }: Resolvers,
): Promise<SelectedVersion> {
  const provider = resolver(await finder.toolchainOf(target.roots[0]))(step.address);
  const preference = mustMove(step) ? await prefer?.(target, step) : undefined;
  if (preference?.onBase !== undefined) {
    try {
      return await provider.resolve(preference.onBase, target.platforms);
    } catch (error) {
      // It may have been withdrawn, or be too old for one of the platforms.
      if (!(error instanceof UserError)) throw error;
      log.info(`Passing over the version that the base locks. ${error.message}`);
    }
  }
  const newest = await provider.resolve(step.wanted, target.platforms);
  return { ...newest, isUnproposed: preference && newest.version !== preference.onBase };
}

/** Where the states of one lock file ask for different versions, that is the likely reason why none fits. */
function withStates(
  error: unknown,
  { file }: LockTarget,
  address: string,
  needs: (Needs & { id: string })[],
  writer: Tool,
): unknown {
  const groups = groupBy(needs, ({ requirements }) => constraintsByAddress(requirements, writer).get(address) ?? '');
  groups.delete('');
  if (!(error instanceof UserError) || error instanceof VersionError || groups.size < 2) return error;
  const asked = [...groups].map(
    ([constraint, states]) =>
      `"${constraint}" in ${someOf(
        states.map(({ id }) => id),
        3,
      )}`,
  );
  return new UserError(
    `The states that share ${file} ask for ${asked.join(', and ')}. ` +
      `If no version fits them all, move them together, or give each its own lock file. ${error.message}`,
  );
}

/** It already names its state. */
class LockError extends UserError {
  override readonly cause: UserError;

  constructor(message: string, cause: UserError) {
    super(message);
    this.cause = cause;
  }
}

/** The step must go on to the plan, which can sign in, and which fails if the lock file does not fit. */
class NoSignInError extends LockError {}

/** A unit may need its cloud merely to be read, as for `sops_decrypt_file`. */
function withoutSignIn(root: LockedRoot, error: unknown): unknown {
  const [named, { aws, gcp, azure }] = [naming(root, error), root.settings];
  if (!(named instanceof LockError) || !root.terragrunt || !(aws ?? gcp ?? azure)) return named;
  return new NoSignInError(
    `${messageOf(error)} If it needs its rule's sign-in, which this job lacks, run "steadystate lock" with credentials and commit the result.`,
    named.cause,
  );
}

function naming({ path }: LockedRoot, error: unknown): unknown {
  if (!(error instanceof UserError) || error instanceof LockError || error instanceof VersionError || error.location)
    return error;
  return new LockError(`Could not lock ${path}, so no lock file was changed. ${error.message}`, error);
}
