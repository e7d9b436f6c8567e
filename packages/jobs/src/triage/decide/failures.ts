import { groupBy } from '#core/collections';
import { isVague, partsOf } from '#terraform/run/error-summary';
import { digest } from '../../drift-issues/records.ts';
import type { Failure } from './observations.ts';

const MANY_ALIKE = 5;
const MANY_UNKNOWN = 10;
const MANY_UNLIKE = 25;
const MOST_OUTAGES = 5;

/** The key of the outage whose failures have no words in common. */
export const VARIOUS = 'various';

export type Outage = [Failure, ...Failure[]];

export interface SortedFailures {
  /** Those that get an issue of their own. */
  single: Failure[];
  /** Those that share one, by what they have in common. */
  outages: Map<string, Outage>;
}

/** Equal for errors that differ only in names, paths, numbers and request ids. Issues store it, so it must not change. */
export function signatureOf({ state, error }: Failure): string {
  const words = partsOf(error.summary)
    .words.replace(/"[^"]*"/g, ' ')
    .split(/[\s:,]+/);
  return digest(error.phase, ...words.filter((word) => word && word !== state.path && !/[\d/]/.test(word)));
}

/** `isKnownOutage` speaks for failures that have the same words, and that may have nothing else in common. */
export function sortFailures(
  failures: readonly Failure[],
  stateCount: number,
  isKnownOutage: (group: Outage) => boolean = () => false,
): SortedFailures {
  const groups = [...groupBy(failures, signatureOf).values()];
  const alike = new Set(groups.flatMap((group) => (isKnownOutage(group) ? group : alikeAmong(group, stateCount))));
  const large = [
    ...groupBy(
      failures.filter((failure) => alike.has(failure)),
      signatureOf,
    ),
  ];
  const single = failures.filter((failure) => !alike.has(failure));

  // One cause can also give each state, or each account, words of its own. Those share one issue too.
  const areTooMany = single.length > Math.max(MANY_UNLIKE, stateCount / 10);
  const [own, shared] = large.length > MOST_OUTAGES ? [[], large] : [large, []];
  const outages = new Map(own);
  const [first, ...rest] = [...shared.flatMap(([, group]) => group), ...(areTooMany ? single : [])];
  if (first) outages.set(VARIOUS, [first, ...rest]);
  return { single: areTooMany ? [] : single, outages };
}

/** Of failures in the same words, those that likely have one cause. */
function alikeAmong(group: Outage, stateCount: number): Failure[] {
  const areMany = ({ length }: Failure[]): boolean => length >= MANY_ALIKE || (length > 2 && length === stateCount);
  if (!isVague(partsOf(group[0].error.summary))) return areMany(group) ? group : [];
  // So many do not break apart from each other, whatever tells their errors apart.
  if (group.length > MANY_UNLIKE || group.length >= Math.max(MANY_UNKNOWN, stateCount / 2)) return group;

  const nameOf = ({ error }: Failure): string => partsOf(error.summary).name ?? '';
  const placeOf = ({ error: { file, line } }: Failure): string => (file ? `${file}:${line}` : '');
  const sharing = (evidence: (failure: Failure) => string): Failure[] =>
    [...groupBy(group, evidence)].flatMap(([shared, some]) => (shared && areMany(some) ? some : []));
  // Nothing shows that these are alike, or that they are not. Only their number speaks.
  const unknown = group.filter((failure) => !nameOf(failure));
  const areMost = unknown.length > MANY_ALIKE && unknown.length >= 0.75 * stateCount;
  const isLargePart = unknown.length >= Math.max(MANY_UNKNOWN, stateCount / 10);
  return [...sharing(nameOf), ...sharing(placeOf), ...(areMost || isLargePart ? unknown : [])];
}
