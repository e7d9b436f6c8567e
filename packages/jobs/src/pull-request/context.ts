import { changeBetween, changeSince, type Change } from '#core/change';
import { readCommit, resolveCommit, treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { memoizedWeakly } from '#core/memoized';
import type { CommitTree } from '#core/tree';
import { readEvent } from '#github/event';

/** The two ends of a pull request. `base` may be any commit of the base branch, or its name. */
export interface PullRequestRange {
  base: string;
  head: string;
}

/** A pull request's commits, and which of them is checked out. It comes from git alone, so jobs that never call GitHub have it too. */
export interface PullRequestContext extends PullRequestRange {
  /** GitHub's merge of the head into the base, if that is checked out. `base` is then its first parent. */
  mergeCommit?: string;
  /** Whether the checkout is the head or its merge commit. */
  isCheckedOut: boolean;
  /** What merging would do: the merge commit where there is one, and otherwise the head alone. */
  change(): Promise<Change>;
  /** Where the rules for the pull request are read. Not the merge base: its author could pick one with laxer rules. */
  baseTree(): Promise<CommitTree>;
}

/** What started this job. Outside GitHub Actions every field is absent. */
export const eventOf = memoizedWeakly(({ env }: JobContext) => readEvent(env));

const checkoutOf = memoizedWeakly(async ({ git }: JobContext) => {
  const commit = await resolveCommit(git, 'HEAD');
  return { commit, ...(await readCommit(git, commit)) };
});

export async function resolvePullRequest(range: PullRequestRange, context: JobContext): Promise<PullRequestContext> {
  const [{ git }, { head }] = [context, range];
  const {
    commit,
    parents: [first, second],
  } = await checkoutOf(context);
  const mergeCommit = second === head ? commit : undefined;
  const base = (mergeCommit && first) ?? range.base;
  return {
    base,
    head,
    mergeCommit,
    isCheckedOut: commit === head || mergeCommit !== undefined,
    change: async () =>
      mergeCommit ? changeBetween(git, await resolveCommit(git, base), mergeCommit) : changeSince(git, base, head),
    baseTree: () => treeAt(git, base),
  };
}
