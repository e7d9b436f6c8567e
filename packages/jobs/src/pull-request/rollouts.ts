/** Which pull requests belong to a rollout: those that it has opened, and the bots' that it takes as targets. */
import { changeSince } from '#core/change';
import { unique } from '#core/collections';
import { CONFIG_FILE, readConfig, type Config } from '#core/config';
import { unless, UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { memoizedWeakly } from '#core/memoized';
import type { Tree } from '#core/tree';
import { count } from '#core/words';
import { isAmong, sameLogin } from '#github/accounts';
import type { GitHub } from '#github/client';
import type { PullRequestOrigin } from '#github/event';
import { hasLabel, labelledPullRequests } from '#github/issues';
import { findPullRequest, type PullRequest } from '#github/pull-requests';
import { readersOf } from '#terraform/states/discover';
import { readLayout } from '#terraform/states/layout';
import { eventOf, resolvePullRequest, type PullRequestRange } from './context.ts';
import { isFix } from './fixes.ts';

/** Outside `renovate/`, where Renovate deletes the branches that it does not know. */
export const LANDING_BRANCHES = 'steadystate/rollout/';
/** Of updates that cause changes. These are ordinary pull requests for the states' owners, however many. */
export const HELD_BRANCHES = 'steadystate/update/';

/** A target stays one by this. Its bot may rebuild it with only the last wave's states, which must still wait. */
export const ROLLOUT_LABEL = 'steadystate:rollout';
export const LANDS_ITSELF = 'A rollout opened the pull request. It has planned it, and merges it itself.';

const DAY = 86_400_000;

type Update = PullRequestOrigin & Partial<Pick<PullRequest, 'number' | 'createdAt'>>;

interface Subject extends PullRequestRange {
  pullRequest: Update;
  /** Absent in the jobs that never call GitHub. */
  github?: GitHub;
}

/** Whether a rollout has opened it, to land what it has planned already. */
export function isLanding({ head, fromFork }: Pick<PullRequest, 'head' | 'fromFork'>): boolean {
  return !fromFork && head.branch.startsWith(LANDING_BRANCHES);
}

/** Rollouts land on the default branch only. Our own App may be among the authors. */
export function mayBeTarget(pull: PullRequestOrigin, authors: readonly string[]): boolean {
  const isOurs = isLanding(pull) || isFix(pull) || pull.head.branch.startsWith(HELD_BRANCHES);
  return isAmong(pull.author, authors) && !pull.fromFork && !pull.intoOtherBranch && !isOurs;
}

/** Tells which states of the base read some of `files`, for any part of them, at the cost of one discovery. */
export async function readersAmong(
  files: readonly string[],
  base: { tree: Tree; config: Config },
): Promise<(some: readonly string[]) => string[]> {
  const readers = readersOf(await readLayout(base.tree, base.config, { changed: new Set() }), new Set(files));
  return (some) => unique(some.flatMap((file) => readers.get(file) ?? [])).sort();
}

/** Why one that `mayBeTarget` is a target, if it is. `affected` gives the readers of what it changes since it forked. */
export async function whyTarget(
  { pullRequest, github }: Pick<Subject, 'pullRequest' | 'github'>,
  { rollout }: Config,
  affected: () => Promise<readonly string[]>,
): Promise<string | undefined> {
  if (!rollout) return undefined;
  const since = (fact: string): string => `The pull request is left to the rollout, since ${fact}.`;
  if (hasLabel(pullRequest, ROLLOUT_LABEL)) return since(`it has the label "${ROLLOUT_LABEL}"`);
  const { length } = await affected();
  if (length > rollout.minStates)
    return since(`it affects ${count(length, 'state')}, and "minStates" in ${CONFIG_FILE} is ${rollout.minStates}`);
  const earlier = github && (await predecessorOf(pullRequest, github));
  return earlier ? since(`it takes the place of #${earlier}, which has the label "${ROLLOUT_LABEL}"`) : undefined;
}

/** The same for any one pull request, by the config of `base`. */
export async function whyRolledOut(
  subject: Subject,
  authors: readonly string[],
  { git }: JobContext,
): Promise<string | undefined> {
  if (!mayBeTarget(subject.pullRequest, authors)) return undefined;
  const tree = await treeAt(git, subject.base);
  const config = await readConfig(tree);
  return whyTarget(subject, config, async () => {
    const files = (await changeSince(git, tree.commit, subject.head)).files.map(({ path }) => path);
    return (await readersAmong(files, { tree, config }))(files);
  });
}

/** Why it is not locked, planned or triaged, if it is not. */
export async function whyLeftToRollout(
  subject: Subject,
  authors: readonly string[],
  context: JobContext,
): Promise<string | undefined> {
  if (isLanding(subject.pullRequest)) return LANDS_ITSELF;
  if (!mayBeTarget(subject.pullRequest, authors)) return undefined;
  const { base } = await resolvePullRequest(subject, context);
  // This only saves work, so a base that cannot be read is for the job itself and the merge check to report.
  return unless(UserError, whyRolledOut({ ...subject, base }, authors, context));
}

/** The same by the event alone. Its labels may be out of date, so the merge check never goes by this. */
export async function whyEventIsLeftToRollout(
  authors: readonly string[],
  context: JobContext,
): Promise<string | undefined> {
  const event = eventOf(context).pullRequest;
  return event && whyLeftToRollout({ ...event, pullRequest: event.origin }, authors, context);
}

const labelledIn = memoizedWeakly((github: GitHub) => labelledPullRequests(github, ROLLOUT_LABEL));

/** Once a part has landed, Dependabot closes a group's pull request, and opens one with no label for the rest. */
async function predecessorOf(pull: Update, github: GitHub): Promise<number | undefined> {
  const groupOf = ({ head }: PullRequestOrigin): string | undefined =>
    /^(dependabot\W.+)-[\da-f]{10}$/.exec(head.branch)?.[1];
  const { author, number: own = 0, createdAt = '' } = pull;
  if (groupOf(pull) === undefined) return undefined;
  for (const { number, closed, ...other } of await labelledIn(github)) {
    const isOver = closed && Date.parse(closed.at) < Date.parse(createdAt) - DAY;
    if (number >= own || isOver || !sameLogin(other.author, author)) continue;
    const earlier = await findPullRequest(github, number);
    if (earlier && groupOf(earlier) === groupOf(pull)) return number;
  }
  return undefined;
}
