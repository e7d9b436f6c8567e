/** A sweep of only some states. It knows nothing of the others, nor of what they have in common. */
import { canonicalId } from '#terraform/states/ids';
import { isOfState, type IssueSubject, type TrackedIssue } from '../../drift-issues/records.ts';
import type { SweepFacts } from '../facts/facts.ts';
import { signatureOf } from './failures.ts';
import type { Observation } from './observations.ts';

const isNamed = (id: string, only: readonly string[]): boolean => only.map(canonicalId).includes(canonicalId(id));

export function factsOf(only: readonly string[], facts: SweepFacts): SweepFacts {
  return {
    ...facts,
    states: facts.states.filter(({ id }) => isNamed(id, only)),
    reports: facts.reports.filter(({ state }) => isNamed(state, only)),
  };
}

export function isAbout(only: readonly string[], subject: IssueSubject): boolean {
  return isOfState(subject) && isNamed(subject.key, only);
}

/** A failure that an outage's issue already tells of gets none of its own. */
export function observationsOf(
  only: readonly string[],
  observations: readonly Observation[],
  issues: readonly TrackedIssue[],
): Observation[] {
  const outages = issues.filter(({ record, closed }) => record.kind === 'outage' && !closed);
  const isTold = ({ problem }: Observation): boolean =>
    problem?.kind === 'failure' && outages.some(({ record }) => record.key === signatureOf(problem));
  return observations.filter((observation) => isAbout(only, observation) && !isTold(observation));
}
