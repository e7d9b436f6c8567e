import { addAssignees, audienceFinder, isRefusedAssignee, mentionsGiven, type Audience } from '#github/assignees';
import { GitHubError } from '#github/errors';
import { createIssue, editIssue, type IssueEdit } from '#github/issues';
import { changesIssue, decideIssue, hasWork, holding, ranked, type IssuePlan } from '../decide/issue.ts';
import type { Observation, Problem } from '../decide/observations.ts';
import type { Triage } from '../facts/facts.ts';
import { bodyOf, describeProblem, descriptionOf, titleOf } from '../text/issue.ts';
import { backgroundFinder } from './background.ts';
import { Budget, limitReached, type Limit } from './budget.ts';
import type { HeldUpdate, IssueRecord, IssueSubject, TrackedIssue } from '../../drift-issues/records.ts';
import { hasOnlyLabels, ownerLabels, withOwnerLabels } from './owner-labels.ts';
import { Releaser } from './release.ts';
import { notifyLate, notNotified, owedPart, teamsOwed, withNotified } from './teams.ts';
import { Tracker } from './tracker.ts';

const CONFIRMATIONS = 10;
const SETTLING_MILLISECONDS = 2000;
const NOBODY: Audience = { assignees: [], mentions: [], reached: [], unnotified: [] };

export interface Progress {
  /** On a dry run, what would be done. */
  done: IssuePlan[];
  deferred: IssuePlan[];
  /** Why those were deferred. */
  stoppedBy?: Limit;
  /** GitHub's refusals of single issues, which did not stop the others. */
  refusals: string[];
}

/** Carries out plans, in such an order that a run which ends between any two writes is finished by the next. */
export class IssueWriter {
  readonly tracker: Tracker;
  readonly budget: Budget;
  readonly audienceOf: (owners: readonly string[]) => Promise<Audience>;
  /** The teams that this token could not notify so far. */
  readonly unnotified = new Set<string>();
  readonly #triage: Triage;
  readonly #releaser: Releaser;
  readonly #backgroundOf: ReturnType<typeof backgroundFinder>;
  readonly #planned: number | undefined;
  #maxAssignees = Infinity;

  /** `planned` is the pull request that this run is about, if any. */
  constructor(triage: Triage, planned?: number) {
    this.#triage = triage;
    this.#planned = planned;
    this.#backgroundOf = backgroundFinder(triage);
    this.tracker = new Tracker(triage.github, triage.options.label);
    this.budget = new Budget(triage.options['max-writes']);
    const find = audienceFinder(triage.github, triage.options['fallback-assignees']);
    this.audienceOf = async (owners) => this.#noted(await find(owners));
    this.#releaser = new Releaser(triage, this.budget, this.audienceOf);
  }

