import { unique } from '#core/collections';
import { bullets, code, heading, joined, link, paragraph, table, type Block, type Inline } from '#core/document';
import { formatLocation } from '#core/errors';
import { count, shortened } from '#core/words';
import { fileUrlOf } from '#github/links';
import type { PlanError } from '#terraform/plan/report';
import { partsOf, summaryOf } from '#terraform/run/error-summary';
import { showErrorsCommand } from '../../planning/report.ts';
import type { Outage } from '../decide/failures.ts';
import type { Failure } from '../decide/observations.ts';
import type { Triage } from '../facts/facts.ts';
import { commandsFor } from './commands.ts';

const MOST_REMEDIES = 5;
const MOST_OWNERS = 5;

export function describeFailure(failure: Failure, triage: Triage): [Block, ...Block[]] {
  return [
    paragraph(code(failure.state.id), ' cannot be planned, so nobody knows whether it has drifted.'),
    paragraph(causeText(failure, triage)),
    heading('How to fix it'),
    ...remedies([failure]).map((remedy) => paragraph(remedy)),
    ...fullText(failure, triage),
  ];
}

export function describeOutage(failures: Outage, triage: Triage): [Block, ...Block[]] {
  const rows = failures.map((failure) => [
    code(failure.state.id),
    // As code, which notifies nobody.
    joined(failure.state.owners.slice(0, MOST_OWNERS).map(code)),
    causeText(failure, triage),
  ]);
  return [
    paragraph(`${count(failures.length, 'state')} cannot be planned, so nobody knows whether they have drifted.`),
    heading('How to fix it'),
    paragraph('The likely cause is something that they share: credentials, a backend, a registry or a module.'),
    bullets(remedies(failures)),
    ...fullText(failures[0], triage),
    table(['State', 'Owners', 'Error'], rows),
  ];
}

function remedies(failures: readonly Failure[]): string[] {
  const all = unique(failures.flatMap(({ error }) => partsOf(error.summary).remedy ?? []));
  return all.slice(0, MOST_REMEDIES).map((remedy) => shortened(remedy, 500));
}

function fullText(failure: Failure, { options }: Triage): Block[] {
  const commands = commandsFor(failure, options.tool, ['plan']);
  // Such an error is ours, and no program had more to say.
  if (failure.error.phase === 'setup') return [paragraph('To plan it yourself:'), commands];
  const inLog = failure.error.logged
    ? "The full text is in the log of the run's plan job, under the state's name."
    : [
        'The full text can hold secrets, so it was not kept. With ',
        code('show-errors: true'),
        " in the workflow, the plan job's log has it.",
      ];
  return [
    paragraph(inLog, ' To see it on your own machine:'),
    showErrorsCommand(failure.report, options.tool),
    paragraph('Or, without steadystate:'),
    commands,
  ];
}

/** The error without its remedy, and with a link to its line as it was planned. */
function causeText({ error, report }: Failure, { github }: Triage): Inline {
  const cause = { ...error, summary: summaryOf({ ...partsOf(error.summary), remedy: undefined }) };
  const { file, line } = error;
  if (!file || file.split('/').includes('..')) return errorText(cause);
  return errorText(cause, fileUrlOf(github, report.commit, { file, line }));
}

export function errorText({ phase, summary, file, line }: PlanError, url?: string): Inline {
  const place = file && shortened(formatLocation({ file, line }), 500);
  const where = place ? [' at ', url ? link(place, url) : code(place)] : [];
  return [code(shortened(phase, 50)), ' failed', where, ': ', code(shortened(summary, 500))];
}
