import { isObject } from '#core/collections';
import { typeOf } from '../addresses/resources.ts';
import { differences, UNKNOWN, unpacked, withUnknowns, type Path } from './differences.ts';
import type { ResourceChange } from './plan-json.ts';
import type { PlannedChange } from './report.ts';
import { Marks } from './secrets.ts';
import { member, namesIn } from './values.ts';

/**
 * What an update really changes, by names that are the provider's. A plan has no schema, and the keys of a map or of a
 * dynamic value are the user's, so a path leads only into what is known to be a block.
 */
export function changedPathsOf(
  { address, change }: ResourceChange,
  expressions: unknown,
): Pick<PlannedChange, 'changedPaths' | 'blocks'> {
  const marks = Marks.of(change);
  const isOfAws = typeOf(address)?.startsWith('aws_') === true;
  // The configuration leaves out `dynamic` blocks. The AWS provider has no dynamic type, and lists of maps only for tags.
  const isBlock = (name: string, expression: unknown): boolean =>
    Array.isArray(expression) || (expression === undefined && isOfAws && !name.endsWith('tags'));

  const within = (before: unknown, after: unknown, configured: unknown, parent: Path): Path[] =>
    namesIn(before, after).flatMap((name) => {
      const [one, other, expression] = [before, after, configured].map((value) => member(value, name));
      const path = [...parent, name];
      if (isBlock(name, expression) && areOneBlock(one, other) && !marks.at(path).isSensitive)
        return within(member(one, '0'), member(other, '0'), member(expression, '0'), [...path, 0]);
      const isData = !isBlock(name, expression) || !Array.isArray(one ?? other);
      return changes(one ?? null, other ?? null, path, isData) ? [path] : [];
    });

  const after = withUnknowns(change.after, change.after_unknown);
  const paths = within(change.before, after, expressions, []);
  const blocks = namesIn(after).filter((name) => mayHoldBlock(member(change.before, name), member(after, name)));
  return {
    changedPaths: paths.map((path) => path.filter((step) => typeof step === 'string').join('.')).sort(),
    ...(blocks.length > 0 && { blocks: blocks.sort() }),
  };
}

function mayHoldBlock(before: unknown, after: unknown): boolean {
  return Array.isArray(after) ? isObject(after[0]) : after === UNKNOWN && Array.isArray(before);
}

/** Of several blocks, the plan does not say which becomes which. */
function areOneBlock(before: unknown, after: unknown): boolean {
  const [one, other] = [before, after].map((list): unknown => Array.isArray(list) && list.length === 1 && list[0]);
  return isObject(one) && isObject(other) && namesIn(one, other).every((name) => name in one && name in other);
}

function changes(before: unknown, after: unknown, path: Path, isData: boolean): boolean {
  if ((before ?? '') === '' && (after ?? '') === '') return false;
  return differences(before, after, path).length > 0 || differInside(before, after, isData);
}

/**
 * What `differences` forgives. A key can mean much with nothing in it, as `podSelector = {}` does. And in the user's
 * data, unlike in a block, `false` and `0` are not the same as leaving a key out.
 */
function differInside(before: unknown, after: unknown, isData: boolean): boolean {
  const [one, other] = [unpacked(before), unpacked(after)];
  const isInData = isData || one !== before;
  const isZero = (value: unknown): boolean => value === false || value === 0;
  return namesIn(one, other).some((key) => {
    const [was, now] = [member(one, key), member(other, key)];
    if (isObject(one) && isObject(other) && (was === undefined || now === undefined)) return true;
    return (isInData && was !== now && (isZero(was) || isZero(now))) || differInside(was, now, isInData);
  });
}
