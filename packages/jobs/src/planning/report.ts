import { groupBy } from '#core/collections';
import { bullets, code, codeBlock, joined, paragraph, section, shellWord, table, type Block } from '#core/document';
import { formatLocation } from '#core/errors';
import type { Host } from '#core/inputs';
import type { Outcome } from '#core/job';
import { count, figure, someOf } from '#core/words';
import { missedModulesProblem } from '#terraform/plan/loaded-modules';
import { isPassedOver, type PlanError, type Report, type Verdict } from '#terraform/plan/report';
import type { Tool } from '#terraform/run/tool';
import { describeCauses } from './change-tables.ts';

const WORST_FIRST: Verdict[] = ['error', 'incomplete', 'changes', 'no-changes'];
const STATUS = { error: 'failed', incomplete: 'failed', changes: 'findings', 'no-changes': 'ok' } as const;
const TALLY = { error: 'failed', incomplete: 'incomplete', changes: 'with changes', 'no-changes': 'with no changes' };

type Planned = Pick<Report, 'state' | 'verdict' | 'error' | 'base' | 'missedModules' | 'tool'>;

/** A unit that was passed over counts for nothing, and is only named. */
export function splitPassedOver(all: readonly Report[]): { planned: Report[]; passedOver: string[] } {
  return {
    planned: all.filter((report) => !isPassedOver(report)),
    passedOver: all.filter(isPassedOver).map(({ state }) => state),
  };
}

export function passedOverList(states: readonly string[]): Block[] {
  return section(
    'Passed over',
    paragraph('An "exclude" block keeps each of these units out of Terragrunt\'s plans.'),
    bullets(states.map(code)),
  );
}

export function worstVerdict(reports: readonly Report[]): Verdict | undefined {
  return WORST_FIRST.find((verdict) => reports.some((report) => report.verdict === verdict));
}

export function statusOf(reports: readonly Report[]): Outcome['status'] {
  return STATUS[worstVerdict(reports) ?? 'no-changes'];
}

export function headlineOf(reports: readonly Report[]): string {
  if (reports.length === 0) return 'There is no state to plan.';
  const groups = groupBy(reports, ({ verdict }) => verdict);
  const tally = WORST_FIRST.flatMap((verdict) => {
    const amount = groups.get(verdict)?.length;
    return amount ? `${figure(amount)} ${TALLY[verdict]}` : [];
  });
  return `Planned ${count(reports.length, 'state')}: ${tally.join(', ')}.`;
}

export function overview(reports: readonly Report[]): Block {
  const hasBase = reports.some(({ base }) => base);
  const rows = reports.map(({ state, verdict, changes, emptyState, base, excluded }) => [
    code(state),
    excluded ? `${verdict} (excluded unit)` : verdict,
    describeCauses({ changes, emptyState }),
    ...(hasBase ? [base?.verdict ?? ''] : []),
  ]);
  return table(['State', 'Verdict', 'Cause', ...(hasBase ? ['Base'] : [])], rows);
}

/** States that fail alike share a line. */
export function problems(reports: readonly Planned[]): Block[] {
  const found = reports.flatMap(({ state, verdict, error, base, missedModules }) => [
    ...(error ? [{ state, text: describeError(error) }] : []),
    ...(base?.error ? [{ state, text: `On the base, ${describeError(base.error)}` }] : []),
    ...(missedModules ? [{ state, text: missedModulesProblem(missedModules) }] : []),
    ...(verdict === 'incomplete'
      ? [{ state, text: 'The plan leaves resources out, as -target and -refresh-only do.' }]
      : []),
  ]);
  const lines = [...groupBy(found, ({ text }) => text)].map(([text, alike]) =>
    joined([code(someOf(alike.map(({ state }) => state))), text], ': '),
  );
  return section('Problems', bullets(lines));
}

export function describeError({ phase, summary, file, line }: PlanError): string {
  return `${phase} failed${file === undefined ? '' : ` at ${formatLocation({ file, line })}`}. ${summary}`;
}

export function howToSeeErrors(reports: readonly Planned[], defaultTool: Tool, host: Host): Block[] {
  const failed = reports.find(({ error }) => error && error.phase !== 'setup');
  if (!failed) return [];
  const inWorkflow = host === 'action' ? 'set the input "show-errors", which puts it in this job\'s log. Or ' : '';
  return [
    paragraph(
      `Errors can hold secrets, so their full text is not shown. To see it, ${inWorkflow}run this on your own machine:`,
    ),
    showErrorsCommand(failed, defaultTool),
  ];
}

export function showErrorsCommand({ state, tool }: Planned, defaultTool: Tool): Block {
  const option = (tool ?? defaultTool) === 'tofu' ? ' --tool tofu' : '';
  return codeBlock(`steadystate plan ${shellWord(state)}${option} --show-errors`, 'sh');
}
