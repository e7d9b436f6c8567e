import { count, shortSha } from '#core/words';
import { isAmong, sameLogin } from '#github/accounts';
import type { PullRequest, PullRequestCommit } from '#github/pull-requests';
import { isPassedOver, type PlanError, type Report } from '#terraform/plan/report';
import { latestReports } from '#terraform/plan/report-files';
import { canonicalId } from '#terraform/states/ids';
import type { Options, OwnedState, PullRequestFacts } from '../facts/facts.ts';
import { holdFor } from '../../drift-issues/records.ts';
import { errorIn } from '../../drift-issues/plan-error.ts';
import type { IssueLookup } from '../issues/tracker.ts';
import { graceEnd } from './grace.ts';
import { decideIssue, hasWork, whyNotHold, type HoldRefusal, type IssuePlan } from './issue.ts';
import { driftIn, type Drift, type Observation, type Problem } from './observations.ts';

export interface StateAssessment {
  state: OwnedState;
  report?: Report;
  /**
   * `update`: the base is clean. `noise`: `ignoreDrift` covers it all. `unexplained`: the base was not planned.
   * `outdated`: it looks like drift, but against code that the base branch has since changed.
   * `excluded`: a unit that its `exclude` block keeps out of plans has no drift, whatever its plan shows.
   * `waiting`: its drift is new, and `grace` lets it wait for an apply.
   */
  result:
    | 'empty'
    | 'drifted'
    | 'waiting'
    | 'outdated'
    | 'update'
    | 'noise'
    | 'unexplained'
    | 'excluded'
    | 'failed'
    | 'missing';
  error?: PlanError;
  drift?: Problem & Drift;
  /** When it waits no more. */
  until?: number;
}

export interface PullRequestDecision {
  /** How it waits for its drift to be fixed, if it does. */
  hold?: 'closed' | 'open';
  /** Whether it waits for a person. If neither, its plans are empty or wait for an apply. */
  needsOwners: boolean;
  reason: string;
  observations: Observation[];
  plans: IssuePlan[];
}

export function assess(
  { states, reports, head, outdated, recent }: PullRequestFacts,
  close: Options['close'],
  grace = 0,
): StateAssessment[] {
  const latest = latestReports(reports, head);
  return states.map((state) => {
    const id = canonicalId(state.id);
    const report = latest.get(id);
    if (!report) return { state, result: 'missing' };
    const result = resultOf(report, state, close);
    if (result.drift && outdated?.has(id)) return { state, report, result: 'outdated' };
    const until = result.drift && graceEnd(result.drift, recent, grace);
    return { state, report, ...(until ? { result: 'waiting', until } : result) };
  });
}

export const needsOwners = ({ result }: StateAssessment): boolean => result !== 'empty' && result !== 'waiting';

/** The states that the pull request does not affect, and whose plans at its head are not empty. */
export function passedOver({ states, reports, head }: PullRequestFacts): string[] {
  const latest = latestReports(reports, head);
  for (const { id } of states) latest.delete(canonicalId(id));
  return [...latest.values()]
    .filter((report) => report.verdict !== 'no-changes' && !isPassedOver(report))
    .map(({ state }) => state);
}

function resultOf(report: Report, state: OwnedState, close: Options['close']): Omit<StateAssessment, 'state'> {
  if (isPassedOver(report)) return { result: 'excluded' };
  const error = errorIn(report, state);
  if (error) return { result: 'failed', error };
  if (report.verdict === 'no-changes') return { result: 'empty' };
  if (report.excluded) return { result: 'excluded' };
  const changes = driftIn(report, state);
  if (!changes) return { result: 'noise' };
  const base = report.base && !errorIn(report.base, state) ? report.base : undefined;
  const drift = (base && driftIn(report, state, base)) ?? (close === 'changed' ? changes : undefined);
  if (drift) return { result: 'drifted', drift };
  return { result: base ? 'update' : 'unexplained' };
}

/** What the plans show about the base branch. */
export function observe(facts: PullRequestFacts, assessments: readonly StateAssessment[]): Observation[] {
  if (!facts.tracked) return [];
  const mayClear = facts.versionOnly && facts.unreadable.length === 0;
  return assessments.flatMap(({ state, report, result, drift }): Observation[] => {
    if (!report || facts.outdated?.has(canonicalId(state.id))) return [];
    const hidesValues = !state.settings.showValues;
    const subject = { kind: 'drift', key: state.id, at: report.plannedAt, hidesValues } as const;
    if (drift) return [{ ...subject, problem: drift }];
    const empty = result === 'empty' ? report : result === 'update' ? report.base : undefined;
    if (!mayClear || empty?.verdict !== 'no-changes') return [];
    return [{ ...subject, cleared: `The plan at ${shortSha(empty.commit)} is empty.` }];
  });
}

