import { refOf, sameModule } from '../modules/sources.ts';
import { majorOf, type ModuleRelease } from '../versions/majors.ts';
import type { PlacedRelease } from './recipes/calls.ts';

/** What a call was before a change: the call of its address, or else one of the same module that is gone. */
export function earlierRelease(
  call: PlacedRelease,
  before: readonly PlacedRelease[],
  after: readonly PlacedRelease[],
): PlacedRelease | undefined {
  const isGone = (old: PlacedRelease): boolean => !after.some(({ address }) => address === old.address);
  return (
    before.find(({ address }) => address === call.address) ??
    before.find((old) => isGone(old) && sameModule(old.source, call.source))
  );
}

/** Whether a call surely installs a later major than it did. A branch, a commit or an expression does not tell. */
export function isRaised(before: ModuleRelease, after: ModuleRelease): boolean {
  return (majorOf(before) ?? Infinity) < (majorOf(after, 0) ?? -Infinity) || isZeroRaised(before, after);
}

/** Below 1.0, a new minor version is what breaks a call. */
export function isZeroRaised(before: ModuleRelease, after: ModuleRelease): boolean {
  return zeroMinorOf(before) < zeroMinorOf(after);
}

/** NaN unless the call keeps to one minor version of 0, which `~> 0.3` does not. */
function zeroMinorOf({ source, version }: ModuleRelease): number {
  return Number(/^\s*(?:=|~>(?=.*\..*\.))?\s*v?0\.(\d+)[^,]*$/.exec(version ?? refOf(source)?.text ?? '')?.[1]);
}
