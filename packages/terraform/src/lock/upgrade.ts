import pLimit from 'p-limit';
import { UserError } from '#core/errors';
import { withScratchFolder } from '#core/files';
import type { JobContext } from '#core/job';
import type { Log } from '#core/log';
import { memoized } from '#core/memoized';
import type { Tree } from '#core/tree';
import type { Toolchain } from '../run/scratch.ts';
import { emptyLockFile, parseLockFile, withProviders, type LockedProvider, type LockFile } from './lock-file.ts';
import type { Preference } from './preference.ts';
import { RequirementFinder } from './requirement-finder.ts';
import { constraintsByAddress, type Requirement } from './requirements.ts';
import { ProviderResolver } from './resolver.ts';
import { blockAfter, isSameBlock, lockSteps, mustMove, type LockScope, type LockStep } from './steps.ts';
import { withRootsRead, type LockTarget } from './targets.ts';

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
  /** The blocks that no file requires. */
  unused: LockedProvider[];
  text: string;
}

export interface LockPolicy {
  scope: LockScope;
  /** Absent when every provider that moves takes the newest version. */
  prefer?: Preference;
}

type SelectedVersion = Pick<LockedProvider, 'version' | 'hashes'> & { isUnproposed?: boolean };

interface Resolvers {
  log: Log;
  finder: RequirementFinder;
  resolver: (toolchain: Toolchain) => (address: string) => ProviderResolver;
}

// Most of the time goes to waiting for downloads.
const AT_ONCE = 4;

/** Works out every lock file and writes none, so that one failure leaves them all as they were. */
export function upgradeAll(
  targets: LockTarget[],
  tree: Tree,
  policy: LockPolicy,
  context: JobContext,
): Promise<LockUpgrade[]> {
  return withScratchFolder(async (scratch) => {
    const failed = new AbortController();
    const signal = AbortSignal.any([context.signal, failed.signal]);
    const inScratch = { scratch, signal, env: context.env, log: context.log };
    const resolvers: Resolvers = {
      log: context.log,
      finder: new RequirementFinder(inScratch, await withRootsRead(tree, targets), context.git),
      resolver: memoized((toolchain) => memoized((address) => new ProviderResolver(inScratch, toolchain, address))),
    };
    // Every program must have ended before the scratch folder goes, so the first failure is thrown last.
    const upgrades = await pLimit(AT_ONCE).map(targets, async (target) => {
      if (signal.aborted) return [];
      return upgrade(target, policy, resolvers).catch((error: unknown) => {
        failed.abort(naming(target, error));
        return [];
      });
    });
    signal.throwIfAborted();
    return upgrades.flat();
  });
}

async function upgrade(target: LockTarget, { scope, prefer }: LockPolicy, resolvers: Resolvers): Promise<LockUpgrade> {
  const [root] = target.roots;
  const old = target.text?.trim() ? await parseLockFile(target.text, target.file) : emptyLockFile(root.tool);
  const requirements: Requirement[] = [];
  for (const each of target.roots) requirements.push(...(await resolvers.finder.requirementsOf(each)));
  const required = constraintsByAddress(requirements, old.writer ?? root.tool);

  const changed: LockedProvider[] = [];
  const unproposed: LockedProvider[] = [];
  const kept: LockedProvider[] = [];
  for (const step of lockSteps(required, old.providers, scope)) {
    if (step.kind === 'keep') {
      kept.push(step.locked);
      continue;
    }
    const selection: SelectedVersion =
      step.kind === 'resolve' ? await select(target, step, prefer, resolvers) : step.locked;
    const block = blockAfter(step, selection);
    if (!isSameBlock(block, step.locked)) changed.push(block);
    if (selection.isUnproposed) unproposed.push(block);
  }
  const unused = old.providers.filter(({ address }) => !required.has(address));
  return { target, old, changed, unproposed, kept, unused, text: withProviders(old, changed) };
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

function naming({ roots }: LockTarget, error: unknown): unknown {
  if (!(error instanceof UserError) || error.location) return error;
  return new UserError(`Could not lock ${roots[0].path}, so no lock file was changed. ${error.message}`);
}
