import { UserError } from '#core/errors';
import type { GitHub } from '#github/client';
import { dequeue, disableAutoMerge, readMergeState } from '#github/merging';
import type { PullRequestRun } from '../shared/pull-request.ts';
import { approveHead, withdrawApprovals } from './approval.ts';
import type { Refusal } from './decide.ts';
import {
  chooseRoute,
  HEAD_MOVED,
  leaveToAutoMerge,
  mergeDirectly,
  type MergeOptions,
  type MergeResult,
} from './merge.ts';

export interface Means extends MergeOptions {
  /** GitHub as the machine account of `approve-token`. */
  machine: GitHub | undefined;
  /** Does nothing without `status-context`. */
  postStatus(passes: boolean, description: string): Promise<void>;
}

export const MAY_MERGE = 'The plan is empty, and only versions change.';

/** Carries out a decision. Our status is the last thing to turn green, since GitHub may merge at that moment. */
export function act(run: PullRequestRun, refusal: Refusal | undefined, means: Means): Promise<MergeResult> {
  return refusal ? holdBack(run, refusal, means) : letThrough(run, means);
}

async function holdBack(run: PullRequestRun, { reason, kind }: Refusal, means: Means): Promise<MergeResult> {
  const { github, pullRequest, head } = run;
  const state = await readMergeState(github, pullRequest.number);
  if (state.headRefOid !== head) return HEAD_MOVED;

  // Each step can be what stops a merge, so one that fails must not keep the others from being tried.
  const failures: string[] = [];
  const attempt = (step: Promise<void>): Promise<void> =>
    step.catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      failures.push(error.message);
    });
  if (state.autoMergeRequest) await attempt(disableAutoMerge(github, run));
  // A push empties the queue by itself, so this entry is for the head. Only a closed gate overrules whoever made it.
  if (state.isInMergeQueue && kind !== 'review') await attempt(dequeue(github, run));
  if (means.machine) await attempt(withdrawApprovals(run, means.machine));
  await attempt(means.postStatus(kind === 'review' && failures.length === 0, reason));
  if (failures.length > 0) throw new UserError(`${reason} Holding the pull request back failed: ${failures.join(' ')}`);
  return { result: 'refused', reason: state.autoMergeRequest ? `${reason} Auto-merge was turned off.` : reason };
}

async function letThrough(run: PullRequestRun, means: Means): Promise<MergeResult> {
  const route = await chooseRoute(run, means);
  if (means.machine && !(await approveHead(run, means.machine))) return HEAD_MOVED;

  const left = route.viaAutoMerge ? await leaveToAutoMerge(run, route) : undefined;
  if (left?.result === 'skipped') return left;
  await means.postStatus(true, MAY_MERGE);
  const { result, reason } = left ?? (await mergeDirectly(run, route, means));
  return { result, reason: result === 'skipped' ? reason : `${MAY_MERGE} ${reason}` };
}
