import { addressMatcher } from '../addresses/patterns.ts';
import type { Path } from './differences.ts';
import type { PlannedChange } from './report.ts';

/** The AWS provider repeats `tags` in `tags_all`, with its default tags added. */
export const alsoKnownAs = (attribute: string): string[] =>
  attribute === 'tags_all' ? [attribute, 'tags'] : [attribute];

/**
 * The changes that `ignoreDrift` leaves. A pattern names an address, or an attribute as `ADDRESS.NAME`. What it says of
 * nested keys is in the change's `ignoredAttributes`. Ignoring attributes can silence an update, and what only waits
 * for it, but never a creation, a replacement or a deletion.
 */
export function withoutIgnoredDrift(
  changes: readonly PlannedChange[],
  patterns: readonly string[] = [],
): PlannedChange[] {
  const matches = addressMatcher(patterns);
  const silenced = new Set(changes.map(({ address }) => address));
  const left = changes.flatMap((change) => {
    const { address, action, ignoredAttributes } = change;
    if (matches(address)) return [];
    const isIgnored = (name: string): boolean =>
      ignoredAttributes?.includes(name) === true || alsoKnownAs(name).some((each) => matches(`${address}.${each}`));
    const attributes = change.attributes.filter((name) => !isIgnored(name));
    if (attributes.length === change.attributes.length) return [change];
    const values = change.values?.filter(({ path }) => !isIgnored(path.replace(/[.[].*/s, '')));
    return action === 'update' && attributes.length === 0 ? [] : [{ ...change, attributes, ...(values && { values }) }];
  });
  for (const { address } of left) silenced.delete(address);
  return left.filter(
    ({ action, onlyWaits, follows }) => action === 'replace' || !onlyWaits || !follows?.every((it) => silenced.has(it)),
  );
}

/**
 * Whether a pattern names a nested key on this path, with or without the positions in lists. It must also spell out a
 * name around that key, so that `*.name` stays the attribute, and is not every tag and nested field of that name too.
 */
export function nestedKeyMatcher(patterns: readonly string[] = []): (address: string, path: Path) => boolean {
  const dotted = (text: string): string => text.replace(/\[(?:(\d+|\*)|"((?:[^"\\]|\\.)*)")\]/g, '.$1$2');
  const matchers = patterns.map(dotted).map((pattern) => ({ pattern, matches: addressMatcher([pattern]) }));
  const isNamed = (address: string, steps: Path): boolean =>
    matchers.some(({ pattern, matches }) => {
      const fits = (path: Path): boolean => matches([dotted(address), ...path].join('.'));
      // A module or a resource may have the same name, so the match must depend on this one.
      const isSpelt = (step: Path[number], index: number): boolean =>
        typeof step === 'string' && pattern.includes(`.${step}.`) && fits(steps) && !fits(steps.with(index, '\0'));
      return steps.slice(0, -1).some(isSpelt);
    });
  return (address, [attribute = '', ...keys]) =>
    alsoKnownAs(String(attribute)).some((name) =>
      [keys, keys.filter((key) => typeof key === 'string')].some((steps) =>
        steps.some((_, depth) => isNamed(address, [name, ...steps.slice(0, depth + 1)])),
      ),
    );
}
