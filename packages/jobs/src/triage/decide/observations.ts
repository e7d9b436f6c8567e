import type { Block } from '#core/document';
import { findingOf, type Finding } from '#terraform/plan/findings';
import { withoutIgnoredDrift } from '#terraform/plan/ignore-drift';
import {
  fingerprintOf,
  causeSchema,
  type PlanError,
  type PlannedChange,
  type PlanResult,
  type Report,
} from '#terraform/plan/report';
import type { OwnedState } from '../facts/facts.ts';
import { digest, type HeldUpdate, type IssueRecord, type IssueSubject } from '../../drift-issues/records.ts';
import { disclosed, leadsIn } from './findings.ts';

export interface Failure {
  state: OwnedState;
  report: Report;
  error: PlanError;
}

export interface Drift {
  kind: 'drift';
  state: OwnedState;
  report: Report;
  commit: string;
  changes: PlannedChange[];
  emptyState?: true;
  /** The plan has more, which `ignoreDrift` leaves out. */
  hasIgnored: boolean;
}

/** The issue is rewritten when the fingerprint, the cause, the advice or the values change, and not otherwise. */
export type Problem = Pick<IssueRecord, 'fingerprint' | 'cause' | 'finding' | 'advice' | 'values' | 'owners'> & {
  /** An issue of release 1.0.0, which has no hash of its advice, would say this wrongly. */
  correctsRelease?: boolean;
} & (
    | Drift
    | ({ kind: 'failure' } & Failure)
    | { kind: 'outage'; failures: [Failure, ...Failure[]] }
    | { kind: 'dashboard'; blocks: Block[]; committedAt?: string; newSince?: IssueRecord['newSince'] }
  );

/** What a run has learnt about one subject. With neither `problem` nor `cleared`, it has learnt nothing. */
export interface Observation extends IssueSubject {
  /** When the plan was made. */
  at: string;
  problem?: Problem;
  /** Why the trouble is over. */
  cleared?: string;
  /** A pull request to record, if the issue is open for this very problem. */
  hold?: HeldUpdate;
  /** Pull requests that were held open and are open no more, as when a newer version has taken their place. */
  ended?: readonly number[];
  /** The state's rules do not allow values. Any that its issue shows must go, whatever the plan says. */
  hidesValues?: boolean;
}

/** Undefined when the plan, the report's own or its base's, has no changes that `ignoreDrift` leaves. */
export function driftIn(report: Report, state: OwnedState, plan: PlanResult = report): (Problem & Drift) | undefined {
  const changes = disclosed(withoutIgnoredDrift(plan.changes, state.settings.ignoreDrift), state.settings);
  if (changes.length === 0) return undefined;
  const { commit, emptyState } = plan;
  const hasIgnored = fingerprintOf(changes) !== fingerprintOf(plan.changes);
  const drift: Drift = { kind: 'drift', state, report, commit, changes, emptyState, hasIgnored };
  const causes = new Set(changes.map(({ cause = 'unapplied' }) => cause));
  return {
    ...drift,
    ...wordingOf(drift),
    fingerprint: fingerprintOf(changes),
    cause: causeSchema.options.find((cause) => causes.has(cause)),
    owners: state.owners,
  };
}

const NEW_FINDINGS: Finding[] = ['deleted', 'empty-state', 'harmless'];

function wordingOf(drift: Drift): Pick<Problem, 'finding' | 'advice' | 'values' | 'correctsRelease'> {
  const { changes, state } = drift;
  const { remedy, showValues = false } = state.settings;
  const hashOf = (items: unknown[]): string => digest(...items.map((item) => JSON.stringify(item)).sort());
  const findings = changes.map((change) => [
    change.address,
    findingOf(change, drift),
    change.follows ?? change.partlyUnapplied,
  ]);
  const values = changes.flatMap(({ address, values = [] }) => values.map((value) => [address, value]));
  const isNew = (change: PlannedChange): boolean =>
    !!(change.follows ?? change.partlyUnapplied) || NEW_FINDINGS.includes(findingOf(change, drift));
  return {
    finding: leadsIn(drift)[0]?.finding,
    advice: hashOf([...findings, { remedy, showValues }]),
    values: values.length > 0 ? hashOf(values) : undefined,
    correctsRelease: remedy !== undefined || changes.some(isNew),
  };
}
