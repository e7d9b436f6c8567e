import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { shortSha } from '#core/words';
import { isAmong } from '#github/accounts';
import type { GitHub } from '#github/client';
import { readPullRequest, type PullRequest } from '#github/pull-requests';
import { currentRepository, requireServerAddress } from '#github/repository';
import { eventOf, type PullRequestRange } from './context.ts';
import { isFix, LEFT_TO_REVIEW } from './fixes.ts';
import type { PullRequestInputs } from './inputs.ts';
import { explainRefusals, withRestrictions } from './restrictions.ts';

/** The pull request that a run is about. */
export interface PullRequestRun extends PullRequestRange {
  github: GitHub;
  /** As it is now. */
  pullRequest: PullRequest;
  /** The head that this run was started for. The pull request may have moved on since. */
  head: string;
}

export async function connectToGitHub(
  inputs: Pick<PullRequestInputs, 'github-token' | 'repository'>,
  context: JobContext,
): Promise<GitHub> {
  const token = inputs['github-token'];
  const required = 'Input "github-token" is required here. The command also reads GITHUB_TOKEN.';
  if (!token) throw new UserError(withRestrictions(required, context.env));
  const repository = inputs.repository ?? (await currentRepository(context.env, context.git));
  if (!repository) throw new UserError('Input "repository" is required here: name it as owner/name.');
  await requireServerAddress(context.env, context.git);
  // Octokit is slow to load, and a job on the work tree never needs it.
  const { connect } = await import(/* webpackMode: 'eager' */ '#github/client');
  const github = connect(repository, token, context);
  explainRefusals(github, context.env);
  return github;
}

/** Undefined when neither the inputs nor the event name a pull request. */
export async function openPullRequest(
  inputs: PullRequestInputs,
  context: JobContext,
): Promise<PullRequestRun | undefined> {
  const event = eventOf(context).pullRequest;
  const number = inputs['pull-request'] ?? event?.number;
  if (number === undefined) return undefined;
  const github = await connectToGitHub(inputs, context);
  const pullRequest = await readPullRequest(github, number);
  const head = event?.number === number ? event.head : pullRequest.head.commit;
  return { github, pullRequest, base: pullRequest.base.commit, head };
}

/** Where a job's edits go. The command edits the work tree unless it is given a pull request, even in a workflow. */
export async function pullRequestToEdit(
  inputs: PullRequestInputs,
  context: JobContext,
): Promise<PullRequestRun | undefined> {
  return context.host === 'action' || inputs['pull-request'] ? openPullRequest(inputs, context) : undefined;
}

/** Why this run must leave the pull request to a newer one, if it must. */
export function supersededBecause({
  pullRequest,
  head,
}: Pick<PullRequestRun, 'pullRequest' | 'head'>): string | undefined {
  const now = pullRequest.head.commit;
  if (now === head) return undefined;
  return `The head has moved from ${shortSha(head)} to ${shortSha(now)}. The run for that commit takes over.`;
}

/** Why we must neither commit to this pull request nor close it, if we must not. */
export function whyLeaveAlone(
  run: Pick<PullRequestRun, 'pullRequest' | 'head'>,
  authors: readonly string[],
): string | undefined {
  const { pullRequest } = run;
  if (pullRequest.state !== 'open') return `The pull request is ${pullRequest.state}.`;
  if (!isAmong(pullRequest.author, authors))
    return `The pull request is by ${pullRequest.author}, who is not in "authors".`;
  if (pullRequest.fromFork) return 'The pull request comes from a fork.';
  return isFix(pullRequest) ? LEFT_TO_REVIEW : supersededBecause(run);
}
