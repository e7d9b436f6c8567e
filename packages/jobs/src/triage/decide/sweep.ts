import { by } from '#core/collections';
import { shortSha } from '#core/words';
import { isDestructive, type PlanError, type Report } from '#terraform/plan/report';
import { latestReports } from '#terraform/plan/report-files';
import { canonicalId, directoryOf } from '#terraform/states/ids';
import type { OwnedState, SweepFacts } from '../facts/facts.ts';
import { isBefore, subjectKey, type TrackedIssue } from '../../drift-issues/records.ts';
import { errorIn } from '../../drift-issues/plan-error.ts';
import type { IssueLookup } from '../issues/tracker.ts';
import { failureProblem, outageProblem } from './failure-issues.ts';
import { sortFailures, type SortedFailures } from './failures.ts';
import { sweepGrace, type SweepGrace } from './grace.ts';
import { decideIssue, hasWork, type IssuePlan } from './issue.ts';
import { driftIn, type Drift, type Observation, type Problem } from './observations.ts';

/** A state with a report and neither drift nor an error is clean. */
export interface StateResult {
  state: OwnedState;
  report?: Report;
  drift?: Problem & Drift;
  error?: PlanError;
  /** Its drift is new, and `grace` lets it wait for an apply. */
  waits?: boolean;
}

/** What the reports of a sweep say, before any issue is looked at. */
export interface SweepResults extends SortedFailures {
  facts: SweepFacts;
  findings: StateResult[];
  /** The units that their `exclude` block keeps out of plans. They are not among the findings. */
  passedOver: StateResult[];
  /** The states with no report. */
  missing: string[];
  /** When its first and last plans were made. Absent if there is no report at all. */
  span?: { first: string; last: string };
  /** When the swept commit was made, if that can be believed. */
  committedAt?: string;
  newSince?: SweepGrace['newSince'];
}

export function sweepResults(facts: SweepFacts): SweepResults {
  const reports = latestReports(facts.reports, facts.commit);
  const all = facts.states.toSorted(by(({ id }) => id)).map((state): StateResult => {
    const report = reports.get(canonicalId(state.id));
    const error = report && errorIn(report, state);
    return { state, report, error, drift: report && !error ? driftIn(report, state) : undefined };
  });
  // A sweep that is started by hand plans such a unit, and must not open what the next scheduled one would close.
  const passedOver = all.filter(({ report }) => report?.excluded);
  const findings = all.filter(({ report }) => !report?.excluded);
  const failures = findings.flatMap(({ state, report, error }) => (report && error ? [{ state, report, error }] : []));
  const times = all.flatMap(({ report }) => report?.plannedAt ?? []).sort((a, b) => Date.parse(a) - Date.parse(b));
  const [first, last] = [times[0], times.at(-1)];
  // A commit dated by a wrong clock would make every later commit look older.
  const isBelievable = facts.committedAt && last && !isBefore(last, facts.committedAt);
  return {
    facts,
    findings,
    passedOver,
    missing: findings.filter(({ report }) => !report).map(({ state }) => state.id),
    span: first && last ? { first, last } : undefined,
    committedAt: isBelievable ? facts.committedAt : undefined,
    ...sortFailures(failures, findings.length),
  };
}

/** Marks the drift that waits. */
export function withGrace(results: SweepResults, grace: number, dashboard: TrackedIssue | undefined): SweepResults {
  const { findings, facts, span } = results;
  if (!span) return results;
  const drifts = findings.flatMap(({ drift }) => drift ?? []);
  const { waiting, newSince } = sweepGrace(drifts, facts.recent, {
    grace,
    at: span.last,
    earlier: dashboard?.record.newSince,
  });
  return {
    ...results,
    newSince,
    findings: findings.map((each) => ({ ...each, waits: each.drift && waiting.has(each.drift) })),
  };
}

/** Whether the dashboard already shows a later sweep, or one of later code. */
export function isOutdated({ span, committedAt }: SweepResults, dashboard: TrackedIssue | undefined): boolean {
  if (!span || !dashboard) return false;
  const shown = dashboard.record;
  const isOlderCode = committedAt && shown.committedAt && isBefore(committedAt, shown.committedAt);
  return isBefore(span.last, shown.evidence) || Boolean(isOlderCode);
}

