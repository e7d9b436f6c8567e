import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { shortSha } from '#core/words';
import { sameLogin } from '#github/accounts';
import { connect, type GitHub } from '#github/client';
import { readEvent } from '#github/event';
import { readPullRequest, type PullRequest } from '#github/pull-requests';
import { currentRepository, requireServerAddress } from '#github/repository';
import type { PullRequestInputs } from './inputs.ts';

/** The pull request that a run is about. */
export interface PullRequestRun {
  github: GitHub;
  /** As it is now. */
  pullRequest: PullRequest;
  /** The head that this run was started for. The pull request may have moved on since. */
  head: string;
}

export async function connectToGitHub(inputs: PullRequestInputs, context: JobContext): Promise<GitHub> {
  const token = inputs['github-token'];
  if (!token) throw new UserError('Input "github-token" is required here. The command also reads GITHUB_TOKEN.');
  const repository = inputs.repository ?? (await currentRepository(context.env, context.git));
  if (!repository) throw new UserError('Input "repository" is required here: name it as owner/name.');
  await requireServerAddress(context.env, context.git);
  return connect(repository, token, context);
}

/** Undefined when neither the inputs nor the event name a pull request. */
export async function openPullRequest(
  inputs: PullRequestInputs,
  context: JobContext,
): Promise<PullRequestRun | undefined> {
  const event = readEvent(context.env).pullRequest;
  const number = inputs['pull-request'] ?? event?.number;
  if (number === undefined) return undefined;
  const github = await connectToGitHub(inputs, context);
  const pullRequest = await readPullRequest(github, number);
  return { github, pullRequest, head: event?.number === number ? event.head : pullRequest.head.commit };
}

export function isByAuthors(pullRequest: PullRequest, authors: readonly string[]): boolean {
  return authors.some((author) => sameLogin(author, pullRequest.author));
}

/** Why this run must leave the pull request to a newer one, if it must. */
export function supersededBecause({ pullRequest, head }: Omit<PullRequestRun, 'github'>): string | undefined {
  const now = pullRequest.head.commit;
  if (now === head) return undefined;
  return `The head has moved from ${shortSha(head)} to ${shortSha(now)}. The run for that commit takes over.`;
}
