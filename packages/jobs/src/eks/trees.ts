import { changeSince } from '#core/change';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { workTree, type Tree } from '#core/tree';
import { eventOf, resolvePullRequest } from '../pull-request/context.ts';
import { openPullRequest, type PullRequestRun } from '../pull-request/open.ts';
import type { Inputs } from './spec.ts';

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

export async function openTrees(inputs: Inputs, context: JobContext): Promise<Trees> {
  const { git } = context;
  const event = context.host === 'action' ? eventOf(context) : {};
  const number = inputs['pull-request'];
  const named =
    number === undefined || number === event.pullRequest?.number ? undefined : await openPullRequest(inputs, context);
  const range = named ?? event.pullRequest;

  if (!range) {
    const base = inputs.base ?? event.mergeGroup?.base ?? event.push?.base;
    return base === undefined ? { before: undefined, after: workTree(git) } : changeSince(git, base);
  }
  const { before, after } = await (await resolvePullRequest(range, context)).change();
  return {
    before: inputs.base === undefined ? before : (await changeSince(git, inputs.base, after.commit)).before,
    after,
    pullRequest: {
      head: await treeAt(git, range.head),
      open: async () => named ?? openPullRequest(inputs, context),
    },
  };
}
