import { changeSince, pullRequestChange, type PullRequestRange } from '#core/change';
import { resolveCommit } from '#core/history';
import type { InputsOf, JobContext } from '#core/job';
import { commitTree, workTree, type Tree } from '#core/tree';
import { readEvent } from '#github/event';
import { openPullRequest, type PullRequestRun } from '../pull-request/open.ts';
import type { spec } from './spec.ts';

/** The versions of the repository that a run looks at. */
export interface Trees {
  /** The base, if there is one. */
  before: Tree | undefined;
  /** What is judged: on a pull request, the result of merging it. */
  after: Tree;
  /** Absent when edits go to the work tree. */
  pullRequest?: {
    /** What edits are made from. */
    head: Tree;
    /** Asks GitHub, which only a commit needs. */
    open(): Promise<PullRequestRun | undefined>;
  };
}

export async function openTrees(inputs: InputsOf<typeof spec>, context: JobContext): Promise<Trees> {
  const { git } = context;
  const event = context.host === 'action' ? readEvent(context.env) : {};
  const number = inputs['pull-request'];
  const named =
    number === undefined || number === event.pullRequest?.number ? undefined : await openPullRequest(inputs, context);
  const range: PullRequestRange | undefined = named
    ? { base: named.pullRequest.base.branch, head: named.head }
    : event.pullRequest;

  if (!range) {
    const base = inputs.base ?? event.mergeGroup?.base ?? event.push?.base;
    return base === undefined ? { before: undefined, after: workTree(git) } : changeSince(git, base);
  }
  const { before, after } = await pullRequestChange(git, range);
  return {
    before: inputs.base === undefined ? before : (await changeSince(git, inputs.base, after.commit)).before,
    after,
    pullRequest: {
      head: commitTree(git, await resolveCommit(git, range.head)),
      open: async () => named ?? openPullRequest(inputs, context),
    },
  };
}
