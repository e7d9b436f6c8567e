import type { GitHub } from '#github/client';
import { listCommits, type PullRequest } from '#github/pull-requests';

/** Of the pull requests that `/steadystate fix` opens. Outside `renovate/`, as a rollout's are. */
export const FIX_BRANCHES = 'steadystate/fix/';

/** A person who adds to our commit, amends it or rebases it makes a commit that does not name its own tree. */
export const treeTrailer = (tree: string): string => `Steadystate-Tree: ${tree}`;

export const LEFT_TO_REVIEW = 'The pull request writes drift into the code, so it is left to people.';

/** We never edit or merge such a one, though our App may be among the authors and its edit may look like a version. */
export function isFix({ head, fromFork }: Pick<PullRequest, 'head' | 'fromFork'>): boolean {
  return !fromFork && head.branch.startsWith(FIX_BRANCHES);
}

/** The merge check of one by an author. A branch's name alone must not spare a bot's update its plan. */
export async function checkFix(github: GitHub, number: number): Promise<{ passes: boolean; reason: string }> {
  const commits = await listCommits(github, number);
  const passes = commits.some(({ message }) => message.includes(`\n${treeTrailer('')}`));
  const refusal = `Branches under ${FIX_BRANCHES} are for "/steadystate fix", which made no commit here. Use another branch.`;
  return { passes, reason: passes ? LEFT_TO_REVIEW : refusal };
}
