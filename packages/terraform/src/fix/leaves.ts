import { by, isObject } from '#core/collections';
import { differences, UNKNOWN, unpacked, type Difference, type Path } from '../plan/differences.ts';
import { member, namesIn } from '../plan/values.ts';

/** The differences between what is really there and another value of a resource. Positions are those of `comparable(real)`. */
export function leafDifferences(real: unknown, other: unknown): Difference[] {
  if (!isObject(real) || !isObject(other)) return differences(real, other);
  return namesIn(real, other).flatMap((name) => {
    const [before, after] = [member(real, name), member(other, name)];
    // A document that comes or goes is one value.
    if (isDocument(before) !== isDocument(after)) return [{ path: [name], before, after }];
    return differences(comparable(before), comparable(after), [name]).flatMap(asItems);
  });
}

export const isDocument = (value: unknown): boolean => unpacked(value) !== value;

export const isPolicy = (value: unknown): boolean => member(unpacked(value), 'Statement') !== undefined;

/** The only item of a list is compared as the others are, so that a leaf stays the same when its list is edited. */
function asItems(difference: Difference): Difference[] {
  const { path, before, after } = difference;
  if (typeof path.at(-1) !== 'number' || after === UNKNOWN) return [difference];
  const list = path.slice(0, -1);
  return [
    { path: list, before, after: undefined },
    { path: list, before: undefined, after },
  ];
}

const POLICY_LISTS = /^\.Statement(\.(Not)?(Action|Resource|Principal\.[^.]+)|\.Condition\.[^.]+\..+)?$/s;

/** AWS reads a list of one as its item, and returns lists in any order. */
function comparable(value: unknown): unknown {
  const canonical = (part: unknown, place: string, isItem = false): unknown => {
    if (!isItem && POLICY_LISTS.test(place))
      return [part]
        .flat()
        .map((item) => canonical(item, place, true))
        .sort(by((item) => JSON.stringify(item)));
    if (!isObject(part)) return part;
    const entries = Object.entries(part).sort(by(([name]) => name));
    return Object.fromEntries(entries.map(([name, each]) => [name, canonical(each, `${place}.${name}`)]));
  };
  return isPolicy(value) ? canonical(unpacked(value), '') : value;
}

/** What a resource holds at the path of one of its leaves. */
export function valueAt(resource: unknown, [name, ...steps]: Path): unknown {
  const into = (value: unknown, step: Path[number]): unknown => member(unpacked(value), String(step));
  return steps.reduce(into, comparable(member(resource, String(name))));
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => path[index] === step);
}

/** Apart from what is not known yet, and from the ways in which providers store what is not set. */
export function areSame(one: unknown, other: unknown): boolean {
  return differences(one ?? null, other ?? null, [0]).every(({ after }) => after === UNKNOWN);
}

/** Names a leaf across plans. It holds values. */
export function leafKey({ path, before, after }: Difference): string {
  return JSON.stringify([path, before ?? null, after ?? null], (_, each: unknown) => (each === UNKNOWN ? '\0' : each));
}
