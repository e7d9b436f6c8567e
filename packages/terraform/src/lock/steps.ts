import { unique } from '#core/collections';
import { joinConstraints, satisfies } from '../versions/constraints.ts';
import type { LockedProvider } from './lock-file.ts';

export type LockScope = 'stale' | 'hashes' | 'all';

/** What to do about one required provider. */
export type LockStep = { address: string; constraints: string; locked: LockedProvider | undefined } & (
  | { kind: 'keep' | 'respell'; locked: LockedProvider }
  /** Have Terraform lock the newest version that `wanted` allows. */
  | { kind: 'resolve'; wanted: string }
);

/** A block that nothing requires gets no step, and so stays: the state may still hold that provider's resources. */
export function lockSteps(
  required: ReadonlyMap<string, string>,
  blocks: readonly LockedProvider[],
  scope: LockScope,
): LockStep[] {
  return [...required].map(([address, constraints]): LockStep => {
    const locked = blocks.find((block) => block.address === address);
    const provider = { address, constraints, locked };
    if (!locked || scope === 'all' || mustMove(provider)) {
      return { ...provider, kind: 'resolve', wanted: constraints };
    }
    if (scope === 'hashes' || locked.hashes.length === 0)
      return { ...provider, kind: 'resolve', wanted: locked.version };
    // Terraform accepts a line that is out of date, but not one that it would have spelled otherwise.
    const isReadable = joinConstraints([locked.constraints]) === locked.constraints;
    return { ...provider, locked, kind: isReadable ? 'keep' : 'respell' };
  });
}

/** Whether a step cannot keep the locked version, as there is none or it no longer fits. */
export function mustMove({ locked, constraints }: Pick<LockStep, 'locked' | 'constraints'>): boolean {
  return !locked || !satisfies(locked.version, constraints);
}

/** The block after a step. As in Terraform, a version that stays keeps its hashes, and a new one starts afresh. */
export function blockAfter(
  { address, constraints, locked }: LockStep,
  { version, hashes }: Pick<LockedProvider, 'version' | 'hashes'>,
): LockedProvider {
  const kept = locked?.version === version ? locked.hashes : [];
  return { address, version, constraints, hashes: unique([...kept, ...hashes]) };
}

export function isSameBlock(one: LockedProvider, other: LockedProvider | undefined): boolean {
  const content = ({ version, constraints, hashes }: LockedProvider): string =>
    JSON.stringify([version, constraints, hashes.toSorted()]);
  return other !== undefined && content(one) === content(other);
}
