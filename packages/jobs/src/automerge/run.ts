import { selfHostedBotOf } from '#bots/bots';
import { unique } from '#core/collections';
import { readConfig } from '#core/config';
import { messageOf, UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { isAmong } from '#github/accounts';
import type { MergeGroup } from '#github/event';
import { autoMergingAt } from '#github/merging';
import { readReports, type ReportFolder } from '#terraform/plan/report-files';
import { affectedStates } from '#terraform/states/discover';
import { reportsFolder } from '../planning/reports-folder.ts';
import { eventOf, resolvePullRequest } from '../pull-request/context.ts';
import { checkFix, isFix } from '../pull-request/fixes.ts';
import { connectToGitHub, openPullRequest, supersededBecause, type PullRequestRun } from '../pull-request/open.ts';
import { withRestrictions } from '../pull-request/restrictions.ts';
import { isLanding, LANDS_ITSELF } from '../pull-request/rollouts.ts';
import { supersededHead } from '../pull-request/superseded.ts';
import type { Facts } from '../gate/decide.ts';
import { HEAD_MOVED } from '../gate/effects/merge.ts';
import { gateStatus, type GateStatus } from '../gate/effects/status.ts';
import { gatherFacts } from '../gate/facts/gather.ts';
import { concernsNoState, runGate } from './gate.ts';
import { checkQueueEntry } from '../gate/queue.ts';
import { detailsOf } from './report.ts';
import type { Inputs, Outcome } from './spec.ts';

const AUTO_MERGE_IS_ON =
  'Auto-merge is on, and a dry run leaves it on: GitHub may merge this pull request as soon as this check passes. ' +
  'Turn it off, or run this check without "dry-run".';

/** `gather` is replaced only where histories are simulated without git. */
export async function run(inputs: Inputs, context: JobContext, gather = gatherFacts): Promise<Outcome> {
  const { mergeGroup } = eventOf(context);
  if (mergeGroup) return runInQueue(mergeGroup, inputs, context);

  const location = reportsFolder(inputs.reports, context);
  const folder = location === undefined ? { reports: [], unreadable: [] } : readReports(location);
  const target = await openPullRequest(inputs, context).catch(async (error: unknown) => {
    await withdrawStatuses(folder, messageOf(error), inputs, context);
    throw error;
  });
  if (!target) {
    throw new UserError('There is no pull request to judge. Run on a pull request event, or give "pull-request".');
  }
  const { pullRequest, head } = target;
  if (pullRequest.state === 'merged') return outcome('skipped', 'The pull request is merged.');
  const status = gateStatus({ ...target, fromFork: pullRequest.fromFork }, inputs, context);
  if (isLanding(pullRequest)) return skipAndPass(target, LANDS_ITSELF, status, inputs);
  if (!isAmong(pullRequest.author, inputs.authors)) return skipOtherAuthor(target, status, inputs, context);
  if (isFix(pullRequest)) {
    const { passes, reason } = await checkFix(target.github, pullRequest.number);
    return passes ? skipAndPass(target, reason, status, inputs) : skipAndFail(reason, status);
  }
  if (pullRequest.state === 'closed') return skipAndFail('The pull request is closed.', status);
  const moved = supersededBecause(target) ?? (supersededHead(context, head) ? HEAD_MOVED.reason : undefined);
  if (moved) return skipAndFail(moved, status);

  const factsAt = (tip: string): Promise<Facts> => gather(target, tip, folder, inputs, context);
  const { result, reason, facts, refusals } = await runGate(target, { folder, factsAt }, status, inputs, context);
  if (result === 'skipped') return skipAndFail(reason, status);
  const [refusal] = refusals;
  const failsStep = refusal !== undefined && refusal.kind !== 'review';
  const isKept = inputs['keep-auto-merge'] && concernsNoState({ facts, refusals });
  const isExposed = inputs['dry-run'] && !failsStep && !isKept && pullRequest.autoMergeEnabled;
  if (isExposed) context.log.warning(AUTO_MERGE_IS_ON);
  const told = refusal && lacksPlan(facts) ? withRestrictions(withRerun(reason, context), context.env) : reason;
  return {
    ...outcome(result, isExposed ? `${told} ${AUTO_MERGE_IS_ON}` : told),
    status: refusal?.kind === 'unknown' ? 'failed' : result === 'refused' ? 'findings' : 'ok',
    failsStep,
    details: detailsOf(facts, refusals),
  };
}

/** A plan that failed, or a job that never got to it, is what a missing secret looks like from here. */
function lacksPlan({ reports, merge, rolledOut }: Facts): boolean {
  if (rolledOut || merge?.states.some(({ deleted }) => deleted)) return false;
  const isUnplanned = merge?.states.some(({ report, changedSinceCheckout }) => !report && !changedSinceCheckout);
  return isUnplanned === true || reports.some(({ verdict }) => verdict === 'error');
}

/** A job whose plans fail still passes, so "Re-run failed jobs" would only judge the same reports again. */
function withRerun(reason: string, { host }: JobContext): string {
  return host === 'action' ? `${reason} If another job plans, use "Re-run all jobs".` : reason;
}

async function runInQueue(group: MergeGroup, inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { passes, reason } = await checkQueueEntry(group, inputs, context);
  // A required status is awaited in the queue too.
  if (inputs['status-context']) {
    const github = await connectToGitHub(inputs, context);
    await gateStatus({ github, head: group.head }, inputs, context).post(passes, reason);
  }
  return passes ? outcome('skipped', reason) : { ...outcome('refused', reason), status: 'failed' };
}

/** For when the pull request cannot be read. A failed job blocks the merge by itself, but a status stays as it was. */
async function withdrawStatuses(
  { reports }: ReportFolder,
  why: string,
  inputs: Inputs,
  context: JobContext,
): Promise<void> {
  if (!inputs['status-context']) return;
  const github = await connectToGitHub(inputs, context);
  for (const head of unique(reports.filter(({ verdict }) => verdict !== 'no-changes').map(({ commit }) => commit))) {
    await gateStatus({ github, head }, inputs, context).withdraw(why);
  }
}

/** A check belongs to a commit, so a pass would count if the pull request were reopened, or pushed back to it. */
async function skipAndFail(reason: string, status: GateStatus): Promise<Outcome> {
  await status.post(false, reason);
  return { ...outcome('skipped', reason), status: 'findings' };
}

async function skipOtherAuthor(
  target: PullRequestRun,
  status: GateStatus,
  inputs: Inputs,
  context: JobContext,
): Promise<Outcome> {
  const { pullRequest } = target;
  const { author } = pullRequest;
  const bot = selfHostedBotOf(pullRequest);
  // A Renovate that looks after other dependencies only is rightly not in "authors".
  if (bot && (!inputs['keep-auto-merge'] || (await affectsStates(target, context)))) {
    const reason = `${author} opened this on a ${bot.name} branch, but is not in "authors". If that is your ${bot.name}, add it there.`;
    await status.post(false, reason);
    return { ...outcome('refused', reason), status: 'failed' };
  }
  const reason = `The pull request is by ${author}, who is not in "authors", so it is left to people.`;
  return skipAndPass(target, reason, status, inputs);
}

async function skipAndPass(
  { github, pullRequest, head }: PullRequestRun,
  why: string,
  status: GateStatus,
  { authors }: Inputs,
): Promise<Outcome> {
  // A pass here would count for every pull request with this head.
  const withSameHead = await autoMergingAt(github, head);
  const update = withSameHead.find((other) => other.number !== pullRequest.number && isAmong(other.author, authors));
  if (update) {
    const reason = `#${update.number} has the same head, and would merge on a pass here. Close it, or push a commit here.`;
    return { ...outcome('refused', reason), status: 'failed' };
  }
  await status.post(true, why);
  return outcome('skipped', why);
}

async function affectsStates(target: PullRequestRun, context: JobContext): Promise<boolean> {
  const pull = await resolvePullRequest(target, context);
  const { states } = await affectedStates(await pull.change(), await readConfig(await pull.baseTree()));
  return states.length > 0;
}

function outcome(result: string, reason: string): Outcome {
  return { status: 'ok', headline: reason, outputs: { result, reason } };
}
