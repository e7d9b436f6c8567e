import type { FileEdit } from '#core/edits';
import type { Git } from '#core/git';
import { mergeBase, readCommit, resolveCommit } from '#core/history';
import { count } from '#core/words';
import type { GitHub } from '#github/client';
import { commitFiles, hasOurTrailer, ROLLOUT_TRAILER } from '#github/commits';
import { asTitle, editPullRequest } from '#github/issues';
import { createPullRequest, listPullRequests, type ListedPullRequest } from '#github/pull-requests';
import { createRef, deleteBranch, listBranches, readRef } from '#github/refs';
import type { Group, Prepared } from '../outcomes.ts';

export interface Proposal {
  /** The default branch, and the commit of it to start from. */
  base: { branch: string; commit: string };
  branch: string;
  /** All for one release. */
  groups: readonly [Prepared, ...Prepared[]];
  bodyFor(head: string): string;
}

/** Undefined if someone else has the branch. */
export async function propose(
  github: GitHub,
  proposal: Proposal,
): Promise<{ number: number; head: string } | undefined> {
  const { base, branch, groups } = proposal;
  const [title, files] = [titleOf(groups), groups.flatMap((group): FileEdit[] => group.files)];
  const commit = { branch, parent: base.commit, message: title, files, trailers: [ROLLOUT_TRAILER] };
  const head = (await createRef(github, `heads/${branch}`, base.commit)) && (await commitFiles(github, commit));
  if (!head) return undefined;
  return {
    number: await createPullRequest(github, { base: base.branch, head: branch, title, body: proposal.bodyFor(head) }),
    head,
  };
}

/** Its commits stay with the pull request, which can restore the branch. */
export async function withdraw(
  github: GitHub,
  pull: { number: number; branch: string; head: string },
  body?: string,
): Promise<void> {
  await editPullRequest(github, pull.number, { state: 'closed', body });
  await dropBranch(github, pull);
}

/** Unless someone has pushed to it since it was at `head`. */
export async function dropBranch(github: GitHub, { branch, head }: { branch: string; head: string }): Promise<void> {
  if ((await readRef(github, `heads/${branch}`)) === head) await deleteBranch(github, branch);
}

/**
 * The open pull requests of the branches that start so, and the branches that stay. It deletes those that a killed run,
 * a merge queue or a closed pull request has left, but none that alone has a person's commit.
 */
export async function sweepBranches(
  github: GitHub,
  prefix: string,
  base: Proposal['base'],
  git: Git,
): Promise<{ pulls: ListedPullRequest[]; branches: string[] }> {
  const found = await listBranches(github, prefix);
  const open = found.length > 0 ? await listPullRequests(github, base.branch) : [];
  const pulls = open.filter(({ head, fromFork }) => !fromFork && head.branch.startsWith(prefix));
  const isSpare = async ({ branch, commit }: { branch: string; commit: string }): Promise<boolean> =>
    !pulls.some(({ head }) => head.branch === branch) &&
    ((await listPullRequests(github, base.branch, branch)).some(
      ({ head, state }) => head.commit === commit && state !== 'open',
    ) ||
      hasOurTrailer((await readCommit(git, await resolveCommit(git, commit))).message) ||
      (await mergeBase(git, commit, base.commit)) === commit);
  const branches = [];
  for (const one of found) {
    if (await isSpare(one)) await dropBranch(github, { branch: one.branch, head: one.commit });
    else branches.push(one.branch);
  }
  return { pulls, branches };
}

function titleOf(groups: readonly [Group, ...Group[]]): string {
  const [{ dependency, to }] = groups;
  const [first = '', ...others] = groups.flatMap(({ moves }) => moves.map(({ state }) => state));
  const where = others.length > 0 ? count(others.length + 1, 'state') : first;
  return asTitle(`Update ${dependency.name} to ${to} in ${where}`);
}
