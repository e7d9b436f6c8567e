import { addressMatcher } from '../addresses/patterns.ts';
import type { PlannedChange } from './report.ts';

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
