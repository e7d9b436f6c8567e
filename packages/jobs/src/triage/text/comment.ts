import { botOf, type Bot } from '#bots/bots';
import { bullets, code, heading, issueLink, paragraph, strong, table, type Block, type Inline } from '#core/document';
import { shortSha } from '#core/words';
import { ranked } from '../decide/issue.ts';
import type { PullRequestDecision, StateAssessment } from '../decide/pull-request.ts';
import type { PullRequestFacts } from '../facts/facts.ts';
import type { IssueLookup } from '../issues/tracker.ts';
import { causeOf, CAUSES } from './causes.ts';
import { errorText } from './failures.ts';
import { changeCells } from './issue.ts';

const RESULTS: Record<StateAssessment['result'], string> = {
  empty: 'no changes',
  drifted: 'has drifted',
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
  const rows = assessments.flatMap(({ state, report, result }) =>
    (report?.changes ?? []).map((change) => {
      const cause = result === 'update' && !change.cause ? 'upgrade' : causeOf(change);
      const isUnknown = result === 'unexplained' || result === 'outdated' || result === 'excluded';
      return [code(state.id), ...changeCells(change), isUnknown ? 'unknown' : CAUSES[cause].name];
    }),
  );
  return [
    heading(['Plans at ', code(shortSha(facts.head))]),
    bullets(inOrder.map(line)),
    table(['State', 'Address', 'Action', 'Attributes', 'Likely cause'], rows),
  ];
}

export function adviceFor({ hints, pullRequest }: PullRequestFacts, assessments: readonly StateAssessment[]): Block[] {
  const has = (wanted: StateAssessment['result']): boolean => assessments.some(({ result }) => result === wanted);
  const { howToRebase } = botOf(pullRequest);
  const replan = has('outdated')
    ? howToRebase
    : has('drifted') && `Once the drift is fixed, this needs a new plan. ${howToRebase}`;
  return [
    ...(replan ? [paragraph(replan)] : []),
    ...(has('update') ? [paragraph(CAUSES.upgrade.advice)] : []),
    ...hints,
  ];
}
