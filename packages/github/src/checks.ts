import { unless } from '#core/errors';
import { shortened } from '#core/words';
import type { GitHub } from './client.ts';
import { repeatable } from './create-once.ts';
import { GitHubError, needing } from './errors.ts';

/** A check run or a commit status. */
export interface Check {
  name: string;
  state: 'pending' | 'passed' | 'failed';
  /** The workflow run that it is a job of. */
  runId?: string;
}

export interface CommitStatus {
  context: string;
  state: 'success' | 'failure';
  description: string;
  url?: string;
}

const DESCRIPTION_LENGTH = 140;

export async function listCheckRuns({ octokit, repository }: GitHub, ref: string): Promise<Check[]> {
  const pages = octokit.paginate(octokit.rest.checks.listForRef, { ...repository, ref, per_page: 100 });
  return (await needing('checks: read', pages)).map(({ name, conclusion, details_url: url }) => ({
    name,
    state: stateOf(conclusion ?? 'pending'),
    runId: /\/actions\/runs\/(\d+)/.exec(url ?? '')?.[1],
  }));
}

export async function listStatuses(github: GitHub, ref: string): Promise<Check[]> {
  return (await latestStatuses(github, ref)).map(({ context, state }) => ({ name: context, state: stateOf(state) }));
}

/** Writes only if the commit's status of that context says something else. */
export async function ensureStatus(github: GitHub, sha: string, status: CommitStatus): Promise<void> {
  const { context, state, url } = status;
  const description = shorten(status.description);
  if (await showsStatus(github, sha, status)) return;
  const request = { ...github.repository, sha, context, state, description, target_url: url };
  await needing(
    'statuses: write',
    repeatable(github, () => github.octokit.rest.repos.createCommitStatus(request)),
  );
}

/** Undefined if the statuses cannot be read, which must not keep one from being set. */
export async function showsStatus(github: GitHub, sha: string, status: CommitStatus): Promise<boolean | undefined> {
  const statuses = await unless(GitHubError, latestStatuses(github, sha));
  const current = statuses?.find(({ context }) => context === status.context);
  return statuses && current?.state === status.state && current.description === shorten(status.description);
}

async function latestStatuses(
  { octokit, repository }: GitHub,
  ref: string,
): Promise<{ context: string; state: string; description: string | null }[]> {
  const pages = octokit.paginate(octokit.rest.repos.listCommitStatusesForRef, { ...repository, ref, per_page: 100 });
  const oldestFirst = (await needing('statuses: read', pages)).toReversed();
  return [...new Map(oldestFirst.map((status) => [status.context.toLowerCase(), status])).values()];
}

function stateOf(conclusion: string): Check['state'] {
  if (conclusion === 'pending') return 'pending';
  return ['success', 'neutral', 'skipped'].includes(conclusion) ? 'passed' : 'failed';
}

/** GitHub also refuses a description with characters beyond the basic plane, such as emoji. */
function shorten(description: string): string {
  return shortened(description.replace(/[\u{10000}-\u{10ffff}]/gu, '?'), DESCRIPTION_LENGTH);
}
