import * as v from 'valibot';
import { botOf } from '#bots/bots';
import { unique } from '#core/collections';
import { paragraph, type Block } from '#core/document';
import { shortSha, someOf } from '#core/words';
import { ownLogin } from '#github/accounts';
import { mentionsWithTeams } from '#github/assignees';
import { editPullRequest, reopenersOf } from '#github/issues';
import { findPullRequest, listCommits, queryPullRequest, readPullRequest } from '#github/pull-requests';
import { whyLeaveAlone } from '../pull-request/open.ts';
import {
  assess,
  decidePullRequest,
  manualActivity,
  needsOwners,
  observe,
  passedOver,
  whyNotHeld,
  type PullRequestDecision,
  type StateAssessment,
} from './decide/pull-request.ts';
import type { Observation } from './decide/observations.ts';
import type { PullRequestFacts, Triage } from './facts/facts.ts';
import { limitReached } from './issues/budget.ts';
import { IssueWriter } from './issues/writer.ts';
import { assignAndComment, type Notice } from './pull-request-comment.ts';
import { outcomeOf } from './report.ts';
import type { Outcome } from './spec.ts';
import { adviceFor, findingsOf, nextRunOf, verdictOf } from './text/comment.ts';
import { ownersLine } from './text/issue.ts';

const MOST_OWNERS = 50;

/** What the steps after the issues share. */
interface PullRequestTriage extends Triage {
  facts: PullRequestFacts;
  assessments: StateAssessment[];
  writer: IssueWriter;
}

export function untouched(reason: string): Outcome {
  return outcomeOf({ sentences: [reason], pullRequest: 'untouched' });
}

/** Files the drift that a pull request's plans show, tells the pull request, and only then closes it, if it may. */
export async function triagePullRequest(facts: PullRequestFacts, triage: Triage): Promise<Outcome> {
  const { close, grace, authors, 'dry-run': dryRun } = triage.options;
  const aside = whyLeaveAlone(facts, authors);
  if (aside) return untouched(aside);
  for (const message of facts.unreadable) triage.log.warning(message);
  const others = passedOver(facts);
  if (others.length > 0) {
    triage.log.warning(
      `Passed over ${someOf(others, 3)}: not empty, but not known to read a file that the pull request changes. ` +
        'Name any such file under "watch" in the config.',
    );
  }
  const assessments = assess(facts, close, grace);
  if (assessments.length === 0) return untouched('The pull request affects no state.');
  if (assessments.every(({ report }) => !report))
    return untouched(`There is no plan report for ${shortSha(facts.head)}.`);

  const writer = new IssueWriter(triage, facts.pullRequest.number);
  const run = { ...triage, facts, assessments, writer };
  const decide = await prepareDecision(run);
  // An assignment and a comment, or a comment and the close.
  writer.budget.reserve(2);
  const progress = await writer.carryOut(decide().plans);
  writer.budget.reserve(0);

  const decision = dryRun ? decide() : onceRecorded(decide());
  const details = findingsOf(facts, assessments, writer.tracker.issuesOf);
  const summary = { progress, details, dryRun, unnotified: writer.unnotified };
  try {
    const aborted = dryRun ? undefined : await conclude(run, decision, details);
    if (aborted) return outcomeOf({ ...summary, sentences: [aborted], pullRequest: 'untouched' });
  } catch (error) {
    const stoppedBy = limitReached(error);
    if (!stoppedBy) throw error;
    const sentences = ['The pull request is not dealt with in full. Run this job again.'];
    return outcomeOf({ ...summary, progress: { ...progress, stoppedBy }, sentences, pullRequest: 'left-open' });
  }
  const { hold, reason } = decision;
  const nextRun = nextRunOf(facts, assessments);
  if (hold === 'open')
    return outcomeOf({ ...summary, sentences: ['The pull request is held open.', reason], pullRequest: 'held' });
  if (hold) return outcomeOf({ ...summary, sentences: ['Closed the pull request.', reason], pullRequest: 'closed' });
  if (!decision.needsOwners)
    return outcomeOf({ ...summary, sentences: [reason, ...nextRun], pullRequest: 'untouched' });
  return outcomeOf({
    ...summary,
    sentences: ['The pull request stays open for its owners.', reason, ...nextRun],
    pullRequest: 'left-open',
  });
}

