import { groupBy, isObject } from '#core/collections';
import { checkJsonNesting } from '#core/limits';
import type { ValueChange } from './plan-json.ts';
import { member, namesIn } from './values.ts';

/** In place of a value that is known only after an apply. */
export const UNKNOWN = Symbol('unknown');

/** Keys, and positions in lists as they were before. It leads into a string that holds JSON. */
export type Path = readonly (string | number)[];

/** A side is undefined where it lacks the key. An item that comes or goes has the path of its list. */
export interface Difference {
  path: Path;
  before: unknown;
  after: unknown;
}

// Pairing compares each item that is left with each other.
const MOST_PAIRS = 10_000;

/** What an apply would change. An object that comes or goes differs in each of its attributes. */
export function differencesOf({ before, after, after_unknown: unknown }: ValueChange): Difference[] {
  return differences(before, withUnknowns(after, unknown));
}

export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  if (before === after) return [];
  const [one, other] = [unpacked(before) ?? null, unpacked(after) ?? null];
  const both = (isKind: (value: unknown) => boolean): boolean =>
    [one, other].every((value) => value === null || isKind(value));
  if (both(isObject))
    return namesIn(one, other).flatMap((name) => differences(member(one, name), member(other, name), [...path, name]));
  if (both(Array.isArray)) return listDifferences((one ?? []) as unknown[], (other ?? []) as unknown[], path);
  // Providers store what a nested block leaves out as null or as "", 0 and false, and switch between the two.
  const isUnset = (before === null && !after) || (after === null && !before);
  return isUnset && path.some((step) => typeof step === 'number') ? [] : [{ path, before, after }];
}

/** The plan does not tell a set from a list, so items are matched by what they hold. */
function listDifferences(before: unknown[], after: unknown[], path: Path): Difference[] {
  const unmatched = groupBy(after, keyOf);
  const gone = [...before.entries()].filter(([, item]) => !unmatched.get(keyOf(item))?.splice(0, 1).length);
  const come = [...unmatched.values()].flat();
  if (gone.length + come.length === 0) return keyOf(before) === keyOf(after) ? [] : [{ path, before, after }];

  const mayPair = gone.length * come.length <= MOST_PAIRS;
  const isOnly = before.length === 1 && after.length === 1;
  const found = gone.flatMap(([index, item]): Difference[] => {
    const [nearest] = (mayPair ? come : [])
      .map((other, place) => ({ other, place, within: differences(item, other, [...path, index]) }))
      .filter(({ other, within }) => within.length === 0 || (!isPortRule(item) && (isOnly || areAlike(item, other))))
      .sort((a, b) => a.within.length - b.within.length);
    if (nearest) come.splice(nearest.place, 1);
    return nearest?.within ?? [{ path, before: item, after: undefined }];
  });
  return [...found, ...come.map((item) => ({ path, before: undefined, after: item }))];
}

/** Such a rule means little in part, as an address without its port. */
export function isPortRule(value: unknown): value is Record<string, unknown> {
  return isObject(value) && typeof value.from_port === 'number' && typeof value.to_port === 'number';
}

function areAlike(one: unknown, other: unknown): boolean {
  if (!isObject(one) || !isObject(other)) return false;
  const set = namesIn(one, other).filter((name) => leavesOf([one[name], other[name]]).some(Boolean));
  return set.filter((name) => keyOf(one[name]) === keyOf(other[name])).length > set.length / 2;
}

function keyOf(value: unknown): string {
  return JSON.stringify([value], (_, each: unknown) => (each === UNKNOWN ? '\0' : each));
}

/** The object or list that a string of JSON holds, such as a policy. Any other value is returned as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[{[]/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    checkJsonNesting(value, 'a value');
    return parsed;
  } catch {
    return value;
  }
}

/** The strings, numbers, booleans and unknowns in a value, at any depth. */
export function leavesOf(value: unknown): unknown[] {
  const content = unpacked(value) ?? null;
  return typeof content === 'object' ? Object.values(content ?? {}).flatMap(leavesOf) : [content];
}

export function withUnknowns(value: unknown, marks: unknown): unknown {
  if (marks === true) return UNKNOWN;
  if (Array.isArray(value)) return value.map((item: unknown, index) => withUnknowns(item, member(marks, `${index}`)));
  if (!isObject(value)) return value;
  const entries = namesIn(value, marks).map((name) => [name, withUnknowns(member(value, name), member(marks, name))]);
  return Object.fromEntries(entries);
}

/** `tags.Name`, `rule[0].port`, `tags["a b"]`. */
export function formatPath(path: Path): string {
  const steps = path.map((step) =>
    typeof step === 'string' && /^[A-Za-z_][\w-]*$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return steps.join('').replace(/^\./, '');
}
