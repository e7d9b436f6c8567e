import type { PullRequest } from '#github/pull-requests';

/** Of the pull requests that `/steadystate fix` opens. Outside `renovate/`, as a rollout's are. */
export const FIX_BRANCHES = 'steadystate/fix/';

export const LEFT_TO_REVIEW = 'The pull request writes drift into the code, so it is left to people.';

/** Such a one is treated as a person's, though our App may be among the authors and its edit may look like a version. */
export function isFix({ head, fromFork }: Pick<PullRequest, 'head' | 'fromFork'>): boolean {
  return !fromFork && head.branch.startsWith(FIX_BRANCHES);
}
