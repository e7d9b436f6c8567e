import { groupBy, unique } from '#core/collections';
import { someOf } from '#core/words';
import { findingOf, type Finding } from '../plan/findings.ts';
import { withoutIgnoredDrift } from '../plan/ignore-drift.ts';
import type { PlannedChange } from '../plan/report.ts';
import type { Judgement } from '../plan/verdict.ts';
import type { Comparison } from './hand-changes.ts';
import type { Declined } from './proposals.ts';

const UNAPPLIED = 'The code asks for this, and it has not been applied.';

const WHY: Record<Finding, string> = {
  deleted:
    'It was deleted outside Terraform, and an apply makes a new, empty one. If it is meant to be gone, remove it from the code yourself.',
  'empty-state': "The state is empty. Check the backend's key and the workspace before anything else.",
  harmless: 'Only nulls and empty collections change places. An apply settles it, and changes no resource.',
  perpetual: 'It changes in every plan, as a value from timestamp() does.',
  manual:
    'It was changed by hand, but what the plan does to it is not what was changed. Read the plan before you apply.',
  unapplied: UNAPPLIED,
  upgrade: UNAPPLIED,
};

/** Why each change of the last plan is still there. It names no value and no nested key. */
export function explain(
  judgement: Judgement,
  comparisons: readonly Comparison[],
  declined: readonly Declined[],
  ignoreDrift: readonly string[] | undefined,
): { address: string; why: string }[] {
  const declinedAt = groupBy(declined, ({ change }) => change.address);
  const whyOf = (change: PlannedChange): string => {
    const finding = findingOf(change, judgement);
    const reasons = unique(
      (declinedAt.get(change.address) ?? []).map(({ change, why }) => `${change.attribute}: ${why}.`),
    );
    if (reasons.length === 0 && change.follows) return `It follows from ${someOf(change.follows)}.`;
    if (finding !== 'manual' && reasons.length === 0) return WHY[finding];
    const byCode = comparisons.find(({ address }) => address === change.address)?.byCode ?? [];
    // A new resource is planned afresh, so it differs in more than the code has changed.
    const isFresh = change.action === 'replace' && reasons.length > 0;
    const names = isFresh ? [] : unique(byCode.map(({ path }) => String(path[0])));
    if (names.length > 0) reasons.push(`${names.join(', ')}: the code asks for a change that has not been applied.`);
    return reasons.join(' ') || (change.action === 'delete' ? UNAPPLIED : WHY.manual);
  };
  return withoutIgnoredDrift(judgement.changes, ignoreDrift).map((change) => ({
    address: change.address,
    why: whyOf(change),
  }));
}
