import { botOf, type Bot } from '#bots/bots';
import {
  bullets,
  code,
  heading,
  issueLink,
  paragraph,
  section,
  strong,
  table,
  type Block,
  type Inline,
} from '#core/document';
import { shortSha } from '#core/words';
import { disclosed, leadsIn, type Lead } from '../decide/findings.ts';
import { ranked } from '../decide/issue.ts';
import type { PullRequestDecision, StateAssessment } from '../decide/pull-request.ts';
import type { PullRequestFacts } from '../facts/facts.ts';
import type { IssueLookup } from '../issues/tracker.ts';
import { deletionWarning, EMPTY_STATE, FINDING_NAMES, HARMLESS, UPGRADE_ADVICE } from './causes.ts';
import { rowsOf, valueLines, valueList } from './changes.ts';
import { errorText } from './failures.ts';

const RESULTS: Record<StateAssessment['result'], string> = {
  empty: 'no changes',
  drifted: 'has drifted',
  waiting: 'waits for a merged change to be applied',
  outdated: 'changes, in code that the base branch has changed since',
  update: 'this update causes changes',
  noise: 'only changes that ignoreDrift covers',
  unexplained: 'changes, and no successful plan of the base to compare them with',
  excluded: 'no empty plan, in a unit that its "exclude" block keeps out of sweeps',
  failed: '',
  missing: 'no plan',
};

export function verdictOf({ hold, needsOwners, reason }: PullRequestDecision, bot: Bot): Block[] {
  if (needsOwners) return [paragraph(strong('This update needs its owners.'), ` ${reason}`)];
  if (!hold) return [paragraph(reason)];
  if (hold === 'open') {
    return [
      paragraph(strong('Held for drift.'), ` ${reason}`),
      paragraph(
        'Leave this open: once each issue below is closed, it is planned again, or this comment says how to do that.',
      ),
    ];
  }
  return [
    paragraph(strong('Closed for drift.'), ` ${reason}`),
    paragraph(
      `Nothing needs doing here: once the issue below is closed, ${bot.name} proposes the update again. `,
      `To go on with it anyway, reopen this pull request. If ${bot.name} has deleted the branch, restore that first.`,
    ),
  ];
}

/** For a pull request that was held open, where we cannot start its next run. */
export function releaseNotice(issue: number | undefined, bot: Bot): Block {
  return paragraph(
    strong('This update needs a new plan.'),
    ' ',
    issue === undefined ? 'Drift' : issueLink(issue),
    ` no longer holds it back. ${bot.howToRebase}`,
  );
}

/** What each state's plan shows, with the states that need attention first. */
export function findingsOf(
  facts: PullRequestFacts,
  assessments: readonly StateAssessment[],
  issuesOf: IssueLookup,
): Block[] {
  const line = ({ state, result, error }: StateAssessment): Inline => {
    const [issue] = result === 'drifted' ? ranked(issuesOf({ kind: 'drift', key: state.id })) : [];
    return [
      code(state.id),
      ': ',
      error ? errorText(error) : RESULTS[result],
      issue ? [', see ', issueLink(issue.number)] : [],
    ];
  };
  const inOrder = assessments.toSorted((a, b) => Number(a.result === 'empty') - Number(b.result === 'empty'));
  const plans = assessments.map((assessment) => ({ ...assessment, leads: leadsOf(assessment) }));
  const rows = plans.flatMap(({ state, result, leads }) =>
    leads.flatMap((lead) => rowsOf(lead, causeName(lead, result))).map(({ cells }) => [code(state.id), ...cells]),
  );
  const ofState = ({ state }: StateAssessment, lines: Inline[]): Inline[] =>
    lines.map((it) => [code(state.id), ': ', it]);
  return [
    ...section('Before any apply', bullets(plans.flatMap((plan) => ofState(plan, warningsOf(plan, plan.leads))))),
    heading(['Plans at ', code(shortSha(facts.head))]),
    bullets(inOrder.map(line)),
    table(['State', 'Address', 'Action', 'Attributes', 'Likely cause'], rows),
    ...(plans.some(({ leads }) => leads.some(({ finding }) => finding === 'harmless'))
      ? [
          paragraph(
            strong('Harmless:'),
            ` ${HARMLESS} `,
            code('apply -refresh-only'),
            ' clears it, once nothing else differs.',
          ),
        ]
      : []),
    ...valueList(plans.flatMap((plan) => ofState(plan, valueLines(plan.leads)))),
  ];
}

function leadsOf({ state, report }: StateAssessment): Lead[] {
  return leadsIn({ changes: disclosed(report?.changes ?? [], state.settings), emptyState: report?.emptyState });
}

/** One plan alone shows a deletion, an empty state or a harmless output. Any other cause takes the base's too. */
function causeName({ change, finding }: Lead, result: StateAssessment['result']): string | undefined {
  if (finding === 'deleted' || finding === 'empty-state' || finding === 'harmless') return undefined;
  if (result === 'unexplained' || result === 'outdated' || result === 'excluded') return 'unknown';
  return result === 'update' && !change.cause ? FINDING_NAMES.upgrade : undefined;
}

function warningsOf({ report }: StateAssessment, leads: readonly Lead[]): Inline[] {
  if (report?.emptyState) return [`${EMPTY_STATE} An apply would duplicate whatever exists.`];
  const deleted = leads.filter(({ change, finding }) => finding === 'deleted' || change.deletedOutside);
  return deleted.length > 0 ? [deletionWarning(deleted.map(({ change }) => change))] : [];
}

/** Nothing of ours runs a pull request again that only waits. */
export function nextRunOf({ pullRequest }: PullRequestFacts, assessments: readonly StateAssessment[]): string[] {
  const ends = assessments.flatMap(({ until }) => until ?? []);
  if (ends.length === 0) return [];
  const end = new Date(Math.ceil(Math.max(...ends) / 60_000) * 60_000).toISOString().slice(0, 16).replace('T', ' ');
  const { howToRebase } = botOf(pullRequest);
  return [
    `It is planned again at its next push. For a new run once the change is applied, or after ${end} UTC, re-run all of this workflow's jobs. Or: ${howToRebase}`,
  ];
}

export function adviceFor({ hints, pullRequest }: PullRequestFacts, assessments: readonly StateAssessment[]): Block[] {
  const has = (wanted: StateAssessment['result']): boolean => assessments.some(({ result }) => result === wanted);
  const { howToRebase } = botOf(pullRequest);
  const isSafe = assessments.every((each) => warningsOf(each, leadsOf(each)).length === 0) && !has('drifted');
  const replan = has('outdated')
    ? howToRebase
    : has('drifted') && `Once the drift is fixed, this needs a new plan. ${howToRebase}`;
  return [
    ...(replan ? [paragraph(replan)] : []),
    ...(has('update') ? [paragraph(UPGRADE_ADVICE, isSafe ? ' Or merge the update and apply.' : [])] : []),
    ...hints,
  ];
}
