import { changeBetween } from '#core/change';
import { groupBy } from '#core/collections';
import { readConfig } from '#core/config';
import { unless, UserError } from '#core/errors';
import type { Git } from '#core/git';
import { isCommitId, mergeBase, resolveCommit } from '#core/history';
import type { Report } from '#terraform/plan/report';
import { latestReports } from '#terraform/plan/report-files';
import { affectedStates } from '#terraform/states/discover';
import { canonicalId } from '#terraform/states/ids';
import type { State } from '#terraform/states/state';
import type { PullRequestRange } from '../../pull-request/context.ts';

/**
 * By `canonicalId`, the states that differ between a commit and the branch's tip. A job that is run again makes a new
 * plan of the old code, so a plan's time does not tell. `unseen` are states whose files discovery does not know.
 */
export async function changedSince(
  git: Git,
  commit: string,
  tip: string,
  unseen: readonly State[],
): Promise<Set<string>> {
  if (commit === tip) return new Set();
  const change = await changeBetween(git, commit, await resolveCommit(git, tip));
  if (change.files.length === 0) return new Set();
  const { states } = await affectedStates(change, await readConfig(change.after));
  return new Set([...states, ...unseen].map(({ id }) => canonicalId(id)));
}

/** The states whose reports for a pull request's head do not speak for the base branch as it is now. */
export async function outdatedReports(
  git: Git,
  reports: readonly Report[],
  { head, base, tip }: PullRequestRange & { tip: string },
  unseen: readonly State[],
): Promise<Set<string>> {
  const outdated = new Set<string>();
  for (const [named, group] of groupBy([...latestReports(reports)], ([, report]) => plannedBase(report))) {
    // A plan that was made elsewhere may name no commit, or one that GitHub lacks.
    const planned = named && isCommitId(named) && (await unless(UserError, resolveCommit(git, named)));
    // A report that names no base may be of the merge commit or of the head alone, whatever is checked out here.
    const candidates = planned
      ? [planned]
      : [base, await mergeBase(git, await resolveCommit(git, head), await resolveCommit(git, tip))];
    for (const commit of new Set(candidates)) {
      const changed = await changedSince(git, commit, tip, unseen);
      for (const [id] of group) if (changed.has(id)) outdated.add(id);
    }
  }
  return outdated;
}

/** An empty plan is judged alone, so a plan of the base beside it says nothing of the code that it saw. */
function plannedBase({ verdict, base }: Report): string | undefined {
  return verdict === 'no-changes' ? undefined : base?.commit;
}
