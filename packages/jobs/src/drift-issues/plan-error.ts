import { withoutIgnoredDrift } from '#terraform/plan/ignore-drift';
import type { PlanError, PlanResult } from '#terraform/plan/report';
import type { State } from '#terraform/states/state';

/** Why a plan says nothing about drift, if it does not. */
export function errorIn(plan: PlanResult, { settings }: State): PlanError | undefined {
  if (plan.verdict === 'error') return plan.error ?? { phase: 'plan', summary: 'The plan failed' };
  const isIncomplete =
    plan.verdict === 'incomplete' ||
    (plan.partial === true && withoutIgnoredDrift(plan.changes, settings.ignoreDrift).length === 0);
  if (isIncomplete) return { phase: 'plan', summary: 'The plan does not cover the whole state' };
  const isHollow = plan.verdict === 'changes' && plan.changes.length === 0;
  return isHollow ? { phase: 'plan', summary: 'The report says that there are changes, and lists none' } : undefined;
}
