import type { WorkflowJob } from '#github/workflows';
import type { UsersWorkflow } from '../workflows/read.ts';
import { purposeOf, rollsOut, type Purpose } from '../workflows/reusable.ts';

/** A workflow of the user's that already does some of the work of one of ours. */
export interface InPlace {
  purpose: Purpose;
  file: string;
  /** The job that calls our reusable workflow. Absent where single actions or the command do the work. */
  caller?: WorkflowJob;
  /** Of the workflow that has `caller`. */
  events?: string[];
}

/** By the actions' own names, since a fork may have any. */
const PLANS_OR_TRIAGES = /\/actions\/(terraform-plan|drift-triage)@|\bsteadystate\S* +(plan|sweep|triage)\b/;
const LOCKS_OR_MERGES = /\/actions\/(terraform-lock-upgrade|plan-no-change-automerge)@|\bsteadystate\S* +automerge\b/;

export function workflowsInPlace(workflows: readonly UsersWorkflow[], project: string): InPlace[] {
  return workflows.flatMap(({ file, events, jobs, calls }): InPlace[] => {
    const callers = jobs.flatMap((caller): InPlace[] => {
      const purpose = purposeOf(caller, project);
      return purpose ? [{ purpose, file, caller, events }] : [];
    });
    const work = calls.map(({ uses, run }) => uses ?? run).join('\n');
    const onPullRequests = events.some((event) => /^pull_request(_target)?$/.test(event));
    const plans = PLANS_OR_TRIAGES.test(work);
    return [
      ...callers,
      ...(onPullRequests && (plans || LOCKS_OR_MERGES.test(work)) ? [{ purpose: 'pull-request' as const, file }] : []),
      ...(events.includes('schedule') && plans ? [{ purpose: 'sweep' as const, file }] : []),
      ...(calls.some(rollsOut) ? [{ purpose: 'rollout' as const, file }] : []),
    ];
  });
}
