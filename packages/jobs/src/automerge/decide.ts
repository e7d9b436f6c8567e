import { formatLocation } from '#core/errors';
import type { Violation } from '#core/job';
import { count, shortSha, someOf } from '#core/words';
import type { PullRequest } from '#github/pull-requests';
import type { Report } from '#terraform/plan/report';

export interface StateFacts {
  id: string;
  deleted: boolean;
  /** It reads the change only on the base branch as that is now, and not in the checkout. */
  newOnBase?: boolean;
  /** Its latest report for the head, or failing that for another commit. */
  report?: Report;
  /** The version of its tool that the pull request pins, if it changes that pin. */
  newPin?: { version: string; file: string };
}

export interface Facts {
  pullRequest: Pick<PullRequest, 'draft' | 'fromFork'>;
  head: string;
  /** The checkout is a test merge with a commit that is not on the base branch. */
  mergedWithOtherBase?: boolean;
  states: StateFacts[];
  /** Messages about files that should be reports and are not. */
  unreadableReports: string[];
  /** Changed files that are not allowed outright, and that no state reads. */
  unreadFiles: string[];
  /** What the others change beyond versions. */
  otherEdits: Violation[];
  /** A person with write access who approved the head. */
  approver?: string;
}

export interface Policy {
  maxStates: number;
  failOnChanges: boolean;
}

export interface Refusal {
  /** What stands in the way, and the remedy. */
  reason: string;
  /** `unknown` and `changes` close the gate, so that nobody merges. `review` only leaves the merge to a person. */
  kind: 'unknown' | 'changes' | 'review';
}

// Repeating a run would not do: it checks out the same commit again.
const REBASE = 'Have Renovate rebase the pull request.';

/** Every reason not to merge, the gravest first. None means that it may merge. */
export function refusalsOf(facts: Facts, policy: Policy): Refusal[] {
  const unknown = [
    ...(facts.mergedWithOtherBase ? [`The base branch has changed since this run's test merge. ${REBASE}`] : []),
    ...facts.unreadableReports.map((message) => `A report cannot be read. ${message}`),
    ...facts.states.flatMap((state) => whyUnproven(state, facts.head) ?? []),
  ];
  return [
    ...unknown.map((reason): Refusal => ({ reason, kind: 'unknown' })),
    ...changesRefusal(facts, policy),
    ...reasonsForReview(facts, policy).map((reason): Refusal => ({ reason, kind: 'review' })),
  ];
}

function whyUnproven({ id, deleted, newOnBase, report, newPin }: StateFacts, head: string): string | undefined {
  if (deleted) return `The pull request deletes the state ${id}, which therefore has no plan. A person must do that.`;
  if (!report && newOnBase) return `On the base branch, ${id} now reads this change too, and has no plan. ${REBASE}`;
  if (!report) return `${id} has no plan report. Plan it before this step, and pass the folder as "reports".`;
  if (report.commit !== head) {
    return `The report of ${id} is for ${shortSha(report.commit)}, not for the head ${shortSha(head)}. Plan it again.`;
  }
  if (report.verdict === 'error') {
    return `The plan of ${id} failed: ${report.error?.summary.replace(/\.$/, '') ?? 'no cause was recorded'}. Fix that and run again.`;
  }
  if (report.verdict === 'incomplete') {
    return `The plan of ${id} is incomplete. Plan it whole, with no -target, -exclude or -refresh-only.`;
  }
  if (newPin && isVersion(newPin.version) && !`${report.toolVersion ?? ''}.`.startsWith(`${newPin.version}.`)) {
    return (
      `${id} was planned with version ${report.toolVersion ?? 'unknown'}, but the pull request pins ${newPin.version} ` +
      `in ${newPin.file}. Install the pinned version before planning.`
    );
  }
  return undefined;
}

function changesRefusal({ states, head, approver }: Facts, { failOnChanges }: Policy): Refusal[] {
  const changing = states.filter(({ report }) => report?.commit === head && report.verdict === 'changes');
  if (changing.length === 0) return [];
  const problem = `The plan has changes in ${someOf(changing.map(({ id }) => id))}.`;
  if (approver) return [{ kind: 'review', reason: `${problem} ${approver} has approved them, so a person can merge.` }];
  if (!failOnChanges) return [{ kind: 'review', reason: `${problem} A person must review and merge them.` }];
  return [
    {
      kind: 'changes',
      reason: `${problem} Once a person with write access has approved ${shortSha(head)}, run this check again.`,
    },
  ];
}

function reasonsForReview({ pullRequest, states, unreadFiles, otherEdits }: Facts, { maxStates }: Policy): string[] {
  const reasons = [
    pullRequest.draft && 'The pull request is a draft. Mark it ready for review.',
    pullRequest.fromFork && 'The pull request comes from a fork. A person must merge it.',
    states.length === 0 &&
      'The pull request affects no state, so no plan can show that it is safe. A person must merge it.',
    states.length > maxStates &&
      `The pull request affects ${count(states.length, 'state')}, and "max-states" is ${maxStates}. ` +
        'Have Renovate open one pull request per state, or raise that input.',
    unreadFiles.length > 0 &&
      `No planned state reads ${someOf(unreadFiles)}. If such a change is always safe, add it to "allowed-files".`,
    ...otherEdits.map(
      (edit) => `More than versions change, so a person must merge it. ${formatLocation(edit)}: ${edit.message}`,
    ),
    ...states.map(
      ({ newPin }) =>
        newPin &&
        !isVersion(newPin.version) &&
        `${newPin.file} now says "${newPin.version}", which no plan can be checked against. Pin an exact version.`,
    ),
  ];
  return reasons.filter((reason) => typeof reason === 'string');
}

function isVersion(pin: string): boolean {
  return /^\d+(\.\d+)*(-[\w.]+)?$/.test(pin);
}
