import { by, unique } from '#core/collections';
import { partsOf } from '#terraform/run/error-summary';
import { digest, subjectKey, type TrackedIssue } from '../../drift-issues/records.ts';
import { signatureOf, sortFailures, VARIOUS, type Outage, type SortedFailures } from './failures.ts';
import type { Failure, Problem } from './observations.ts';

const FEW_OWNERS = 3;

/** A new name or file rewrites the issue. One of release 1.0.0 has no name, and stays while its words are true. */
export function failureProblem(failure: Failure, issues: readonly TrackedIssue[]): Problem {
  const { state, error } = failure;
  const [signature, subject] = [signatureOf(failure), subjectKey({ kind: 'failure', key: state.id })];
  const isOfRelease = issues.some(
    ({ record }) => record.fingerprint === signature && record.status === 'active' && subjectKey(record) === subject,
  );
  const fingerprint = isOfRelease ? signature : digest(signature, partsOf(error.summary).name ?? '', error.file ?? '');
  return { kind: 'failure', ...failure, fingerprint, owners: state.owners };
}

export function outageProblem(key: string, failures: Outage): Problem {
  return { kind: 'outage', failures, fingerprint: fingerprintOf(key, failures), owners: fewOwnersOf(failures) };
}

/** Those who own all of it, together or each alone. More would be a mass notification, so then there are none. */
function fewOwnersOf(failures: Outage): string[] {
  const lists = failures.map(({ state }) => state.owners);
  const all = unique(lists.flat());
  if (all.length <= FEW_OWNERS && lists.every(({ length }) => length > 0)) return all;
  return lists[0]?.filter((owner) => lists.every((owners) => owners.includes(owner))) ?? [];
}

const statesDigest = (failures: Outage): string => digest(failures.map(({ state }) => state.id).join('\n'));

/** An issue that is keyed by other words is rewritten when the words change. */
function fingerprintOf(key: string, failures: Outage): string {
  const signature = signatureOf(failures[0]);
  return key === signature || key === VARIOUS ? statesDigest(failures) : digest(statesDigest(failures), signature);
}

/** Sorts failures so that the same states keep the issue that they share, though a new release words or judges them anew. */
export function sortByIssues(
  { single, outages }: SortedFailures,
  stateCount: number,
  issues: readonly TrackedIssue[],
): SortedFailures {
  const active = issues
    .map(({ record }) => record)
    .filter(({ kind, key, status }) => kind === 'outage' && status === 'active' && key !== VARIOUS);
  const keysOf = (group: Outage): string[] =>
    active
      .filter(({ key, fingerprint }) => [statesDigest(group), fingerprintOf(key, group)].includes(fingerprint))
      .map(({ key }) => key);
  // A report of release 1.0.0 has only the words, and so nothing new to split them by.
  const isKnown = (group: Outage): boolean =>
    group.every(({ error }) => partsOf(error.summary).words === error.summary) &&
    keysOf(group).includes(signatureOf(group[0]));

  const failures = [...single, ...[...outages.values()].flat()].sort(by(({ state }) => state.id));
  const sorted = sortFailures(failures, stateCount, isKnown);
  const keyed = [...sorted.outages].map(([key, group]): [string, Outage] => {
    const hasIssue = key === VARIOUS || active.some((record) => record.key === key);
    return [hasIssue ? key : (keysOf(group).find((earlier) => !sorted.outages.has(earlier)) ?? key), group];
  });
  return { single: sorted.single, outages: new Map(keyed) };
}
