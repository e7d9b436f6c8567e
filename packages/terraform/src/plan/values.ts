import { isDeepStrictEqual } from 'node:util';
import { isObject, unique } from '#core/collections';
import type { ValueChange } from './plan-json.ts';

export function member(value: unknown, name: string): unknown {
  const has = typeof value === 'object' && value !== null && Object.hasOwn(value, name);
  return has ? (value as Record<string, unknown>)[name] : undefined;
}

export function namesIn(...values: unknown[]): string[] {
  return unique(values.flatMap((value) => (typeof value === 'object' && value !== null ? Object.keys(value) : [])));
}

/** Whether a tree of marks, such as `after_unknown`, marks anything. */
export function isMarked(marks: unknown): boolean {
  return marks === true || namesIn(marks).some((name) => isMarked(member(marks, name)));
}

function sameMarks(one: unknown, other: unknown): boolean {
  if (one === true || other === true) return one === other;
  return namesIn(one, other).every((name) => sameMarks(member(one, name), member(other, name)));
}

/** The top-level attributes that change in value or in sensitivity. None for an object that comes or goes whole. */
export function changedAttributes(change: ValueChange): string[] {
  const { before, after, after_unknown: unknown } = change;
  if (!isObject(before) || !isObject(after)) return [];
  const differs = (name: string): boolean =>
    isMarked(member(unknown, name)) ||
    !isDeepStrictEqual(before[name] ?? null, after[name] ?? null) ||
    !sameMarks(member(change.before_sensitive, name), member(change.after_sensitive, name));
  return namesIn(before, after, unknown).filter(differs).sort();
}

/** A refresh often turns null into an empty list or map, and nobody changed anything by that. */
export function reallyDiffer(one: unknown, other: unknown): boolean {
  if (typeof (one ?? null) !== 'object' || typeof (other ?? null) !== 'object') return one !== other;
  return namesIn(one, other).some((name) => reallyDiffer(member(one, name), member(other, name)));
}

/** Whether an output changes only in that way. */
export function isHarmless(change: ValueChange): boolean {
  const { before, after, after_unknown: unknown } = change;
  if (isDeepStrictEqual(before, after) || isMarked(unknown)) return false;
  return !reallyDiffer(before, after) && sameMarks(change.before_sensitive, change.after_sensitive);
}

/** An expression such as `timestamp()` is exported as `{}`: no constant and no reference, yet its value is unknown. */
export function isUnknownFromNothing(expression: unknown, unknown: unknown): boolean {
  if (!isMarked(unknown)) return false;
  if (isObject(expression) && ('references' in expression || 'constant_value' in expression)) return false;
  return isObject(expression) && namesIn(expression).length === 0 ? true : holdsUnknownFromNothing(expression, unknown);
}

/** The same, for the expressions of a resource or of its nested blocks. */
export function holdsUnknownFromNothing(expressions: unknown, unknown: unknown): boolean {
  return namesIn(expressions).some((name) => {
    const [expression, marks] = [member(expressions, name), member(unknown, name)];
    // The items of a list are blocks, where `{}` is an empty block.
    return (Array.isArray(expressions) ? holdsUnknownFromNothing : isUnknownFromNothing)(expression, marks);
  });
}