  /** Stops at `max-writes`, at a rate limit, or when the token has only `spareRequests` left. */
  async carryOut(plans: readonly IssuePlan[], spareRequests = -Infinity): Promise<Progress> {
    const progress: Progress = { done: [], deferred: [], refusals: [] };
    if (this.#triage.options['dry-run']) return { ...progress, done: [...plans] };
    const stop = (index: number, stoppedBy: Progress['stoppedBy']): Progress => ({
      ...progress,
      deferred: [...progress.deferred, ...plans.slice(index)],
      stoppedBy,
    });
    for (const [index, wanted] of plans.entries()) {
      const { observation, move } = wanted;
      if (this.#triage.github.requestsLeft() <= spareRequests) return stop(index, 'rate limit');
      if (move === 'open' && progress.stoppedBy) {
        progress.deferred.push(wanted);
        continue;
      }
      try {
        const plan = await this.#settle(observation);
        if (plan) progress.done.push(plan);
      } catch (error) {
        const stoppedBy = limitReached(error);
        // New issues have a lower limit than edits.
        if (stoppedBy === 'rate limit' && move === 'open') {
          progress.stoppedBy = stoppedBy;
          progress.deferred.push(wanted);
          continue;
        }
        if (stoppedBy) return stop(index, stoppedBy);
        if (!(error instanceof GitHubError) || error.status !== 422) throw error;
        progress.refusals.push(`${observation.key || observation.kind}: ${error.message}`);
      }
      if (index % 50 === 49) this.#triage.log.info(`${index + 1} of ${plans.length} issues are up to date.`);
    }
    return progress;
  }

  /**
   * Tells teams of the open issues that a token which could not notify them has written, and returns of how many.
   * What is left can wait.
   */
  async notifyTeams(spareRequests: number): Promise<number> {
    const { github, options, log } = this.#triage;
    let told = 0;
    for (const known of this.tracker.current().filter(({ closed }) => !closed)) {
      if (github.requestsLeft() <= spareRequests) break;
      try {
        if (!(await this.#owedAudience(known))) continue;
        if (!options['dry-run']) {
          await this.tracker.refresh(known.record);
          const [issue] = ranked(this.tracker.issuesOf(known.record));
          if (!issue || issue.closed) continue;
          const record = await this.#notifyOwed(issue);
          this.budget.spend();
          await this.#edit(issue, record, descriptionOf(issue));
        }
        told++;
      } catch (error) {
        if (limitReached(error)) break;
        if (!(error instanceof GitHubError)) throw error;
        log.warning(`The teams of #${known.number} could not be notified. ${error.message}`);
      }
    }
    return told;
  }

  /**
   * GitHub has no conditional edit, so a run beside this one can overwrite the record of a pull request. This puts it
   * back, even in an issue that has been closed meanwhile, from which the next sweep releases it. Other runs may be
   * doing the same, so it looks again after each write.
   */
  async confirmHold(subject: IssueSubject, hold: HeldUpdate): Promise<void> {
    for (let attempt = 0; attempt < CONFIRMATIONS; attempt++) {
      await this.tracker.refresh(subject);
      const [issue] = ranked(this.tracker.issuesOf(subject));
      if (!issue || issue.record.held.some(({ number }) => number === hold.number)) return;
      await this.#edit(issue, holding(issue.record, hold), descriptionOf(issue));
      await this.#triage.github.clock.sleep(SETTLING_MILLISECONDS);
    }
  }

  /** Decides again, on the issue as it is now. */
  async #settle(observation: Observation): Promise<IssuePlan | undefined> {
    await this.tracker.refresh(observation);
    const plan = decideIssue(observation, this.tracker.issuesOf(observation));
    if (!hasWork(plan)) return undefined;

    for (const hold of plan.release) {
      // An open pull request needs one new plan, when the last of its issues lets go, unless this run has made it.
      if (hold.open && (hold.number === this.#planned || (await this.tracker.holdsElsewhere(hold.number, observation))))
        continue;
      await this.#releaser.release(hold, plan);
    }
    if (plan.issue && changesIssue(plan)) await this.#change(plan.issue, plan);
    if (!plan.issue && observation.problem) await this.#open(observation.problem, plan.record);
    const [issue] = ranked(this.tracker.issuesOf(observation));
    for (const duplicate of plan.duplicates) {
      const record: IssueRecord = { ...duplicate.record, status: 'duplicate', held: [] };
      this.budget.spend();
      await this.#edit(duplicate, record, `Duplicate of #${plan.issue?.number}`, {
        state: 'closed',
        state_reason: 'duplicate',
      });
    }
    return { ...plan, issue };
  }

  async #open(problem: Problem, record: IssueRecord): Promise<void> {
    const audience = await this.#audienceFor(problem);
    const background = await this.#backgroundOf(problem);
    const labels = [...this.tracker.labelsFor(record), ...ownerLabels(record.owners, this.#triage.options.label)];
    const wanted = { title: titleOf(problem), labels };
    for (let assignees = audience.assignees.slice(0, this.#maxAssignees); ;) {
      try {
        this.budget.spend();
        const description = describeProblem(problem, mentionsGiven(audience, assignees), this.#triage, background);
        const body = bodyOf(withNotified(record, record, audience), description);
        const issue = await createIssue(this.#triage.github, { ...wanted, body, assignees });
        if (assignees.length === 1 && audience.assignees.length > 1) this.#maxAssignees = 1;
        await this.tracker.remember([issue]);
        return;
      } catch (error) {
        if (!isRefusedAssignee(error) || assignees.length === 0) throw error;
        // A free private repository takes only one.
        assignees = assignees.slice(0, assignees.length > 1 ? 1 : 0);
      }
    }
  }

  async #change(issue: TrackedIssue, { observation, move, record }: IssuePlan): Promise<void> {
    const problem = move === 'keep' ? undefined : observation.problem;
    const audience = problem ? await this.#audienceFor(problem) : NOBODY;
    // First, since the new description may no longer mention them.
    const earlier = problem ? await this.#notifyOwed(issue) : issue.record;
    let { mentions } = audience;
    const hasNewOwners = record.owners.some((owner) => !issue.record.owners.includes(owner));
    const missing = audience.assignees.filter((login) => !issue.assignees.includes(login));
    if (hasNewOwners && missing.length > 0) {
      this.budget.spend();
      mentions = mentionsGiven(audience, await addAssignees(this.#triage.github, issue.number, missing));
    }
    this.budget.spend();
    const description = problem
      ? describeProblem(problem, mentions, this.#triage, await this.#backgroundOf(problem))
      : descriptionOf(issue);
    await this.#edit(issue, withNotified(record, earlier, audience), description, {
      ...(problem && { labels: await withOwnerLabels(issue, record.owners, this.#triage) }),
      ...(move === 'reopen' && { state: 'open', state_reason: 'reopened' }),
      ...(move === 'close' && !issue.closed && { state: 'closed', state_reason: 'completed' }),
    });
  }

  async #edit(issue: TrackedIssue, record: IssueRecord, description: string, edit?: IssueEdit): Promise<void> {
    const labels = this.tracker.labelsFor(record, edit?.labels ?? issue.labels);
    const changes = {
      ...edit,
      body: bodyOf(record, description),
      labels: hasOnlyLabels(issue, labels) ? undefined : labels,
    };
    await this.tracker.remember([await editIssue(this.#triage.github, issue.number, changes)]);
  }

  /** Undefined unless this token can notify a team that is still owed it. */
  async #owedAudience(issue: TrackedIssue): Promise<Audience | undefined> {
    if (teamsOwed(issue, this.#triage).length === 0) return undefined;
    // Of all its owners, since the fallback is only for an issue that none of them can be assigned.
    return owedPart(await this.audienceOf(issue.record.owners), issue, this.#triage);
  }

  /** Returns the record that says so. */
  async #notifyOwed(issue: TrackedIssue): Promise<IssueRecord> {
    const audience = await this.#owedAudience(issue);
    if (audience) await notifyLate(issue, audience, this.#triage, this.budget);
    return withNotified(issue.record, issue.record, audience ?? NOBODY);
  }

  #noted(audience: Audience): Audience {
    const { unnotified } = audience;
    if (unnotified.length > 0 && this.unnotified.size === 0) this.#triage.log.warning(notNotified(unnotified));
    for (const team of unnotified) this.unnotified.add(team);
    return audience;
  }

  #audienceFor(problem: Problem): Promise<Audience> {
    return problem.kind === 'dashboard' ? Promise.resolve(NOBODY) : this.audienceOf(problem.owners);
  }
}
