import { UserError } from '#core/errors';
import { isCommitId, resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { shortSha } from '#core/words';
import { eventOf, resolvePullRequest } from '../pull-request/context.ts';

export interface Revisions {
  /** What the reports speak for. Empty outside a git repository. */
  commit: string;
  base?: string;
}

interface Given {
  commit: string | undefined;
  base: string | undefined;
}

/** The commit for a plan that was made elsewhere. It need not be here. */
export async function claimedRevisions(given: Given, context: JobContext): Promise<Required<Revisions>> {
  const [{ git }, event] = [context, eventOf(context)];
  const known = async (name: string): Promise<string | undefined> =>
    isCommitId(name) ? name.toLowerCase() : git.commitOf(name);
  const commit = await known(given.commit ?? event.pullRequest?.head ?? 'HEAD');
  if (commit === undefined && given.commit !== undefined) {
    throw new UserError(`Input "commit" must be a full SHA or name a commit of this checkout, not "${given.commit}".`);
  }
  const base = given.base === undefined ? event.pullRequest?.base : await known(given.base);
  return { commit: commit ?? '', base: base ?? '' };
}

/** The commits for plans of this checkout. A report names a pull request's head only if that is what was planned. */
export async function checkedOutRevisions(given: Given, context: JobContext): Promise<Revisions> {
  const { pullRequest } = eventOf(context);
  const { commit } = await claimedRevisions(given, context);
  const isClaimed = given.commit !== undefined || pullRequest !== undefined;
  const pull = isClaimed
    ? await resolvePullRequest({ base: pullRequest?.base ?? '', head: commit }, context)
    : undefined;
  if (pull && !pull.isCheckedOut) {
    throw new UserError(
      `The checkout is neither ${shortSha(commit)} nor GitHub's merge commit for it, so its plan would say nothing about that commit. ` +
        'On a pull_request event, run actions/checkout with no "ref".',
    );
  }
  // The base branch's tip rather than the merge base, whose plan would show every later apply as drift.
  const base = given.base ?? pull?.base;
  return { commit, base: base ? await resolveCommit(context.git, base) : undefined };
}
