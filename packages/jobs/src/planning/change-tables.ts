import { unique } from '#core/collections';
import { bullets, code, heading, paragraph, table, type Block, type Inline } from '#core/document';
import { count, someOf } from '#core/words';
import { findingOf, type Finding } from '#terraform/plan/findings';
import type { PlannedChange, Report } from '#terraform/plan/report';
import { valueSentences } from './value-sentences.ts';

type Changed = Pick<Report, 'state' | 'changes' | 'emptyState'>;

// The reports hold the rest.
const MOST_CHANGES = 50;
const MOST_STATES = 20;

/** What one plan can only suggest is "likely". */
const NAMES: Record<Finding, string> = {
  manual: 'likely manual',
  deleted: 'likely manual',
  unapplied: 'likely unapplied',
  perpetual: 'likely perpetual',
  upgrade: 'upgrade',
  'empty-state': 'empty state: wrong key or unapplied',
  harmless: 'harmless',
};

const NOTES: Partial<Record<Finding, string>> = {
  'empty-state': 'The state is empty: check the backend key and the workspace before you apply.',
  harmless: 'Harmless: an output only changes between null and an empty collection.',
};

export function describeCauses(plan: Omit<Changed, 'state'>): string {
  return unique(plan.changes.map((change) => NAMES[findingOf(change, plan)]))
    .sort()
    .join(', ');
}

export function changeTables(reports: readonly Changed[]): Block[] {
  const changed = reports.filter(({ changes }) => changes.length > 0);
  return [
    ...changed.slice(0, MOST_STATES).flatMap(changeTable),
    ...remainder(changed.length - MOST_STATES, 'more state'),
  ];
}

function changeTable({ state, changes, emptyState }: Changed): Block[] {
  const shown = changes.slice(0, MOST_CHANGES);
  const rows = shown.map((change) => [
    code(change.address),
    change.action,
    someOf(change.attributes),
    describeCauses({ changes: [change], emptyState }),
  ]);
  const notes = unique(changes.flatMap((change) => NOTES[findingOf(change, { emptyState })] ?? []));
  return [
    heading(code(state)),
    table(['Address', 'Action', 'Attributes', 'Cause'], rows),
    ...remainder(changes.length - MOST_CHANGES, 'more change'),
    bullets([...notes, ...shown.flatMap((change) => sentencesOn(change).map((it) => [code(change.address), ' ', it]))]),
  ];
}

function sentencesOn(change: PlannedChange): Inline[] {
  return [
    ...(change.deletedOutside ? ['was deleted outside Terraform. Applying makes a new, empty one.'] : []),
    ...(change.partlyUnapplied ? ['also has a change in the code that is likely unapplied.'] : []),
    ...(change.follows ? [['follows from ', code(someOf(change.follows))]] : []),
    ...valueSentences(change),
  ];
}

function remainder(amount: number, what: string): Block[] {
  return amount > 0 ? [paragraph(`The reports have ${count(amount, what)}.`)] : [];
}
