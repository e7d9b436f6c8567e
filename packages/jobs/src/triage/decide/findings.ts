import type { Settings } from '#core/config';
import { FINDINGS, findingOf, type Finding } from '#terraform/plan/findings';
import type { PlannedChange, PlanResult } from '#terraform/plan/report';

export type Changes = Pick<PlanResult, 'changes' | 'emptyState'>;

/** A report may come from a pull request's own pipeline, so the config has the last word on its values. */
export function disclosed(changes: readonly PlannedChange[], { showValues }: Settings): PlannedChange[] {
  return showValues ? [...changes] : changes.map(({ values, moreValues, ...change }) => change);
}

export interface Lead {
  change: PlannedChange;
  finding: Finding;
  followers: PlannedChange[];
}

/** The changes that follow from no other of them, each with those that follow from it. What most needs a person is first. */
export function leadsIn(plan: Changes): Lead[] {
  const leadOf = (change: PlannedChange): Lead => ({ change, finding: findingOf(change, plan), followers: [] });
  const leads = plan.changes.filter(({ follows }) => !follows).map(leadOf);
  const byAddress = new Map(leads.map((lead) => [lead.change.address, lead]));
  for (const change of plan.changes.filter(({ follows }) => follows)) {
    const leader = change.follows?.map((address) => byAddress.get(address)).find(Boolean);
    if (leader) leader.followers.push(change);
    else leads.push(leadOf(change));
  }
  return leads.sort((a, b) => FINDINGS.indexOf(a.finding) - FINDINGS.indexOf(b.finding));
}
