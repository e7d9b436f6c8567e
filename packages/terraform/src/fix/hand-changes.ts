import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '#core/collections';
import { addressMatcher } from '../addresses/patterns.ts';
import { UNKNOWN, withUnknowns, type Difference, type Path } from '../plan/differences.ts';
import { alsoKnownAs, nestedKeyMatcher } from '../plan/ignore-drift.ts';
import type { Plan, ValueChange } from '../plan/plan-json.ts';
import { areSame, leafDifferences, startsWith, valueAt } from './leaves.ts';

/** What someone changed at one leaf, or in one item of a list. Half of a firewall rule is a rule that nobody chose. */
export interface HandChange {
  address: string;
  attribute: string;
  /** `before` is what is really there, and `after` what the code wants. */
  leaves: Difference[];
  /** The code has changed the same leaf since the last apply. */
  isContested: boolean;
}

/** What a plan would do to a resource that exists, sorted by who made each difference. */
export interface Comparison {
  address: string;
  planned: ValueChange;
  /** Absent unless the refresh found a change. */
  refreshed?: ValueChange;
  byHand: HandChange[];
  /** The leaves that differ because of the code. */
  byCode: Difference[];
}

/** Sets three values side by side: what the state held, what is really there, and what the code wants. */
export function compare(plan: Plan, ignoreDrift: readonly string[] = []): Comparison[] {
  const drift = new Map(plan.resource_drift.map(({ address, change }) => [address, change]));
  const [matches, matchesKey] = [addressMatcher(ignoreDrift), nestedKeyMatcher(ignoreDrift)];
  return plan.resource_changes.flatMap(({ address, change: planned }) => {
    if (!planned.before || !planned.after || planned.actions.includes('no-op') || matches(address)) return [];
    const isIgnored = ({ path }: Difference): boolean =>
      matchesKey(address, path) || alsoKnownAs(String(path[0])).some((name) => matches(`${address}.${name}`));
    const refreshed = drift.get(address);
    const found = refreshed ? leafDifferences(planned.before, refreshed.before) : [];
    const undone = plannedLeaves(planned).filter(({ after }) => after !== UNKNOWN);
    const leaves = withoutEchoes(undone);
    const authors = groupBy(leaves, authorFinder(found, undone));
    const [own = [], byCode = [], both = []] = [authors.get('hand'), authors.get('code'), authors.get('both')];

    const unitOf = ({ path }: Difference): string => JSON.stringify(unitPath(path, planned.before));
    const units = groupBy(
      [...own, ...both].filter((leaf) => !isIgnored(leaf)),
      unitOf,
    );
    const byHand = [...units.values()].map((unit): HandChange => {
      const takesOthers = byCode.some(({ path }) => unit.some((leaf) => isBelowAbsent(path, leaf, planned)));
      const isContested = takesOthers || unit.some((leaf) => (both as Difference[]).includes(leaf));
      return { address, attribute: String(unit[0].path[0]), leaves: unit, isContested };
    });
    return { address, planned, refreshed, byHand, byCode: byCode.filter((leaf) => !isIgnored(leaf)) };
  });
}

export function plannedLeaves({ before, after, after_unknown: unknown }: ValueChange): Difference[] {
  return leafDifferences(before, withUnknowns(after, unknown));
}

/** `found` leads from what is there to what the state held, and `undone` from there to what the code wants. */
function authorFinder(found: Difference[], undone: Difference[]): (leaf: Difference) => 'hand' | 'code' | 'both' {
  // Where both took the same item out, each may have put another in its place.
  const overwritten = found.filter((each) => !undone.some((leaf) => undoes(leaf, each)));
  return (leaf) => {
    if (overwritten.some(({ path }) => startsWith(path, leaf.path) || startsWith(leaf.path, path))) return 'both';
    return found.some((each) => undoes(leaf, each)) ? 'hand' : 'code';
  };
}

function undoes(leaf: Difference, { path, before, after }: Difference): boolean {
  return isDeepStrictEqual(leaf.path, path) && areSame(before, leaf.before) && areSame(after, leaf.after);
}

/** The AWS provider repeats `tags` in `tags_all`. */
function withoutEchoes(leaves: Difference[]): Difference[] {
  const tags = new Set(leaves.flatMap(({ path: [name, key] }) => (name === 'tags' ? [key] : [])));
  return leaves.filter(({ path: [name, key] }) => name !== 'tags_all' || !tags.has(key));
}

/** Up to the outermost item of a list, or to the key that is gone. Items that come and go count as their list's. */
function unitPath(path: Path, real: unknown): Path {
  const item = path.findIndex((step) => typeof step === 'number');
  return item < 0 ? (absentPart(path, real) ?? path) : path.slice(0, item + 1);
}

/** The start of a path that ends at a key which the real value lacks. */
export function absentPart(path: Path, real: unknown): Path | undefined {
  const depth = path.findIndex((_, index) => index > 0 && valueAt(real, path.slice(0, index + 1)) === undefined);
  return depth < 0 ? undefined : path.slice(0, depth + 1);
}

function isBelowAbsent(path: Path, leaf: Difference, { before }: ValueChange): boolean {
  const absent = absentPart(leaf.path, before);
  return absent !== undefined && startsWith(path, absent);
}
