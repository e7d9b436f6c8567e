import { bullets, code, issueLink, joined, section, table, type Block } from '#core/document';
import { count } from '#core/words';
import type { IssueAction, IssuePlan } from './decide/issue.ts';
import { notNotified } from './issues/teams.ts';
import type { Progress } from './issues/writer.ts';
import type { Outcome } from './spec.ts';

const NO_PROGRESS: Progress = { done: [], deferred: [], refusals: [] };

export interface TriageSummary {
  progress?: Progress;
  /** What leads the headline. */
  sentences: string[];
  failed?: boolean;
  details?: Block[];
  pullRequest?: 'closed' | 'held' | 'left-open' | 'untouched';
  dryRun?: boolean;
  unnotified?: ReadonlySet<string>;
  /** Of how many older issues their teams were told. */
  toldLate?: number;
  /** How many issues had only their owners' labels changed. */
  relabelled?: number;
}

const VERBS: Record<IssueAction, string> = {
  open: 'open',
  reopen: 'reopen',
  update: 'edit',
  close: 'close',
  keep: 'edit',
};
const SUBJECTS = { drift: 'drift', failure: 'failed plan', outage: 'many failed plans', dashboard: 'dashboard' };

export function outcomeOf(summary: TriageSummary): Outcome {
  const { progress = NO_PROGRESS, sentences, details = [], pullRequest = '', dryRun } = summary;
  const { done, deferred, refusals, stoppedBy } = progress;
  const issues = (plans: IssuePlan[]): IssuePlan[] => plans.filter(({ record }) => record.kind !== 'dashboard');
  const having = (...moves: IssueAction[]): number => issues(done).filter(({ move }) => moves.includes(move)).length;
  const counts = {
    opened: having('open', 'reopen'),
    updated: having('update', 'keep'),
    closed: having('close') + issues(done).flatMap(({ duplicates }) => duplicates).length,
    deferred: issues(deferred).length,
  };
  const limit = stoppedBy === 'max-writes' ? '"max-writes"' : "GitHub's rate limit";
  const headline = [
    ...(dryRun ? ['Dry run: nothing was written.'] : []),
    ...sentences,
    ...(issues(done).length > 0
      ? [`Issues: ${counts.opened} opened, ${counts.updated} edited, ${counts.closed} closed.`]
      : []),
    ...(summary.toldLate ? [`Told the teams of ${count(summary.toldLate, 'older issue')}.`] : []),
    ...(summary.relabelled ? [`Labelled ${count(summary.relabelled, 'older issue')} for the owners.`] : []),
    ...(stoppedBy ? [`Stopped at ${limit}, with ${count(deferred.length, 'issue')} deferred to the next run.`] : []),
    ...(refusals.length > 0 ? [`GitHub refused ${count(refusals.length, 'issue')}.`] : []),
    ...(summary.unnotified?.size ? [notNotified(summary.unnotified)] : []),
  ].join(' ');
  return {
    status: summary.failed || refusals.length > 0 ? 'failed' : 'ok',
    headline,
    details: [...details, bullets(refusals.map(code)), planTable(done), ...section('Deferred', planTable(deferred))],
    outputs: { ...counts, 'pull-request': pullRequest, reason: headline },
  };
}

function planTable(plans: readonly IssuePlan[]): Block {
  const rows = plans.map(({ record: { kind, key, cause, finding = cause }, issue, move, release, duplicates }) => [
    VERBS[move] + (duplicates.length > 0 ? `, merge ${count(duplicates.length, 'duplicate')}` : ''),
    issue ? issueLink(issue.number) : '',
    kind === 'outage' ? '' : code(key),
    SUBJECTS[kind] + (finding ? ` (${finding})` : ''),
    joined(release.map(({ number }) => issueLink(number))),
  ]);
  return table(['Action', 'Issue', 'State', 'About', 'Brings back'], rows);
}
