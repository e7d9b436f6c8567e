import { groupBy, unique } from '#core/collections';
import { callsAround, withoutInstanceKeys } from '../addresses/resources.ts';
import { isUnknown, ownDifferences } from './authors.ts';
import { differences, leavesOf, UNKNOWN, type Difference } from './differences.ts';
import type { Plan, ResourceChange, ValueChange } from './plan-json.ts';
import { ANYTHING, References } from './references.ts';
import type { PlannedChange } from './report.ts';
import { isMarked, member, namesIn } from './values.ts';

/** A change, with the values that it was made from. */
export interface ValuedChange {
  change: PlannedChange;
  values: ValueChange;
  /** What the refresh found changed in it. */
  refreshed?: ValueChange;
}

type Following = Pick<PlannedChange, 'follows' | 'onlyWaits'>;

const MOST_LEADERS = 10;

/**
 * For each change that is there only because of changes made by hand, their addresses. Either it waits for a value that
 * they make unknown, or it passes on a value that the refresh found. `drift` is what the refresh really found changed.
 */
export function findFollowers(
  plan: Plan,
  changes: readonly ValuedChange[],
  drift: readonly ResourceChange[],
): Map<PlannedChange, Following> {
  const followers = new Map<PlannedChange, Following>();
  if (drift.length === 0) return followers;
  const references = new References(plan);
  const sourcesOf = ({ address, action, replacedBy, attributes }: PlannedChange): string[] =>
    references.of(address, action === 'read' ? undefined : (replacedBy ?? attributes));
  const open = changes.filter(({ change }) => change.cause === 'unapplied' && mayFollow(change));
  const waiting = new Map(open.filter(onlyWaits).map(({ change }) => [change, sourcesOf(change)]));
  const leadersOf = leaderFinder(plan, changes, waiting);
  const refreshed = valuesRead(plan, drift);

  for (const each of open) {
    const { change } = each;
    const waits = waiting.has(change);
    const leaders = waits ? leadersOf(change) : passedOnFrom(each, sourcesOf(change), refreshed);
    const follows = leaders.sort().slice(0, MOST_LEADERS);
    if (follows.length > 0) followers.set(change, { follows, ...(waits && { onlyWaits: true }) });
  }
  return followers;
}

function mayFollow({ action, replacedBy, previousAddress }: PlannedChange): boolean {
  const isForced = action === 'replace' && replacedBy !== undefined;
  return previousAddress === undefined && (action === 'read' || action === 'update' || isForced);
}

function onlyWaits({ change, values }: ValuedChange): boolean {
  return change.action === 'read' || isAllUnknown(ownDifferences(values));
}

/** An item of a set that becomes unknown in part shows as one that goes and one that comes, alike in all that is known. */
function isAllUnknown(found: readonly Difference[]): boolean {
  const known = found.filter(({ after }) => after !== UNKNOWN);
  if (found.length === 0 || known.some((each) => each.after !== undefined && !isUnknown(each))) return false;
  const come = found.filter((each) => each.before === undefined && isUnknown(each));
  for (const { path, before } of known.filter(({ after }) => after === undefined)) {
    const index = come.findIndex(
      (other) => other.path.join() === path.join() && isAllUnknown(differences(before, other.after, [...path, 0])),
    );
    if (index < 0) return false;
    come.splice(index, 1);
  }
  return come.every(({ after }) => after === UNKNOWN);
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

/** Whether, by Terraform's own analysis, some change reads an attribute. */
function readMatcher(plan: Plan): (address: string, name: string) => boolean {
  const read = new Set(
    plan.relevant_attributes.map(
      ({ resource, attribute: [name] }) => `${withoutInstanceKeys(resource)} ${typeof name === 'string' ? name : '*'}`,
    ),
  );
  return (address, name) => [name, '*'].some((each) => read.has(`${withoutInstanceKeys(address)} ${each}`));
}

/** The changes that make an attribute unknown which another reads. */
function makingUnknowns(plan: Plan, pending: readonly ValuedChange[]): PlannedChange[] {
  const isRead = readMatcher(plan);
  return pending
    .filter(({ change, values: { after_unknown: unknown } }) =>
      namesIn(unknown).some((name) => isMarked(member(unknown, name)) && isRead(change.address, name)),
    )
    .map(({ change }) => change);
}

const SIDES = ['before', 'after'] as const;
type Texts = Record<(typeof SIDES)[number], string[]>;
type Refreshed = Texts & { address: string; resource: string };

function textsOf(found: readonly Difference[]): Texts {
  const of = (side: keyof Texts): string[] => found.flatMap((each) => leavesOf(each[side]).map(String)).filter(Boolean);
  return { before: of('before'), after: of('after') };
}

/** What the refresh found in the attributes that some change reads. Equal values alone can be chance. */
function valuesRead(plan: Plan, drift: readonly ResourceChange[]): Refreshed[] {
  const isRead = readMatcher(plan);
  return drift.flatMap(({ address, change: { before, after } }) => {
    const found = differences(before, after).filter(({ path: [name] }) => isRead(address, String(name)));
    return found.length > 0 ? { address, resource: withoutInstanceKeys(address), ...textsOf(found) } : [];
  });
}

/** The drifted resources from which a change has each value that it gains, and had each that it loses. */
function passedOnFrom({ values }: ValuedChange, sources: readonly string[], refreshed: readonly Refreshed[]): string[] {
  const own = textsOf(ownDifferences(values).filter((each) => !isUnknown(each)));
  const holds = (text: string, parts: string[]): boolean =>
    parts.some((part) => text === part || (part.length > 3 && text.includes(part)));
  const leaders = refreshed
    .filter(({ resource }) => sources.includes(ANYTHING) || sources.includes(resource))
    .filter((found) => SIDES.some((side) => own[side].some((text) => holds(text, found[side]))));
  const isExplained = SIDES.every((side) =>
    own[side].every((text) => leaders.some((found) => holds(text, found[side]))),
  );
  return isExplained ? leaders.map(({ address }) => address) : [];
}
