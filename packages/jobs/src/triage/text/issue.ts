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
  type Block,
} from '#core/document';
import { printable } from '#core/log';
import { toMarkdown } from '#core/markdown';
import { shortened } from '#core/words';
import { MAX_TITLE_LENGTH, WHOLE_BODY_BYTES } from '#github/issues';
import { withMarker } from '#github/markers';
import { leadsIn } from '../decide/findings.ts';
import type { Problem } from '../decide/observations.ts';
import type { Triage } from '../facts/facts.ts';
import { dateOf, ISSUE_MARKER, type IssueRecord, type TrackedIssue } from '../../drift-issues/records.ts';
import type { Background } from '../issues/background.ts';
import { describeDrift, type DriftText } from './drift.ts';
import { describeFailure, describeOutage } from './failures.ts';
import { setupOf } from './setup.ts';

// A state's issue leaves room for its marker and its list of updates.
const DESCRIPTION_BYTES = 24_000;
const DRIFT_BYTES = 30_000;
const ADVICE_BYTES = 18_000;

/** On both sides of the values, so that they can be taken out without a plan at hand. */
const VALUES = '<!-- steadystate:values -->';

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
  const shown = record.values ? description : description.replace(new RegExp(`\\s*${VALUES}[^]*${VALUES}`), '');
  return withMarker(ISSUE_MARKER, record, (shown + STATUS + toMarkdown(statusOf(record))).trimEnd());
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

export function describeProblem(
  problem: Problem,
  mentions: readonly string[],
  triage: Triage,
  background: Background = {},
): string {
  const closing = closingOf(problem, triage);
  if (problem.kind === 'dashboard')
    return toMarkdown(
      [...problem.blocks, ...closing],
      WHOLE_BODY_BYTES - JSON.stringify(problem.newSince ?? '').length,
    );
  const { 'runbook-url': runbook, tool } = triage.options;
  const hasOwnersInTable = problem.kind === 'outage' && problem.failures.some(({ state }) => state.owners.length > 0);
  const people = [
    ...ownersLine(problem.owners, mentions, hasOwnersInTable ? 'The table names the owners of each state.' : undefined),
    ...(runbook ? [paragraph('Your team has a ', link('runbook', runbook), ' for this.')] : []),
  ];
  if (problem.kind === 'drift') return driftMarkdown(describeDrift(problem, background, triage), people, closing);

  const [first, ...others] = problem.kind === 'failure' ? [problem] : problem.failures;
  const failure = { ...first, code: background.code };
  const [opening, ...details] =
    problem.kind === 'failure'
      ? [...describeFailure(failure, triage), ...setupOf(failure, tool)]
      : describeOutage([failure, ...others], triage);
  return toMarkdown([opening, ...people, ...details, ...closing], DESCRIPTION_BYTES);
}

/** The table gets the room that the advice and the values leave. */
function driftMarkdown({ opening, differences, values, advice }: DriftText, people: Block[], closing: Block[]): string {
  const shown = toMarkdown(values);
  const rest = `${shown && `\n\n${VALUES}\n${shown}\n\n${VALUES}`}\n\n${toMarkdown([...advice, ...closing], ADVICE_BYTES)}`;
  return toMarkdown([opening, ...people, ...differences], DRIFT_BYTES - Buffer.byteLength(rest)) + rest;
}

function closingOf(problem: Problem, { options, runUrl }: Triage): Block[] {
  const isAnswered = options.commands && (problem.kind === 'drift' || problem.kind === 'failure');
  const canFix =
    problem.kind === 'drift' &&
    problem.state.settings.showValues &&
    leadsIn(problem).some(({ change, finding }) => finding === 'manual' && !change.follows);
  const commands = [
    ['With write access, comment ', code('/steadystate recheck'), ' for a fresh plan'],
    canFix ? [', or ', code('/steadystate fix'), ' for a pull request that keeps the change'] : [],
    '.',
  ];
  const sentences = [
    ...(isAnswered ? [commands] : []),
    ...(runUrl ? [['Written by ', link('this run', runUrl), '.']] : []),
  ];
  return sentences.length > 0 ? [paragraph(joined(sentences, ' '))] : [];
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
