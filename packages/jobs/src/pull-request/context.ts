import { checkoutOf, type PullRequestRange } from '#core/change';
import type { Git } from '#core/git';
import { resolveCommit } from '#core/history';
import { commitTree, type Tree } from '#core/tree';

/** Where the rules for a pull request are read. Not the merge base: its author could pick one with laxer rules. */
export async function baseBranchTree(git: Git, { base, head }: PullRequestRange): Promise<Tree> {
  const checkout = await checkoutOf(git, head);
  return commitTree(git, await resolveCommit(git, checkout.kind === 'test-merge' ? checkout.base : base));
}
