import type { GitHub } from './client.ts';

export interface AuthoredCommit {
  id: string;
  subject: string;
  time: number;
  /** A login, or else the name in the commit. */
  author: string | undefined;
}

/** The last commit up to `head` that changed a file or a directory. */
export async function lastCommitOf(
  { octokit, repository }: GitHub,
  head: string,
  path: string,
): Promise<AuthoredCommit | undefined> {
  const query = { ...repository, sha: head, ...(path !== '.' && { path }), per_page: 1 };
  const [found] = (await octokit.rest.repos.listCommits(query)).data;
  if (!found) return undefined;
  const { message, author, committer } = found.commit;
  const [subject = ''] = message.split(/\r?\n/);
  const time = Date.parse(committer?.date ?? '') || 0;
  return { id: found.sha, subject, time, author: found.author?.login ?? author?.name };
}

/** The merged pull request that brought a commit. */
export async function pullRequestOf(
  { octokit, repository }: GitHub,
  commit: string,
): Promise<{ number: number; author: string | undefined } | undefined> {
  const { data } = await octokit.rest.repos.listPullRequestsAssociatedWithCommit({ ...repository, commit_sha: commit });
  const merged = data.find((pull) => pull.merged_at);
  return merged && { number: merged.number, author: merged.user?.login };
}
