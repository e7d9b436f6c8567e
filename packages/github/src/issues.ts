import * as v from 'valibot';
import { UserError } from '#core/errors';
import { shortened } from '#core/words';
import { sameLogin } from './accounts.ts';
import type { GitHub, Octokit } from './client.ts';
import { createOnce } from './create-once.ts';
import { GitHubError, ifVisible, needing, unlessRefused } from './errors.ts';
import { markerReader, postOf, type Marked, type MarkerFormat, type Post } from './markers.ts';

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
  body?: string;
  /** Replaces the labels that are there. */
  labels?: string[];
  state?: 'open' | 'closed';
  state_reason?: 'completed' | 'duplicate' | 'reopened';
}

export type IssueState = 'open' | 'closed' | 'all';

type IssueJson = Awaited<ReturnType<Octokit['rest']['issues']['listForRepo']>>['data'][number];

export const MAX_TITLE_LENGTH = 256;
/** Leaves room for a marker within GitHub's 65,536 characters. */
export const WHOLE_BODY_BYTES = 60_000;
const MOST_PASSES = 3;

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

/** A pull request's title is a commit's message too, where a directory's name must not mention anyone or skip CI. */
export function asTitle(text: string): string {
  return shortened(text.replace(/[@#[\n]/g, '_'), MAX_TITLE_LENGTH);
}

export function hasLabel({ labels }: Pick<Issue, 'labels'>, name: string): boolean {
  return labels.some((label) => label.toLowerCase() === name.toLowerCase());
}

/**
 * Lists, since search lags and stops at 1,000. Oldest first, so that a new issue cannot shift the pages. One that is
 * closed or loses its label meanwhile can, and so hide another: the list is then read again.
 */
export async function listIssues(github: GitHub, labels: string[], state: IssueState): Promise<Issue[]> {
  const { octokit, repository } = github;
  const query = { ...repository, labels: labels.join(','), state, direction: 'asc', per_page: 100 } as const;
  const found = new Map<number, Issue>();
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const dates: (string | undefined)[] = [];
    const pages = octokit.paginate(octokit.rest.issues.listForRepo, query, ({ data, headers }) => {
      dates.push(headers.date);
      return data.filter((issue) => !issue.pull_request).map(issueOf);
    });
    for (const issue of await needing('issues: write', pages)) found.set(issue.number, issue);
    if (dates.length === 1 || !(await hasChangedSince(github, labels, dates[0]))) break;
  }
  return [...found.values()].sort((a, b) => a.number - b.number);
}

/** By GitHub's clock. The first label is the one that stays on an issue for good. */
async function hasChangedSince(github: GitHub, [labels]: string[], date: string | undefined): Promise<boolean> {
  const since = new Date(Date.parse(date ?? '') || github.clock.now()).toISOString();
  const query = { ...github.repository, labels, state: 'all', since, per_page: 1 } as const;
  return (await github.octokit.rest.issues.listForRepo(query)).data.length > 0;
}

/** Whether an account has opened an issue and itself given it the label. False if this token may not read issues. */
export async function hasOpenedIssue(github: GitHub, creator: string, label: string): Promise<boolean> {
  const query = { ...github.repository, creator, labels: label, state: 'all', per_page: 100 } as const;
  const issue = (await ifVisible(github.octokit.rest.issues.listForRepo(query)))?.data.find(
    (each) => !each.pull_request,
  );
  return issue !== undefined && hasLabelled(github, creator, issue.number, label);
}

/** Picks out the issues that are ours, among those that have this label. */
export function labelledReader<Data>(
  github: GitHub,
  format: MarkerFormat<Data>,
  label: string,
): (issues: readonly Issue[]) => Promise<Marked<Issue, Data>[]> {
  /** The number of an issue by each author, in lower case. */
  const samples = new Map<string, number>();
  const ours = markerReader(github, format, (login) => hasLabelled(github, login, samples.get(login) ?? 0, label));
  return (issues) => {
    for (const { author, number } of issues.toReversed()) samples.set(author.toLowerCase(), number);
    return ours(issues);
  };
}

/** Only an App that is installed here can label its issue. That it bears the label shows less: anyone may have put it on. */
async function hasLabelled(github: GitHub, login: string, number: number, name: string): Promise<boolean> {
  return (await labellings(github, number)).some(([label, by]) => label === name.toLowerCase() && sameLogin(by, login));
}

/** By a label's name in lower case, who last put it on an issue. */
export async function labellersOf(github: GitHub, number: number): Promise<Map<string, string>> {
  return new Map(await labellings(github, number));
}

async function labellings({ octokit, repository }: GitHub, number: number): Promise<[label: string, by: string][]> {
  const events = octokit.paginate(octokit.rest.issues.listEvents, {
    ...repository,
    issue_number: number,
    per_page: 100,
  });
  const schema = v.object({
    event: v.literal('labeled'),
    actor: v.object({ login: v.string() }),
    label: v.object({ name: v.string() }),
  });
  return (await needing('issues: write', events)).flatMap((event): [string, string][] =>
    v.is(schema, event) ? [[event.label.name.toLowerCase(), event.actor.login]] : [],
  );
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
  edit: { title: string } | { body: string } | { state: 'closed'; body?: string },
): Promise<void> {
  await needing('pull-requests: write', octokit.rest.pulls.update({ ...repository, pull_number: number, ...edit }));
}

/** The label is made if the repository lacks it. */
export async function labelPullRequest({ octokit, repository }: GitHub, number: number, label: string): Promise<void> {
  const request = octokit.rest.issues.addLabels({ ...repository, issue_number: number, labels: [label] });
  await needing('pull-requests: write', request);
}

/** The newest 100 with this label, open or not. */
export async function labelledPullRequests({ octokit, repository }: GitHub, label: string): Promise<Issue[]> {
  const request = octokit.rest.issues.listForRepo({ ...repository, labels: label, state: 'all', per_page: 100 });
  return (await needing('issues: read', request)).data.filter((issue) => issue.pull_request).map(issueOf);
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
