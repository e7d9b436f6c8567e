import type { Change } from '#core/change';
import { groupBy } from '#core/collections';
import { memoized } from '#core/memoized';
import type { Tree } from '#core/tree';
import { shortName } from '../addresses/providers.ts';
import type { AffectedState } from '../states/state.ts';
import { newestFitting } from '../versions/constraints.ts';
import { lockedVersions } from './locked-versions.ts';
import { requirementChanges } from './requirement-changes.ts';
import type { LockStep } from './steps.ts';
import type { LockTarget } from './targets.ts';

/**
 * For a provider that must move or be added. Undefined when the newest is what was asked for. Otherwise nobody has
 * checked the age of its releases, and `onBase` is the newest fitting version that the base already locks, if any.
 */
export type Preference = (target: LockTarget, step: LockStep) => Promise<{ onBase: string | undefined } | undefined>;

export function preferenceFor(
  change: Change,
  affected: readonly AffectedState[],
  openBase: () => Promise<Tree>,
): Preference {
  const [changeFor, versionsOf] = [requirementChanges(change), lockedVersions(openBase)];
  const byPath = groupBy(affected, ({ path }) => path);
  const changeOf = memoized(({ roots }: LockTarget) => changeFor(roots.flatMap(({ path }) => byPath.get(path) ?? [])));
  return async (target, step) => {
    // With no lock file a state has been taking the newest, and an older provider may not read its state.
    if (target.text === undefined || (await changeOf(target)).constrained.has(shortName(step))) return undefined;
    return { onBase: newestFitting(await versionsOf(shortName(step)), step.constraints) };
  };
}
