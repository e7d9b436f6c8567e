import { escapeRegExp } from '#core/globs';
import { piecesInOrder } from '#core/wildcards';
import type { PlannedChange } from './report.ts';

/** Matches whole addresses. `*` matches anything, dots too. Every other character, brackets too, is itself. */
export function addressMatcher(patterns: readonly string[]): (address: string) => boolean {
  const expressions = patterns.map((pattern) => piecesInOrder(pattern.split('*').map(escapeRegExp)));
  return (address) => expressions.some((expression) => expression.test(address));
}

/**
 * The changes that `ignoreDrift` leaves. A pattern names an address, or an attribute as `ADDRESS.NAME`.
 * Ignoring attributes can silence an update, but never a creation, a replacement or a deletion.
 */
export function withoutIgnoredDrift(
  changes: readonly PlannedChange[],
  patterns: readonly string[] = [],
): PlannedChange[] {
  const isIgnored = addressMatcher(patterns);
  return changes.flatMap((change) => {
    if (isIgnored(change.address)) return [];
    const attributes = change.attributes.filter((name) => !isIgnored(`${change.address}.${name}`));
    if (attributes.length === change.attributes.length) return [change];
    return change.action === 'update' && attributes.length === 0 ? [] : [{ ...change, attributes }];
  });
}
