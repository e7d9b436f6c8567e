import {
  bullets,
  code,
  heading,
  issueLink,
  joined,
  link,
  mention,
  paragraph,
  strong,
  table,
  type Block,
  type Inline,
} from '#core/document';
import { printable } from '#core/log';
import { toMarkdown } from '#core/markdown';
import { count, shortened, shortSha, someOf } from '#core/words';
import { MAX_TITLE_LENGTH, WHOLE_BODY_BYTES } from '#github/issues';
import { withMarker } from '#github/markers';
import { isDestructive, type PlannedChange } from '#terraform/plan/report';
import type { Drift, Problem } from '../decide/observations.ts';
import type { Triage } from '../facts/facts.ts';
import { dateOf, ISSUE_MARKER, type IssueRecord, type TrackedIssue } from '../../drift-issues/records.ts';
import { causeOf, CAUSES, causesOf, remedyFor } from './causes.ts';
import { describeFailure, describeOutage } from './failures.ts';

// A state's issue leaves room for its marker and its list of updates.
const DESCRIPTION_BYTES = 24_000;

/** What follows this is written from the marker alone, so it can change without a plan at hand. */
const STATUS = '\n\n<!-- steadystate:status -->\n';

export function titleOf(problem: Problem): string {
  const fitted = (title: string): string => shortened(printable(title).replace(/\s+/g, ' '), MAX_TITLE_LENGTH);
  switch (problem.kind) {
    case 'drift':
      return fitted(`Drift in ${problem.state.id}`);
    case 'failure':
      return fitted(`Plan fails in ${problem.state.id}`);
    case 'outage':
      return 'Plans fail in many states';
    case 'dashboard':
      return 'Drift dashboard';
  }
}

export function bodyOf(record: IssueRecord, description: string): string {
  return withMarker(ISSUE_MARKER, record, (description + STATUS + toMarkdown(statusOf(record))).trimEnd());
}

export function descriptionOf({ text }: TrackedIssue): string {
  // GitHub's editor saves CRLF.
  const [description = ''] = text.replaceAll('\r\n', '\n').split(STATUS.trimEnd());
  return description;
}

function statusOf({ kind, status, held, since, evidence, ending = '' }: IssueRecord): Block[] {
  if (kind === 'dashboard' || status === 'duplicate') return [];
  const listed = (open: true | undefined, sentences: string): Block[] => {
    const lines = held
      .filter((hold) => hold.open === open)
      .map(({ number, title }) => [issueLink(number), ' ', code(title)]);
    return lines.length > 0 ? [paragraph(sentences), bullets(lines)] : [];
  };
  const updates = [
    heading('Updates held back'),
    ...listed(undefined, 'These were closed because of this drift. They are proposed again once this issue is closed.'),
    ...listed(
      true,
      'These stay open. Once no issue holds it back, each is planned again or gets a comment that says how.',
    ),
  ];
  const standing =
    status === 'resolved'
      ? paragraph(strong(`Resolved on ${dateOf(evidence)}.`), ` ${ending} This issue reopens if the trouble returns.`)
      : paragraph(
          `First seen on ${dateOf(since)}. This issue closes itself once a plan shows that it is fixed. `,
          'Close it as not planned to hear no more until something changes.',
        );
  return [...(held.length > 0 ? updates : []), standing];
}

export function describeProblem(problem: Problem, mentions: readonly string[], triage: Triage): string {
  if (problem.kind === 'dashboard') return toMarkdown(problem.blocks, WHOLE_BODY_BYTES);
  const { 'runbook-url': runbook } = triage.options;
  const hasOwnersInTable = problem.kind === 'outage' && problem.failures.some(({ state }) => state.owners.length > 0);
  const people = [
    ...ownersLine(problem.owners, mentions, hasOwnersInTable ? 'The table names the owners of each state.' : undefined),
    ...(runbook ? [paragraph('Your team has a ', link('runbook', runbook), ' for this.')] : []),
  ];
  const [opening, ...details] =
    problem.kind === 'drift'
      ? describeDrift(problem, triage)
      : problem.kind === 'failure'
        ? describeFailure(problem, triage)
        : describeOutage(problem.failures, triage);
  return toMarkdown([opening, ...people, ...details], DESCRIPTION_BYTES);
}

/** Only those whom assigning did not reach are mentioned. */
export function ownersLine(
  owners: readonly string[],
  mentions: readonly string[],
  ifNone = 'CODEOWNERS names no owner for this.',
): Block[] {
  const names = owners.slice(0, 30).map((owner) => (mentions.includes(owner) ? mention(owner) : code(owner)));
  const standIns = mentions.filter((name) => !owners.includes(name)).slice(0, 30);
  return [
    paragraph(
      owners.length > 0 ? ['Owners: ', joined(names), '.'] : ifNone,
      standIns.length > 0 ? [' Also for ', joined(standIns.map(mention)), '.'] : [],
    ),
  ];
}

type Sections = [opening: Block, ...details: Block[]];

function describeDrift({ state, report, commit, changes }: Drift, { github, options }: Triage): Sections {
  const where = link(shortSha(commit), `${github.webUrl}/commit/${encodeURIComponent(commit)}`);
  const rows = changes.map((change) => [...changeCells(change), CAUSES[causeOf(change)].name]);
  return [
    paragraph(
      code(state.id),
      ' differs from its code: the plan at ',
      where,
      ` has ${count(changes.length, 'change')}.`,
    ),
    heading('What differs'),
    table(['Address', 'Action', 'Attributes', 'Likely cause'], rows),
    heading('How to fix it'),
    ...(changes.some(isDestructive)
      ? [paragraph(strong('Applying this plan destroys resources.'), ' Read it first.')]
      : []),
    ...causesOf(changes).flatMap((cause) => remedyFor(cause, { state, report }, options.tool)),
  ];
}

export function changeCells(change: PlannedChange): Inline[] {
  const { address, action, attributes, replacedBy = [] } = change;
  const forced = replacedBy.length > 0 ? [', forced by ', code(someOf(replacedBy))] : [];
  return [
    code(shortened(address, 500)),
    isDestructive(change) ? [strong(action), forced] : action,
    code(shortened(someOf(attributes, 12), 500)),
  ];
}
