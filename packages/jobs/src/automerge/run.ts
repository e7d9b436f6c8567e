import { UserError } from '#core/errors';
import type { InputsOf, JobContext, OutcomeOf } from '#core/job';
import { sameLogin } from '#github/accounts';
import { ensureStatus } from '#github/checks';
import { connect, type GitHub } from '#github/client';
import { readEvent } from '#github/event';
import { autoMergingAt } from '#github/merging';
import {
  connectToGitHub,
  isByAuthors,
  openPullRequest,
  supersededBecause,
  type PullRequestRun,
} from '../shared/pull-request.ts';
import { wasSuperseded } from '../shared/superseded.ts';
import { act, MAY_MERGE, type Means } from './act.ts';
import { personWhoApproved } from './approval.ts';
import { refusalsOf, type Facts, type Refusal } from './decide.ts';
import { gatherFacts } from './facts.ts';
import { HEAD_MOVED, chooseRoute } from './merge.ts';
import { detailsOf } from './report.ts';
import type { spec } from './spec.ts';

type Inputs = InputsOf<typeof spec>;
type Outcome = OutcomeOf<typeof spec>;

/** `gather` is all that needs git and a disk, so a simulation can replace it. */
export async function run(inputs: Inputs, context: JobContext, gather = gatherFacts): Promise<Outcome> {
  const { mergeGroup } = readEvent(context.env);
  if (mergeGroup) {
    const reason = 'Each pull request was judged before it joined the merge queue.';
    // A required status is awaited in the queue too.
    if (inputs['status-context']) {
      await statusPoster(await connectToGitHub(inputs, context), mergeGroup.head, inputs, context)(true, reason);
    }
    return outcome('skipped', reason);
  }

  const target = await openPullRequest(inputs, context);
  if (!target)
    throw new UserError('There is no pull request to judge. Run on a pull request event, or give "pull-request".');
  const { pullRequest, head } = target;
  if (pullRequest.state !== 'open') return outcome('skipped', `The pull request is ${pullRequest.state}.`);
  const moved = supersededBecause(target) ?? (wasSuperseded(context.env, head) ? HEAD_MOVED.reason : undefined);
  if (moved) return outcome('skipped', moved);

  const means = meansOf(target, inputs, context);
  if (!isByAuthors(pullRequest, inputs.authors)) return passOver(target, means, inputs.authors);
  return judge(target, await gather(target, inputs, context), means, inputs);
}

async function passOver(
  { github, pullRequest }: PullRequestRun,
  means: Means,
  authors: readonly string[],
): Promise<Outcome> {
  const { author, authorIsBot, head } = pullRequest;
  if (authorIsBot && head.branch.startsWith('renovate/')) {
    const reason = `${author} opened this on a Renovate branch, but is not in "authors". If that is your Renovate, add it there.`;
    await means.postStatus(false, reason);
    return { ...outcome('refused', reason), status: 'failed' };
  }
  // A check belongs to a commit, so a pass here would count for every pull request with this head.
  const twins = await autoMergingAt(github, head.commit);
  const twin = twins.find((other) => authors.some((login) => sameLogin(login, other.author)));
  if (twin) {
    const reason = `#${twin.number} has the same head, and would merge on a pass here. Close it, or push a commit here.`;
    return { ...outcome('refused', reason), status: 'failed' };
  }
  const reason = `The pull request is by ${author}, who is not in "authors", so it is left to people.`;
  await means.postStatus(true, reason);
  return outcome('skipped', reason);
}

async function judge(target: PullRequestRun, facts: Facts, means: Means, inputs: Inputs): Promise<Outcome> {
  const hasChanges = facts.states.some(({ report }) => report?.verdict === 'changes');
  const approver = hasChanges ? await personWhoApproved(target, means.machine, inputs.authors) : undefined;
  const policy = { maxStates: inputs['max-states'], failOnChanges: inputs['fail-on-changes'] };
  const refusals = refusalsOf({ ...facts, approver }, policy);
  const [refusal] = refusals;

  const { result, reason } = await (inputs['dry-run'] ? rehearse : act)(target, refusal, means);
  if (result === 'skipped') return outcome(result, reason);
  const status = refusal?.kind === 'unknown' ? 'failed' : result === 'refused' ? 'findings' : 'ok';
  const failsStep = refusal !== undefined && refusal.kind !== 'review';
  return { ...outcome(result, reason), status, failsStep, details: detailsOf(facts, refusals) };
}

async function rehearse(
  target: PullRequestRun,
  refusal: Refusal | undefined,
  means: Means,
): Promise<{ result: string; reason: string }> {
  if (refusal) return { result: 'refused', reason: refusal.reason };
  const { viaAutoMerge } = await chooseRoute(target, means);
  const how = viaAutoMerge
    ? 'turn on auto-merge'
    : 'merge once the other checks pass, since this check is not required';
  return { result: 'would-merge', reason: `${MAY_MERGE} Dry run: would ${how}.` };
}

function meansOf({ github, pullRequest, head }: PullRequestRun, inputs: Inputs, context: JobContext): Means {
  const { GITHUB_RUN_ID: runId, GITHUB_JOB: id } = context.env;
  const approveToken = inputs['approve-token'];
  const postStatus = statusPoster(github, head, inputs, context);
  return {
    gate: { statusContext: inputs['status-context'], job: runId && id ? { runId, id } : undefined },
    method: inputs['merge-method'],
    waitMilliseconds: inputs.wait,
    machine: approveToken ? connect(github.repository, approveToken, context) : undefined,
    // A fork's run has a token that cannot write, and that must not fail its check.
    postStatus: (passes, description) =>
      postStatus(passes, description).catch((error: unknown) => {
        if (!pullRequest.fromFork || !(error instanceof UserError)) throw error;
        context.log.warning(`Could not post the status for a fork's pull request. ${error.message}`);
      }),
  };
}

function statusPoster(github: GitHub, commit: string, inputs: Inputs, { env }: JobContext): Means['postStatus'] {
  const name = inputs['status-context'];
  const url = env.GITHUB_RUN_ID && `${github.webUrl}/actions/runs/${env.GITHUB_RUN_ID}`;
  return async (passes, description) => {
    if (!name || inputs['dry-run']) return;
    await ensureStatus(github, commit, { context: name, state: passes ? 'success' : 'failure', description, url });
  };
}

function outcome(result: string, reason: string): Outcome {
  return { status: 'ok', headline: reason, outputs: { result, reason } };
}