/** One observation for each subject that has a problem or an issue. */
export function observeSweep(results: SweepResults, issues: readonly TrackedIssue[]): Observation[] {
  const { findings, passedOver, span, single, outages, facts, missing } = results;
  if (!span) return [];
  const findingOf = new Map([...findings, ...passedOver].map((finding) => [canonicalId(finding.state.id), finding]));
  const timeOf = (id: string): string => findingOf.get(canonicalId(id))?.report?.plannedAt ?? span.first;
  const seen = (key: string, at: string, problem: Problem): Observation => ({ kind: problem.kind, key, at, problem });

  const problems = [
    ...findings.flatMap(({ state, drift, waits }) =>
      drift && !waits ? [seen(state.id, timeOf(state.id), drift)] : [],
    ),
    ...single.map((failure) => seen(failure.state.id, timeOf(failure.state.id), failureProblem(failure, issues))),
    ...[...outages].map(([key, failures]) => seen(key, span.last, outageProblem(key, failures))),
  ];

  // An unreadable file that no missing report accounts for could be the latest word on any state.
  const mayClose = facts.unreadable.length <= missing.length;
  const whyOver = ({ record: { kind, key } }: TrackedIssue): string | undefined => {
    if (kind === 'outage') return missing.length === 0 ? 'These plans no longer fail together.' : undefined;
    if (facts.outdated?.has(canonicalId(key))) return undefined;
    const finding = findingOf.get(canonicalId(key));
    if (finding) return whyCleared(kind === 'drift', finding);
    return isGone(key, facts) ? `The state is gone from ${shortSha(facts.commit)}.` : undefined;
  };
  const troubled = new Set(problems.map(subjectKey));
  const others = issues
    .filter(({ record }) => record.kind !== 'dashboard' && !troubled.has(subjectKey(record)))
    .map((issue): Observation => {
      const { kind, key } = issue.record;
      return {
        kind,
        key,
        at: kind === 'outage' ? span.last : timeOf(key),
        cleared: mayClose ? whyOver(issue) : undefined,
      };
    });
  const hidesValues = ({ key }: Observation): boolean => !findingOf.get(canonicalId(key))?.state.settings.showValues;
  return [...problems, ...others].map((each) => ({ ...each, hidesValues: hidesValues(each) }));
}

function whyCleared(isDriftIssue: boolean, { report, error, waits }: StateResult): string | undefined {
  if (report?.excluded)
    return `At ${shortSha(report.commit)}, the unit's "exclude" block keeps it out of plans, so sweeps pass it over.`;
  if (!report || error) return undefined;
  const plan = `The plan at ${shortSha(report.commit)}`;
  if (!isDriftIssue) return `${plan} succeeded.`;
  if (waits) return undefined;
  return report.changes.length === 0 ? `${plan} is empty.` : `${plan} has only changes that ignoreDrift covers.`;
}

/** For an id that is not among the sweep's states. */
export function isGone(id: string, { doubtful, isExcluded }: SweepFacts): boolean {
  const directory = directoryOf(id);
  return Boolean(isExcluded?.(directory)) || (doubtful !== 'all' && !doubtful.has(directory));
}

/** The work to do, with what can least wait first, since a run may stop at its budget. */
export function decideSweep(observations: readonly Observation[], issuesOf: IssueLookup): IssuePlan[] {
  return observations
    .map((observation) => decideIssue(observation, issuesOf(observation)))
    .filter(hasWork)
    .map((plan) => ({ plan, place: placeOf(plan) }))
    .sort((a, b) => a.place - b.place)
    .map(({ plan }) => plan);
}

function placeOf({ observation: { kind, problem }, move, release }: IssuePlan): number {
  const isNew = move === 'open' || move === 'reopen';
  const drift = isNew && problem?.kind === 'drift' ? problem : undefined;
  const inOrder = [
    kind === 'outage',
    release.length > 0,
    drift?.changes.some(isDestructive) === true || drift?.finding === 'deleted',
    move === 'close',
    drift?.cause === 'manual',
    isNew,
    true,
  ];
  return inOrder.indexOf(true);
}