/** What has happened on the pull request. */
export interface History {
  commits: PullRequestCommit[];
  reopeners: string[];
  ownLogin: string;
}

/** Why holding it back would throw away a person's work or overrule them, if it would. */
export function manualActivity(pullRequest: PullRequest, history: History, authors: string[]): string | undefined {
  const { commits, reopeners, ownLogin } = history;
  const isMachine = (login = ''): boolean => login.endsWith('[bot]') || isAmong(login, authors);
  const isMachineMade = ({ author = '', committer, verified }: PullRequestCommit): boolean => {
    const byGitHub = committer === 'web-flow' && verified;
    // A personal token's owner may push work of their own too. Ours goes through the API.
    return isMachine(author) ? byGitHub || isMachine(committer) : byGitHub && sameLogin(author, ownLogin);
  };
  const personal = commits.find((commit) => !isMachineMade(commit));
  if (personal) return `It holds a person's commit, ${shortSha(personal.sha)}.`;
  if (commits.length < pullRequest.commitCount) return 'It has too many commits to tell whose they are.';
  return reopeners.every((login) => isMachine(login)) ? undefined : 'A person has reopened it.';
}

const REFUSALS: Record<HoldRefusal, string> = {
  accepted: 'The issue for this drift was closed as not planned.',
  outdated: 'The issue for this drift rests on a newer plan than this one. Run the plan again.',
  returned: 'This update was held back once before and shows the same changes, so holding it again would only loop.',
  recreated: 'This update was closed for drift and has been opened anew, so closing it again would only loop.',
  full: 'The issue for this drift already holds back as many updates as it can list.',
};

export interface PullRequestOptions {
  close: Options['close'];
  issuesOf: IssueLookup;
  /** From `manualActivity`. */
  activity: string | undefined;
  /** Closing would lose the update, or only have it opened anew. */
  mustStayOpen?: boolean;
  /** Of the pull requests that its issues hold open, those that are open no more. */
  ended?: readonly number[];
}

export function decidePullRequest(
  facts: PullRequestFacts,
  assessments: readonly StateAssessment[],
  { close, issuesOf, activity, mustStayOpen = false, ended }: PullRequestOptions,
): PullRequestDecision {
  const plan = (observation: Observation): IssuePlan | undefined => decideIssue(observation, issuesOf(observation));
  const seen = observe(facts, assessments);
  const holding = seen.map((observation) => ({
    ...observation,
    hold: observation.problem && holdFor(facts.pullRequest, observation.problem.fingerprint, mustStayOpen),
    ended,
  }));
  const [refusal] = holding.flatMap((observation) => {
    const planned = plan(observation);
    return (planned && observation.hold && whyNotHold(planned, observation.hold)) ?? [];
  });

  const forbidden = close === 'never' && !mustStayOpen ? 'There is drift, and "close" is "never".' : undefined;
  const obstacle = whyNotHeld(facts, assessments) ?? forbidden ?? activity ?? (refusal && REFUSALS[refusal]);
  const observations = obstacle ? seen : holding;
  return {
    hold: obstacle ? undefined : mustStayOpen ? 'open' : 'closed',
    needsOwners: obstacle !== undefined && assessments.some(needsOwners),
    reason: obstacle ?? 'Drift that is not fixed yet holds this update back.',
    observations,
    plans: observations.map(plan).filter(hasWork),
  };
}

/** What in the plans keeps it from simply waiting for drift to be fixed. */
export function whyNotHeld(
  { unreadable, tracked }: PullRequestFacts,
  assessments: readonly StateAssessment[],
): string | undefined {
  const having = (wanted: StateAssessment['result']): number =>
    assessments.filter(({ result }) => result === wanted).length;
  if (having('failed')) return `${count(having('failed'), 'plan')} failed.`;
  if (having('missing')) return `There is no plan for ${count(having('missing'), 'state')} that it affects.`;
  if (unreadable.length > 0) return `${count(unreadable.length, 'plan report')} could not be read.`;
  if (having('empty') === assessments.length) return 'The plan is empty.';
  if (!assessments.some(needsOwners))
    return `New drift waits for an apply in ${count(having('waiting'), 'state')}, within "grace".`;
  if (having('outdated')) {
    const states = count(having('outdated'), 'state');
    return `The base branch has changed ${states} since the code that was planned. Rebase this for a fresh plan.`;
  }
  if (having('excluded')) {
    return `It affects ${count(having('excluded'), 'excluded unit')} with no empty plan, which never counts as drift.`;
  }
  if (having('unexplained'))
    return 'With no successful plan of the base, drift cannot be told from what the update causes.';
  if (!having('drifted')) {
    return having('update')
      ? 'The update itself causes changes.'
      : 'ignoreDrift covers its changes, but never merges any.';
  }
  if (having('drifted') < assessments.length) return 'Only some of its states have drifted.';
  return tracked ? undefined : 'Its base is not the branch whose drift gets issues.';
}
