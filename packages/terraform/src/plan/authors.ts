import { differencesOf, leavesOf, UNKNOWN, type Difference } from './differences.ts';
import type { ValueChange } from './plan-json.ts';

export const isUnknown = ({ after }: Difference): boolean => leavesOf(after).includes(UNKNOWN);

/** A replacement resets whatever the provider works out, so only what forces it counts. */
export function ownDifferences(values: ValueChange): Difference[] {
  const forcing = values.replace_paths.map(([name]) => name);
  return differencesOf(values).filter(({ path: [name] }) => forcing.length === 0 || forcing.includes(name));
}

/** Whether the plan would have a difference even if the refresh had found nothing. */
export function unappliedMatcher(planned: ValueChange, refreshed: ValueChange): (found: Difference) => boolean {
  // A refresh fills in empty values, and reorders keys.
  const keyOf = ({ path, before, after }: Difference): string =>
    JSON.stringify([path, ...[before, after].map((side) => leavesOf(side).filter(Boolean).map(String).sort())]);
  const keys = new Set(ownDifferences({ ...planned, before: refreshed.before }).map(keyOf));
  return (found) => keys.has(keyOf(found));
}

/** How much of a change to a resource that has drifted comes from the code. */
export function unappliedShare(planned: ValueChange, refreshed: ValueChange): 'none' | 'some' | 'all' {
  if (!refreshed.after) return 'none';
  // Nothing that is done by hand takes a resource out of the code.
  if (!planned.after) return 'all';
  const found = ownDifferences(planned);
  const unapplied = found.filter(unappliedMatcher(planned, refreshed));
  if (unapplied.every(isUnknown)) return 'none';
  return unapplied.length === found.length ? 'all' : 'some';
}
