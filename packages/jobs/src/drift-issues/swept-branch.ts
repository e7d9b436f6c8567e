import { mergeBase, resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import type { GitHub } from '#github/client';
import { branchTip } from '#github/merge-settings';

/** Whether a sweep is of this branch. The plans of a pull request must never pass for one. */
export async function isOfBranch(
  commit: string,
  branch: string,
  github: GitHub,
  { git, env }: JobContext,
): Promise<boolean> {
  const checkedOut = (await git.attempt(['branch', '--show-current'])).stdout.toString().trim();
  if (checkedOut) return checkedOut === branch;
  if (env.GITHUB_REF && env.GITHUB_REF !== `refs/heads/${branch}`) return false;
  if (!git.isRepository) return true;

  // Detached, as in other CIs and in workflows that check out a pull request's head themselves.
  const tip = await branchTip(github, branch);
  return tip === commit || (await mergeBase(git, commit, await resolveCommit(git, tip))) === commit;
}
