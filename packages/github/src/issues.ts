import { UserError } from '#core/errors';
import type { GitHub, Octokit } from './client.ts';
import { createOnce } from './create-once.ts';
import { GitHubError, ifVisible, needing, unlessRefused } from './errors.ts';
import { postOf, type Post } from './markers.ts';

export interface Issue extends Post {
  number: number;
  labels: string[];
  assignees: string[];
  /** Absent while it is open. `dismissed` is a close as not planned, or as a duplicate. */
  closed?: { at: string; dismissed: boolean };
}

export interface NewIssue {
  title: string;
  body: string;
  labels: string[];
  assignees: string[];
}

export interface IssueEdit {
  body: string;
  /** Replaces the labels that are there. */
  labels?: string[];
  state?: 'open' | 'closed';
  state_reason?: 'completed' | 'duplicate' | 'reopened';
}

export type IssueState = 'open' | 'closed' | 'all';

type IssueJson = Awaited<ReturnType<Octokit['rest']['issues']['listForRepo']>>['data'][number];

export const MAX_TITLE_LENGTH = 256;

function issueOf(json: IssueJson): Issue {
  const dismissed = json.state_reason === 'not_planned' || json.state_reason === 'duplicate';
  return {
    ...postOf(json),
    number: json.number,
    labels: json.labels.map((label) => (typeof label === 'string' ? label : (label.name ?? ''))),
    assignees: json.assignees?.map(({ login }) => login) ?? [],
    closed: json.state === 'closed' ? { at: json.closed_at ?? json.updated_at, dismissed } : undefined,
  };
}

export function hasLabel({ labels }: Pick<Issue, 'labels'>, name: string): boolean {
  return labels.some((label) => label.toLowerCase() === name.toLowerCase());
}

/**
 * Lists, since search lags and stops at 1,000. Oldest first, so that a new issue cannot shift the pages. One that is
 * closed or reopened meanwhile can, and so hide another, unless `state` is `all`.
 */
export function listIssues(github: GitHub, labels: string[], state: IssueState): Promise<Issue[]> {
  const { octokit, repository } = github;
  const query = { ...repository, labels: labels.join(','), state, direction: 'asc', per_page: 100 } as const;
  const pages = octokit.paginate(octokit.rest.issues.listForRepo, query, ({ data }) =>
    data.filter((issue) => !issue.pull_request).map(issueOf),
  );
  return needing('issues: write', pages);
}

/** Whether an account has opened an issue that bears the label. False if this token may not read issues. */
export async function hasOpenedIssue(github: GitHub, creator: string, label: string): Promise<boolean> {
  const query = { ...github.repository, creator, labels: label, state: 'all', per_page: 100 } as const;
  const page = await ifVisible(github.octokit.rest.issues.listForRepo(query));
  return page?.data.some((issue) => !issue.pull_request) ?? false;
}

/** Undefined once it has been deleted, or moved to another repository. */
export async function rereadIssue(
  { octokit, repository }: GitHub,
  { number, url }: Pick<Issue, 'number' | 'url'>,
): Promise<Issue | undefined> {
  const request = octokit.rest.issues.get({ ...repository, issue_number: number });
  const { data } = (await unlessRefused(request, ({ status }) => status === 404 || status === 410)) ?? {};
  // GitHub redirects for a moved issue, but also for a repository that we know by an earlier name.
  return data?.html_url === url ? issueOf(data) : undefined;
}

export async function createIssue(github: GitHub, wanted: NewIssue): Promise<Issue> {
  const { octokit, repository } = github;
  const create = async (): Promise<Issue> =>
    issueOf((await octokit.rest.issues.create({ ...repository, ...wanted })).data);
  const findCreated = async (): Promise<Issue | undefined> => {
    const { data } = await octokit.rest.issues.listForRepo({ ...repository, labels: wanted.labels.join(',') });
    return data.map(issueOf).find(({ body }) => body === wanted.body);
  };
  const issue = await needing('issues: write', createOnce(github, create, findCreated)).catch((error: unknown) => {
    if (!(error instanceof GitHubError) || error.status !== 410) throw error;
    throw new UserError('Issues are turned off in this repository. Turn them on in its settings, under Features.');
  });
  if (wanted.labels.every((label) => hasLabel(issue, label))) return issue;
  throw new UserError(
    `GitHub dropped the labels of ${issue.url}, so it could not be found again. ` +
      `Give ${issue.author} write access to the repository, and close that issue.`,
  );
}

export async function editIssue({ octokit, repository }: GitHub, number: number, edit: IssueEdit): Promise<Issue> {
  const request = octokit.rest.issues.update({ ...repository, issue_number: number, ...edit });
  return issueOf((await needing('issues: write', request)).data);
}

export async function editPullRequest(
  { octokit, repository }: GitHub,
  number: number,
  edit: { title: string } | { state: 'closed' },
): Promise<void> {
  await needing('pull-requests: write', octokit.rest.pulls.update({ ...repository, pull_number: number, ...edit }));
}

/** The logins that have ever reopened a pull request. */
export async function reopenersOf({ octokit, repository }: GitHub, number: number): Promise<string[]> {
  const events = octokit.paginate(octokit.rest.issues.listEvents, {
    ...repository,
    issue_number: number,
    per_page: 100,
  });
  return (await needing('pull-requests: write', events))
    .filter(({ event }) => event === 'reopened')
    .map(({ actor }) => (actor as typeof actor | null)?.login ?? 'ghost');
}
