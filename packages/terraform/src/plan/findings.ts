import type { PlannedChange, PlanResult } from './report.ts';

/** In the order in which they need a person. */
export const FINDINGS = ['empty-state', 'deleted', 'manual', 'unapplied', 'perpetual', 'upgrade', 'harmless'] as const;

/** What people are told of a change: its cause, or the case of it that needs other advice. */
export type Finding = (typeof FINDINGS)[number];

/** A change with no sign of any other cause has not been applied. */
export function findingOf(change: PlannedChange, { emptyState }: Pick<PlanResult, 'emptyState'>): Finding {
  if (change.cause === 'upgrade') return 'upgrade';
  if (emptyState) return 'empty-state';
  // A report of release 1.0.0 has only the action and the cause to show it.
  if (change.deletedOutside ?? (change.action === 'create' && change.cause === 'manual')) return 'deleted';
  return change.harmless ? 'harmless' : (change.cause ?? 'unapplied');
}
