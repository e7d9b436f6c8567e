import { groupBy } from '#core/collections';
import { canonicalId } from '#terraform/states/ids';
import { digest, type IssueRecord } from '../../drift-issues/records.ts';
import type { RecentChanges } from '../facts/recent-changes.ts';
import type { Drift } from './observations.ts';

// A commit that is dated further ahead than this would be new for as long as its clock is wrong.
const CLOCK_SKEW = 5 * 60_000;
// These keep the dashboard's marker under 24,000 characters.
const MOST_STATES = 2000;
const MOST_TIMES = 200;

/** When the grace of drift ends, if a merged change may still be on its way to being applied. */
export function graceEnd(drift: Drift, recent: RecentChanges | undefined, grace: number): number | undefined {
  if (grace === 0 || drift.changes.some(({ cause }) => cause === 'manual')) return undefined;
  const planned = Date.parse(drift.report.plannedAt);
  const times = (recent?.get(canonicalId(drift.state.id)) ?? []).filter((time) => time <= planned + CLOCK_SKEW);
  const end = Math.max(...times) + grace;
  return end > planned ? end : undefined;
}

export interface SweepGrace {
  /** The drift that gets no issue yet. */
  waiting: ReadonlySet<Drift>;
  /** For the dashboard's marker. */
  newSince: IssueRecord['newSince'];
}

/**
 * A state that changes before every sweep would wait for ever. So the dashboard remembers since when each has had new
 * drift in every sweep, and one `grace` after that it waits no more.
 */
export function sweepGrace(
  drifts: readonly Drift[],
  recent: RecentChanges | undefined,
  { grace, at, earlier = {} }: { grace: number; at: string; earlier: IssueRecord['newSince'] },
): SweepGrace {
  const known = new Map(Object.entries(earlier).flatMap(([since, keys]) => keys.split(' ').map((key) => [key, since])));
  const fresh = drifts
    .filter((drift) => graceEnd(drift, recent, grace) !== undefined)
    .map((drift) => {
      const key = digest(canonicalId(drift.state.id)).slice(0, 7);
      return { drift, key, since: known.get(key) ?? at };
    })
    .sort((a, b) => Date.parse(a.since) - Date.parse(b.since));
  const groups = [...groupBy(fresh.slice(0, MOST_STATES), ({ since }) => since)].slice(0, MOST_TIMES);
  const entries = groups.map(([since, group]) => [since, group.map(({ key }) => key).join(' ')] as const);
  return {
    waiting: new Set(fresh.filter(({ since }) => Date.parse(at) - Date.parse(since) < grace).map(({ drift }) => drift)),
    newSince: entries.length > 0 ? Object.fromEntries(entries) : undefined,
  };
}
