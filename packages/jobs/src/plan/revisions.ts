import { checkoutOf } from '#core/change';
import { UserError } from '#core/errors';
import { resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { shortSha } from '#core/words';
import type { WorkflowEvent } from '#github/event';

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
export async function claimedRevisions(
  given: Given,
  event: WorkflowEvent,
  { git }: JobContext,
): Promise<Required<Revisions>> {
  const known = async (name: string): Promise<string | undefined> =>
    /^([\da-f]{40}|[\da-f]{64})$/i.test(name) ? name.toLowerCase() : git.commitOf(name);
  const commit = await known(given.commit ?? event.pullRequest?.head ?? 'HEAD');
  if (commit === undefined && given.commit !== undefined) {
    throw new UserError(`Input "commit" must be a full SHA or name a commit of this checkout, not "${given.commit}".`);
  }
  const base = given.base === undefined ? event.pullRequest?.base : await known(given.base);
  return { commit: commit ?? '', base: base ?? '' };
}

/** The commits for plans of this checkout. A report names a pull request's head only if that is what was planned. */
export async function checkedOutRevisions(given: Given, event: WorkflowEvent, context: JobContext): Promise<Revisions> {
  const { git } = context;
  const { commit } = await claimedRevisions(given, event, context);
  const isClaimed = given.commit !== undefined || event.pullRequest !== undefined;
  const checkout = isClaimed ? await checkoutOf(git, commit) : undefined;
  if (checkout?.kind === 'other') {
    throw new UserError(
      `The checkout is neither ${shortSha(commit)} nor its test merge, so its plan would say nothing about that commit. ` +
        'On a pull_request event, run actions/checkout with no "ref".',
    );
  }
  // The base branch's tip rather than the merge base, whose plan would show every later apply as drift.
  const base = given.base ?? (checkout?.kind === 'test-merge' ? checkout.base : event.pullRequest?.base);
  return { commit, base: base && (await resolveCommit(git, base)) };
}
