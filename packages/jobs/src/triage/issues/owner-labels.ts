import { unique } from '#core/collections';
import { isAmong, ownLogin } from '#github/accounts';
import { GitHubError } from '#github/errors';
import { editIssue, hasLabel, labellersOf } from '#github/issues';
import { digest, type TrackedIssue } from '../../drift-issues/records.ts';
import { ranked } from '../decide/issue.ts';
import type { Triage } from '../facts/facts.ts';
import { limitReached, type Budget } from './budget.ts';
import type { Tracker } from './tracker.ts';

const LONGEST_LABEL = 50;
// An issue takes 100 labels.
const MOST_OWNERS = 30;

const prefixOf = (label: string): string => `${label.slice(0, 24)}:owner/`;

/** `steadystate:owner/acme/data` for `@acme/data`. A hash tells apart what is too long, or must not be shown. */
export function ownerLabels(owners: readonly string[], label: string): string[] {
  const labels = unique(owners.map((owner) => owner.toLowerCase())).map((owner) => {
    const name = /^@([\w./-]+)$/.exec(owner)?.[1];
    const whole = prefixOf(label) + (name ?? 'email');
    const hash = `.${digest(owner).slice(0, 8)}`;
    return name && whole.length <= LONGEST_LABEL ? whole : whole.slice(0, LONGEST_LABEL - hash.length) + hash;
  });
  return labels.slice(0, MOST_OWNERS);
}

/** An issue's labels with those of its owners, and without those of former owners, unless a person put them on. */
export async function withOwnerLabels(
  issue: TrackedIssue,
  owners: readonly string[],
  { github, options }: Triage,
): Promise<string[]> {
  const wanted = ownerLabels(owners, options.label);
  const former = issue.labels.filter(
    (label) =>
      label.toLowerCase().startsWith(prefixOf(options.label).toLowerCase()) && !hasLabel({ labels: wanted }, label),
  );
  const missing = wanted.filter((label) => !hasLabel(issue, label));
  if (former.length === 0) return [...issue.labels, ...missing];
  const [labellers, own] = [await labellersOf(github, issue.number), [issue.author, await ownLogin(github)]];
  const isOurs = (login = ''): boolean => login.endsWith('[bot]') || isAmong(login, own);
  const stays = (label: string): boolean => !former.includes(label) || !isOurs(labellers.get(label.toLowerCase()));
  return [...issue.labels.filter(stays), ...missing];
}

export const hasOnlyLabels = (issue: TrackedIssue, labels: readonly string[]): boolean =>
  labels.length === issue.labels.length && labels.every((label) => hasLabel(issue, label));

/** Brings the owners' labels of open issues up to date, and returns of how many. What is left can wait. */
export async function relabel(
  ownersOf: (issue: TrackedIssue) => readonly string[] | undefined,
  { tracker, budget }: { tracker: Tracker; budget: Budget },
  triage: Triage,
  spareRequests: number,
): Promise<number> {
  const { github, options, log } = triage;
  const newLabels = async (issue: TrackedIssue | undefined): Promise<string[] | undefined> => {
    const owners = issue && !issue.closed && ownersOf(issue);
    const labels = owners && (await withOwnerLabels(issue, owners, triage));
    return labels && !hasOnlyLabels(issue, labels) ? labels : undefined;
  };
  let done = 0;
  for (const known of tracker.current()) {
    if (github.requestsLeft() <= spareRequests) break;
    try {
      if (!(await newLabels(known))) continue;
      if (!options['dry-run']) {
        await tracker.refresh(known.record);
        const [issue] = ranked(tracker.issuesOf(known.record));
        const labels = await newLabels(issue);
        if (!issue || !labels) continue;
        budget.spend();
        await tracker.remember([await editIssue(github, issue.number, { labels })]);
      }
      done++;
    } catch (error) {
      if (limitReached(error)) break;
      if (!(error instanceof GitHubError)) throw error;
      log.warning(`#${known.number} could not be labelled for its owners. ${error.message}`);
    }
  }
  return done;
}