/** Reads only what the decision can depend on. The function decides on the issues as they were last seen. */
async function prepareDecision(run: PullRequestTriage): Promise<() => PullRequestDecision> {
  const { github, options, facts, assessments, writer } = run;
  const { close, authors } = options;
  const observations = observe(facts, assessments);
  if (observations.length > 0) await writer.tracker.readUnfinished(['drift']);
  await writer.tracker.readHistoryFor(observations.filter(({ problem }) => problem));

  const { issuesOf } = writer.tracker;
  if (whyNotHeld(facts, assessments))
    return () => decidePullRequest(facts, assessments, { close, issuesOf, activity: undefined });

  const { pullRequest } = facts;
  const { number } = pullRequest;
  const history = {
    commits: await listCommits(github, number),
    reopeners: await reopenersOf(github, number),
    ownLogin: await ownLogin(github),
  };
  const { body } = await queryPullRequest(github, number, 'body', v.object({ body: v.string() }));
  const known = {
    activity: manualActivity(pullRequest, history, authors),
    mustStayOpen: !botOf(pullRequest).parksClosed(body),
    ended: await endedHolds(run, observations),
  };
  return () => decidePullRequest(facts, assessments, { close, issuesOf, ...known });
}

/** A bot closes an open update when it proposes a newer one. Left on the list, those would fill it. */
async function endedHolds(
  { github, writer }: PullRequestTriage,
  observations: readonly Observation[],
): Promise<number[]> {
  const held = observations.flatMap(writer.tracker.issuesOf).flatMap(({ record }) => record.held);
  const ended: number[] = [];
  for (const number of unique(held.filter(({ open }) => open).map(({ number }) => number))) {
    if ((await findPullRequest(github, number))?.state !== 'open') ended.push(number);
  }
  return ended;
}

/** A pull request that no issue remembers would never be brought back. */
function onceRecorded(decision: PullRequestDecision): PullRequestDecision {
  if (!decision.hold || decision.plans.length === 0) return decision;
  const reason = 'Not all of its drift could be recorded in issues yet. Run this job again.';
  return { ...decision, hold: undefined, needsOwners: true, reason };
}

/** Returns why it stopped, if the pull request has moved on meanwhile. */
async function conclude(
  run: PullRequestTriage,
  decision: PullRequestDecision,
  findings: Block[],
): Promise<string | undefined> {
  const { github, options, facts, writer } = run;
  const { number } = facts.pullRequest;
  const moved = async (): Promise<string | undefined> =>
    whyLeaveAlone({ pullRequest: await readPullRequest(github, number), head: facts.head }, options.authors);
  const confirmHolds = async (): Promise<void> => {
    for (const { hold, ...subject } of decision.observations) if (hold) await writer.confirmHold(subject, hold);
  };

  const beforeComment = await moved();
  if (beforeComment) return beforeComment;
  await assignAndComment(facts.pullRequest, await noticeOf(run, decision, findings), run, writer.budget);
  if (!decision.hold) return undefined;

  await confirmHolds();
  if (decision.hold === 'open') return undefined;
  const beforeClose = await moved();
  if (beforeClose) return beforeClose;
  writer.budget.spend();
  await editPullRequest(github, number, { state: 'closed' });
  await confirmHolds();
  return undefined;
}

async function noticeOf(
  { facts, assessments, writer }: PullRequestTriage,
  decision: PullRequestDecision,
  findings: Block[],
): Promise<Notice> {
  const troubled = decision.needsOwners ? assessments.filter(needsOwners) : [];
  const owners = unique(troubled.flatMap(({ state }) => state.owners)).slice(0, MOST_OWNERS);
  const audience = decision.needsOwners ? await writer.audienceOf(owners) : undefined;
  const blocks = [
    ...verdictOf(decision, botOf(facts.pullRequest)),
    ...(audience ? [...ownersLine(owners, mentionsWithTeams(audience)), ...adviceFor(facts, assessments)] : []),
    ...nextRunOf(facts, assessments).map((sentence) => paragraph(sentence)),
    ...(decision.hold ? facts.hints : []),
    ...findings,
  ];
  return { blocks, audience, onlyCorrects: !decision.hold && !decision.needsOwners };
}
