import { code, heading, paragraph, table, type Block, type Inline } from '#core/document';
import { formatLocation } from '#core/errors';
import { count, shortened } from '#core/words';
import type { PlanError } from '#terraform/plan/report';
import type { Tool } from '#terraform/run/tool';
import type { Failure } from '../decide/observations.ts';
import { commandsFor } from './commands.ts';

export function describeFailure({ state, report, error }: Failure, tool: Tool): [Block, ...Block[]] {
  return [
    paragraph(code(state.id), ' cannot be planned, so nobody knows whether it has drifted.'),
    paragraph(errorText(error)),
    heading('How to fix it'),
    paragraph("An error's details can hold secrets, so they stay in the sweep's log. To see them yourself:"),
    commandsFor({ state, report }, tool, [['Fix what this reports', 'plan']]),
  ];
}

export function describeOutage(failures: [Failure, ...Failure[]], tool: Tool): [Block, ...Block[]] {
  return [
    paragraph(`${count(failures.length, 'state')} cannot be planned, so nobody knows whether they have drifted.`),
    heading('How to fix it'),
    paragraph(
      'The likely cause is something that they share: expired credentials, a backend or registry that cannot be ',
      "reached, or a shared module. The details are in the sweep's log. To see them for one state:",
    ),
    commandsFor(failures[0], tool, [['Fix what this reports', 'plan']]),
    table(
      ['State', 'Error'],
      failures.map(({ state, error }) => [code(state.id), errorText(error)]),
    ),
  ];
}

export function errorText({ phase, summary, file, line }: PlanError): Inline {
  const where = file ? [' at ', code(shortened(formatLocation({ file, line }), 500))] : [];
  return [code(shortened(phase, 50)), ' failed', where, ': ', code(shortened(summary, 500))];
}
