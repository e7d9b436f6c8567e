import { unique } from '#core/collections';
import {
  isBefore,
  isSameUpdate,
  MAX_HELD,
  MAX_RELEASED,
  type HeldUpdate,
  type IssueRecord,
  type TrackedIssue,
} from '../../drift-issues/records.ts';
import type { Observation, Problem } from './observations.ts';

export type IssueAction = 'open' | 'reopen' | 'update' | 'close' | 'keep';

/** What one subject's issue should become. The effects follow in the order of the last three fields. */
export interface IssuePlan {
  observation: Observation;
  /** Absent until it is opened. */
  issue?: TrackedIssue;
  move: IssueAction;
  /** Pull requests to bring back. */
  release: HeldUpdate[];
  record: IssueRecord;
  /** Other issues of the same subject, which overlapping runs made. What they held is in `record`. */
  duplicates: TrackedIssue[];
}

/** Of one subject's issues, the one that counts comes first: the oldest open one, or else the last to be closed. */
export function ranked(issues: readonly TrackedIssue[]): TrackedIssue[] {
  const closedAt = ({ closed }: TrackedIssue): number => (closed ? Date.parse(closed.at) : Number.MAX_SAFE_INTEGER);
  return issues
    .filter(({ record }) => record.status !== 'duplicate')
    .sort((a, b) => closedAt(b) - closedAt(a) || a.number - b.number);
}

/** Undefined when there is no issue and no call for one. */
export function decideIssue(observation: Observation, issues: readonly TrackedIssue[]): IssuePlan | undefined {
  const [issue, ...others] = ranked(issues);
  if (!issue) {
    if (!observation.problem) return undefined;
    const record = recordOf(observation, observation.problem);
    return withHold({ observation, move: 'open', release: [], record, duplicates: [] });
  }

  const duplicates = others.filter(({ closed, record }) => !closed || record.status === 'active' || record.held.length);
  const all = duplicates.map(({ record }) => record).reduce(absorb, issue.record);
  const held = all.held.filter(({ number }) => !observation.ended?.includes(number));
  const merged = { ...all, held, ...(observation.hidesValues && { values: undefined }) };
  const move = moveFor(observation, issue);
  // A new run of an open pull request would only find the drift that reopens the issue.
  const release = move === 'close' || issue.closed ? merged.held.filter(({ open }) => !open || move !== 'reopen') : [];
  const record = afterMove(afterRelease(merged, release), move, observation);
  return withHold({ observation, issue, move, release, record, duplicates });
}

function moveFor({ at, problem, cleared }: Observation, { record, closed }: TrackedIssue): IssueAction {
  if (isBefore(at, record.evidence)) return 'keep';
  const isActive = record.status === 'active';
  const isNews = isBefore(record.evidence, at);
  // An issue that a person reopened stays open until there is a newer plan.
  if (!problem) return cleared && (isActive || (!closed && isNews)) ? 'close' : 'keep';

  const isSame = isActive && problem.fingerprint === record.fingerprint;
  if (!closed) return isSame && saysTheSame(record, problem) ? 'keep' : 'update';
  if (!isActive) return 'reopen';
  if (closed.dismissed) return isSame ? 'keep' : 'reopen';
  // A person says that it is fixed. Only a plan made since can say otherwise.
  return isBefore(at, closed.at) || (isSame && !isNews) ? 'keep' : 'reopen';
}

function saysTheSame(record: IssueRecord, { cause, advice, values, correctsRelease }: Problem): boolean {
  const hasSameAdvice = record.advice === undefined ? !correctsRelease : record.advice === advice;
  return hasSameAdvice && record.cause === cause && record.values === values;
}

function recordOf({ kind, key, at }: Observation, problem: Problem): IssueRecord {
  const { fingerprint, cause, finding, advice, values, owners } = problem;
  const { committedAt, newSince } = problem.kind === 'dashboard' ? problem : {};
  const described = { fingerprint, cause, finding, advice, values, newSince };
  const history = { since: at, held: [], released: [] };
  return { kind, key, status: 'active', ...described, evidence: at, committedAt, owners, ...history };
}

function afterMove(record: IssueRecord, move: IssueAction, observation: Observation): IssueRecord {
  const { at, problem, cleared } = observation;
  if (move === 'keep') return record;
  if (!problem) return { ...record, status: 'resolved', evidence: at, ending: cleared };
  const { held, released, since, status } = record;
  return { ...recordOf(observation, problem), held, released, since: status === 'active' ? since : at };
}

function afterRelease(record: IssueRecord, release: HeldUpdate[]): IssueRecord {
  if (release.length === 0) return record;
  const released = unique([...record.released, ...release.map(({ update }) => update)]).slice(-MAX_RELEASED);
  return { ...record, held: record.held.filter((hold) => !release.includes(hold)), released };
}

function absorb(record: IssueRecord, other: IssueRecord): IssueRecord {
  const released = unique([...record.released, ...other.released]).slice(-MAX_RELEASED);
  return { ...other.held.reduce(holding, record), released };
}

export function holding(record: IssueRecord, hold: HeldUpdate): IssueRecord {
  const held = [...record.held.filter(({ number }) => number !== hold.number), hold];
  return { ...record, held: held.sort((a, b) => a.number - b.number) };
}

function withHold(plan: IssuePlan): IssuePlan {
  const { hold } = plan.observation;
  return hold && !whyNotHold(plan, hold) ? { ...plan, record: holding(plan.record, hold) } : plan;
}

export type HoldRefusal = 'accepted' | 'outdated' | 'returned' | 'recreated' | 'full';

/** Why the issue, as planned, must not hold a pull request back. */
export function whyNotHold({ observation, issue, move, record }: IssuePlan, hold: HeldUpdate): HoldRefusal | undefined {
  const isSame = record.status === 'active' && record.fingerprint === observation.problem?.fingerprint;
  if (record.released.includes(hold.update)) return 'returned';
  if (issue?.closed && move === 'keep') return isSame && issue.closed.dismissed ? 'accepted' : 'outdated';
  if (!isSame) return 'outdated';
  const others = record.held.filter(({ number }) => number !== hold.number);
  if (!hold.open && others.some((other) => isSameUpdate(other, hold))) return 'recreated';
  // An issue of an earlier release may hold one update many times.
  return unique(others.map(({ update }) => update)).length >= MAX_HELD ? 'full' : undefined;
}

export function changesIssue({ issue, move, record }: IssuePlan): boolean {
  return move !== 'keep' || JSON.stringify(record) !== JSON.stringify(issue?.record);
}

export function hasWork(plan: IssuePlan | undefined): plan is IssuePlan {
  return plan !== undefined && (changesIssue(plan) || plan.duplicates.length > 0);
}
