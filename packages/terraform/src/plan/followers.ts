import { groupBy, unique } from '#core/collections';
import { callsAround, withoutInstanceKeys } from '../addresses/resources.ts';
import { differences, differencesOf, leavesOf, UNKNOWN, type Difference } from './differences.ts';
import type { Plan, ResourceChange, ValueChange } from './plan-json.ts';
import { ANYTHING, References } from './references.ts';
import type { PlannedChange } from './report.ts';
import { isMarked, member } from './values.ts';

/** A change, with the values that it was made from. */
export interface ValuedChange {
  change: PlannedChange;
  values: ValueChange;
}

const MOST_LEADERS = 10;

/**
 * For each change that is there only because of changes made by hand, their addresses. Either it waits for a value that
 * they make unknown, or it passes on a value that the refresh found. `drift` is what the refresh really found changed.
 */
export function findFollowers(
  plan: Plan,
  changes: readonly ValuedChange[],
  drift: readonly ResourceChange[],
): Map<PlannedChange, string[]> {
  const followers = new Map<PlannedChange, string[]>();
  if (drift.length === 0) return followers;
  const references = new References(plan);
  const sourcesOf = ({ address, action, replacedBy, attributes }: PlannedChange): string[] =>
    references.of(address, action === 'read' ? undefined : (replacedBy ?? attributes));
  const open = changes.filter(({ change }) => change.cause === 'unapplied' && mayFollow(change));
  const waiting = new Map(open.filter(onlyWaits).map(({ change }) => [change, sourcesOf(change)]));
  const leadersOf = leaderFinder(plan, changes, waiting);
  const refreshed = drift.map(({ address, change }) => ({ address, found: differences(change.before, change.after) }));

  for (const each of open) {
    const { change } = each;
    const leaders = waiting.has(change) ? leadersOf(change) : passedOnFrom(each, sourcesOf(change), refreshed);
    if (leaders.length > 0) followers.set(change, leaders.sort().slice(0, MOST_LEADERS));
  }
  return followers;
}

function mayFollow({ action, replacedBy, previousAddress }: PlannedChange): boolean {
  const isForced = action === 'replace' && replacedBy !== undefined;
  return previousAddress === undefined && (action === 'read' || action === 'update' || isForced);
}

/** A replacement resets whatever the provider works out, so only what forces it counts. */
function ownDifferences({ change: { replacedBy }, values }: ValuedChange): Difference[] {
  return differencesOf(values).filter(({ path: [name] }) => replacedBy?.includes(String(name)) ?? true);
}

const isUnknown = ({ after }: Difference): boolean => leavesOf(after).includes(UNKNOWN);

function onlyWaits(valued: ValuedChange): boolean {
  if (valued.change.action === 'read') return true;
  const found = ownDifferences(valued);
  const lists = new Set(found.filter(isUnknown).map(({ path }) => path.join()));
  // An item of a set that becomes unknown in part shows as one that goes and one that comes.
  const waits = (each: Difference): boolean => isUnknown(each) || (!each.after && lists.has(each.path.join()));
  return found.length > 0 && found.every(waits);
}

/** Follows what a change waits for, to changes that wait for nothing. It finds none unless all were made by hand. */
function leaderFinder(
  plan: Plan,
  valued: readonly ValuedChange[],
  waiting: ReadonlyMap<PlannedChange, string[]>,
): (change: PlannedChange) => string[] {
  const pending = valued.filter(({ change }) => /create|update|replace|read/.test(change.action));
  const placed = pending.flatMap(({ change }) =>
    [...callsAround(change.address), withoutInstanceKeys(change.address)].map((place) => ({ place, change })),
  );
  const byPlace = groupBy(placed, ({ place }) => place);
  const addressesOf = (leaders: PlannedChange[]): string[] =>
    leaders.every(({ cause }) => cause === 'manual') ? unique(leaders.map(({ address }) => address)) : [];
  const unseen = addressesOf(makingUnknowns(plan, pending).filter((change) => !waiting.has(change)));

  return (change) => {
    const reached = new Set(waiting.get(change));
    const leaders: PlannedChange[] = [];
    for (const place of reached) {
      for (const { change: each } of byPlace.get(place) ?? []) {
        if (!waiting.has(each)) leaders.push(each);
        for (const source of waiting.get(each) ?? []) reached.add(source);
      }
    }
    // It may also wait through a local or a dynamic block, whose references the plan leaves out.
    return leaders.length > 0 ? addressesOf(leaders) : unseen;
  };
}

/** The changes that make an attribute unknown which, by Terraform's own analysis, some other change reads. */
function makingUnknowns(plan: Plan, pending: readonly ValuedChange[]): PlannedChange[] {
  const read = groupBy(plan.relevant_attributes, ({ resource }) => withoutInstanceKeys(resource));
  const isRead = ({ change, values: { after_unknown: unknown } }: ValuedChange): boolean =>
    (read.get(withoutInstanceKeys(change.address)) ?? []).some(({ attribute: [name] }) =>
      isMarked(typeof name === 'string' ? member(unknown, name) : unknown),
    );
  return pending.filter(isRead).map(({ change }) => change);
}

/** The drifted resources from which a change has each value that it gains, and had each that it loses. */
function passedOnFrom(
  valued: ValuedChange,
  sources: readonly string[],
  refreshed: readonly { address: string; found: Difference[] }[],
): string[] {
  const own = ownDifferences(valued).filter((each) => !isUnknown(each));
  const texts = (found: readonly Difference[], side: 'before' | 'after'): string[] =>
    found.flatMap((each) => leavesOf(each[side]).map(String)).filter(Boolean);
  const holds = (text: string, parts: string[]): boolean =>
    parts.some((part) => text === part || (part.length > 3 && text.includes(part)));
  const read = refreshed.filter(
    ({ address }) => sources.includes(ANYTHING) || sources.includes(withoutInstanceKeys(address)),
  );
  const sides = ['before', 'after'] as const;
  const leaders = read.filter(({ found }) =>
    sides.some((side) => texts(own, side).some((text) => holds(text, texts(found, side)))),
  );
  const isExplained = sides.every((side) => {
    const parts = leaders.flatMap(({ found }) => texts(found, side));
    return texts(own, side).every((text) => holds(text, parts));
  });
  return isExplained ? leaders.map(({ address }) => address) : [];
}
