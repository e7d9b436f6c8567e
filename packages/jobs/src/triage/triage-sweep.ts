import { unique } from '#core/collections';
import { bullets, code, section } from '#core/document';
import { count, figure, shortSha, someOf } from '#core/words';
import { canonicalId } from '#terraform/states/ids';
import { passedOverList } from '../planning/report.ts';
import { sortByIssues } from './decide/failure-issues.ts';
import { ranked } from './decide/issue.ts';
import { factsOf, isAbout, observationsOf } from './decide/some-states.ts';
import {
  decideSweep,
  isGone,
  isOutdated,
  observeSweep,
  sweepResults,
  withGrace,
  type SweepResults,
} from './decide/sweep.ts';
import type { SweepFacts, Triage } from './facts/facts.ts';
import { DASHBOARD, isOfState, type TrackedIssue } from '../drift-issues/records.ts';
import { relabel } from './issues/owner-labels.ts';
import { IssueWriter, type Progress } from './issues/writer.ts';
import { outcomeOf, type TriageSummary } from './report.ts';
import type { Outcome } from './spec.ts';
import { observeDashboard } from './text/dashboard.ts';

// Every workflow in the repository shares the hourly limit of the workflow's token.
const SPARE_REQUESTS = 100;
// Well under GitHub's limit on new issues, which other runs draw on too.
const FEW_ISSUES = 10;

/** Brings the issues and the dashboard in line with the reports of one sweep. */
export async function triageSweep(facts: SweepFacts, triage: Triage): Promise<Outcome> {
  const only = triage.options.states;
  const reported = sweepResults(only ? factsOf(only, facts) : facts);
  if (!reported.span) {
    const sentence = `There is no plan report for ${shortSha(facts.commit)}, so nothing was changed. Check "reports" and the plan jobs.`;
    return outcomeOf({ ...summaryOf(reported, []), sentences: [sentence], failed: true });
  }

  const writer = new IssueWriter(triage);
  const { tracker, budget } = writer;
  await tracker.readUnfinished(['drift', 'failure', 'dashboard']);
  await tracker.readHistoryFor([DASHBOARD]);
  const [shown] = ranked(tracker.issuesOf(DASHBOARD));
  const sorted = { ...reported, ...sortByIssues(reported, reported.findings.length, tracker.current()) };
  const results = withGrace(sorted, triage.options.grace, shown);
  if (isOutdated(results, shown)) {
    const sentence =
      'The dashboard shows a later sweep or a later commit, so nothing was changed. Sweep the newest commit.';
    triage.log.warning(sentence);
    return outcomeOf({ ...summaryOf(results, []), sentences: [sentence] });
  }

  const seen = observeSweep(results, tracker.current());
  const observations = only ? observationsOf(only, seen, tracker.current()) : seen;
  await tracker.readHistoryFor(observations.filter(({ problem }) => problem));
  const { last } = reported.span;
  const writeDashboard = (): Promise<Progress> =>
    writer.carryOut(decideSweep(only ? [] : [observeDashboard(results, last, tracker.issuesOf)], tracker.issuesOf));
  const plans = decideSweep(observations, tracker.issuesOf);
  const opening = plans.slice(0, triage.options['max-writes']).filter(({ move }) => move === 'open');
  // So many may use up what GitHub allows, and the dashboard must not be what is refused.
  if (opening.length > FEW_ISSUES) await writeDashboard();
  budget.reserve(1);
  const issues = await writer.carryOut(plans, SPARE_REQUESTS);
  const toldLate = only ? 0 : await writer.notifyTeams(SPARE_REQUESTS);
  const relabelled = only ? 0 : await relabel(ownersNow(facts), writer, triage, SPARE_REQUESTS);

  // Last, since it links to the issues.
  budget.reserve(0);
  const dashboard = await writeDashboard();
  const progress: Progress = {
    done: [...issues.done, ...dashboard.done],
    deferred: [...issues.deferred, ...dashboard.deferred],
    refusals: [...issues.refusals, ...dashboard.refusals],
    stoppedBy: issues.stoppedBy ?? dashboard.stoppedBy,
  };
  return outcomeOf({
    ...summaryOf(
      results,
      tracker.current().filter(({ record }) => !only || isAbout(only, record)),
    ),
    progress,
    unnotified: writer.unnotified,
    toldLate,
    relabelled,
    dryRun: triage.options['dry-run'],
  });
}

/** Undefined for the issue of a state that the sweep does not know. */
function ownersNow({ states }: SweepFacts): (issue: TrackedIssue) => string[] | undefined {
  const owners = new Map(states.map((state) => [canonicalId(state.id), state.owners]));
  return ({ record }) => (isOfState(record) ? owners.get(canonicalId(record.key)) : record.owners);
}

function summaryOf(results: SweepResults, issues: TrackedIssue[]): TriageSummary {
  const { facts, findings, passedOver, missing, outages, single } = results;
  const ids = new Set(facts.states.map(({ id }) => canonicalId(id)));
  const open = issues
    .filter(({ closed, record }) => !closed && (record.kind === 'drift' || record.kind === 'failure'))
    .map(({ record }) => record.key);
  const waiting = new Set(open.map(canonicalId).filter((id) => facts.outdated?.has(id))).size;
  const lost = open.filter((id) => !ids.has(canonicalId(id)) && !isGone(id, facts));
  const unknown = unique([...missing, ...lost]);
  const failing = [...outages.values()].flat().length;
  const drifted = findings.filter(({ drift, waits }) => drift && !waits).length;
  const inGrace = findings.filter(({ waits }) => waits).map(({ state }) => state.id);
  const elsewhere = facts.reports.filter(({ commit }) => commit !== facts.commit).length;

  const faults = [
    unknown.length > 0 &&
      `No report for ${count(unknown.length, 'state')}, whose drift is unknown: ${someOf(unknown, 3)}.`,
    facts.unreadable.length > 0 && `${count(facts.unreadable.length, 'report')} could not be read.`,
    failing > 0 && `${count(failing, 'plan')} failed together. Check the credentials and what else they share.`,
  ].filter((fault) => fault !== false);
  const notes = [
    inGrace.length > 0 &&
      `New drift waits for an apply in ${count(inGrace.length, 'state')}, within "grace": ${someOf(inGrace, 3)}.`,
    single.length > 0 && `${count(single.length, 'plan')} failed.`,
    waiting > 0 &&
      `The branch has changed ${count(waiting, 'state')} with an open issue since. Only a newer sweep can close those.`,
    elsewhere > 0 && `Passed over ${count(elsewhere, 'report')} not made for ${shortSha(facts.commit)}.`,
  ].filter((note) => note !== false);
  return {
    sentences: [`${figure(drifted)} of ${count(findings.length, 'state')} drifted.`, ...faults, ...notes],
    failed: faults.length > 0,
    details: [
      ...section('Unknown', bullets(unknown.map(code))),
      ...section('Unreadable', bullets(facts.unreadable.map(code))),
      ...passedOverList(passedOver.map(({ state }) => state.id)),
    ],
  };
}
