import { botOf } from '#bots/bots';
import { unique } from '#core/collections';
import type { Block } from '#core/document';
import { toMarkdown } from '#core/markdown';
import { shortSha, someOf } from '#core/words';
import { isAmong, ownLogin } from '#github/accounts';
import { addAssignees } from '#github/assignees';
import { addComment, deleteComment, editComment, listComments } from '#github/comments';
import { editPullRequest, hasOpenedIssue, reopenersOf } from '#github/issues';
import { markerReader, withMarker } from '#github/markers';
import { listCommits, readPullRequest } from '#github/pull-requests';
import { whyLeaveAlone } from '../pull-request/open.ts';
import {
  assess,
  decidePullRequest,
  manualActivity,
  observe,
  passedOver,
  whyOpen,
  type PullRequestDecision,
  type StateAssessment,
} from './decide/pull-request.ts';
import type { PullRequestFacts, Triage } from './facts/facts.ts';
import { COMMENT_MARKER } from './issues/records.ts';
import { IssueWriter, limitReached } from './issues/writer.ts';
import { outcomeOf } from './report.ts';
import type { Outcome } from './spec.ts';
import { adviceFor, findingsOf, verdictOf } from './text/comment.ts';
import { ownersLine, WHOLE_BODY_BYTES } from './text/issue.ts';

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

/** Files the drift that a pull request's plans show, tells the pull request, and only then closes it. */
export async function triagePullRequest(facts: PullRequestFacts, triage: Triage): Promise<Outcome> {
  const { close, authors, 'dry-run': dryRun } = triage.options;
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
  const assessments = assess(facts, close);
  if (assessments.length === 0) return untouched('The pull request affects no state.');
  if (assessments.every(({ report }) => !report))
    return untouched(`There is no plan report for ${shortSha(facts.head)}.`);

  const writer = new IssueWriter(triage);
  const run = { ...triage, facts, assessments, writer };
  const decide = await prepareDecision(run);
  // An assignment and a comment, or a comment and the close.
  writer.budget.reserve(2);
  const progress = await writer.carryOut(decide().plans);
  writer.budget.reserve(0);

  const decision = dryRun ? decide() : onceRecorded(decide());
  const details = findingsOf(facts, assessments, writer.tracker.issuesOf);
  const summary = { progress, details, dryRun };
  try {
    const aborted = dryRun ? undefined : await conclude(run, decision, details);
    if (aborted) return outcomeOf({ ...summary, sentences: [aborted], pullRequest: 'untouched' });
  } catch (error) {
    const stoppedBy = limitReached(error);
    if (!stoppedBy) throw error;
    const sentences = ['The pull request is not dealt with in full. Run this job again.'];
    return outcomeOf({ ...summary, progress: { ...progress, stoppedBy }, sentences, pullRequest: 'left-open' });
  }
  const { reason, needsOwners } = decision;
  if (decision.close)
    return outcomeOf({ ...summary, sentences: ['Closed the pull request.', reason], pullRequest: 'closed' });
  if (!needsOwners) return outcomeOf({ ...summary, sentences: [reason], pullRequest: 'untouched' });
  return outcomeOf({
    ...summary,
    sentences: ['The pull request stays open for its owners.', reason],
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

  const { number } = facts.pullRequest;
  const activity = whyOpen(facts, assessments, close)
    ? undefined
    : manualActivity(
        facts.pullRequest,
        {
          commits: await listCommits(github, number),
          reopeners: await reopenersOf(github, number),
          ownLogin: await ownLogin(github),
        },
        authors,
      );
  return () => decidePullRequest(facts, assessments, { close, activity, issuesOf: writer.tracker.issuesOf });
}

/** A pull request that no issue remembers would never be brought back. */
function onceRecorded(decision: PullRequestDecision): PullRequestDecision {
  if (!decision.close || decision.plans.length === 0) return decision;
  const reason = 'Not all of its drift could be recorded in issues yet. Run this job again.';
  return { ...decision, close: false, needsOwners: true, reason };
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
  await assignAndComment(run, decision, findings);
  if (!decision.close) return undefined;

  await confirmHolds();
  const beforeClose = await moved();
  if (beforeClose) return beforeClose;
  writer.budget.spend();
  await editPullRequest(github, number, { state: 'closed' });
  await confirmHolds();
  return undefined;
}

/** Assigns the owners, each only once, and keeps one comment current. */
async function assignAndComment(
  run: PullRequestTriage,
  decision: PullRequestDecision,
  findings: Block[],
): Promise<void> {
  const { github, options, facts, assessments, writer } = run;
  const { number, assignees: assigned } = facts.pullRequest;
  const ours = markerReader(github, COMMENT_MARKER, (login) => hasOpenedIssue(github, login, options.label));
  const [comment, ...duplicates] = await ours(await listComments(github, number));
  if (!comment && !decision.close && !decision.needsOwners) return;

  const troubled = decision.needsOwners ? assessments.filter(({ result }) => result !== 'empty') : [];
  const owners = unique(troubled.flatMap(({ state }) => state.owners)).slice(0, MOST_OWNERS);
  const audience = decision.needsOwners ? await writer.audienceOf(owners) : undefined;
  const called = comment?.data.assigned ?? [];
  const fresh = audience?.assignees.filter((login) => !isAmong(login, called)) ?? [];
  const missing = fresh.filter((login) => !isAmong(login, assigned));
  if (missing.length > 0) {
    writer.budget.spend();
    await addAssignees(github, number, missing);
  }

  const blocks = [
    ...verdictOf(decision, botOf(facts.pullRequest)),
    ...(audience ? [...ownersLine(owners, audience.mentions), ...adviceFor(facts, assessments)] : []),
    ...(decision.close ? facts.hints : []),
    ...findings,
  ];
  const body = withMarker(COMMENT_MARKER, { assigned: [...called, ...fresh] }, toMarkdown(blocks, WHOLE_BODY_BYTES));
  if (body !== comment?.post.body) {
    writer.budget.spend();
    await (comment ? editComment(github, comment.post.id, body) : addComment(github, number, body));
  }
  for (const { post } of duplicates.filter(({ post }) => post.authorIsBot || post.author === comment?.post.author)) {
    writer.budget.spend();
    await deleteComment(github, post.id);
  }
}
