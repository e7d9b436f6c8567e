import { bullets, code, paragraph, strong, type Block, type Inline } from '#core/document';
import { toMarkdown } from '#core/markdown';
import { count, shortened, someOf } from '#core/words';
import { isDestructive, type PlannedChange } from '#terraform/plan/report';
import { valueSentences } from '../../planning/value-sentences.ts';
import type { Lead } from '../decide/findings.ts';
import { FINDING_NAMES } from './causes.ts';

const VALUES_BYTES = 8000;

export function changeCells(change: PlannedChange): Inline[] {
  const { address, action, attributes, replacedBy = [] } = change;
  const forced = replacedBy.length > 0 ? [', forced by ', code(someOf(replacedBy))] : [];
  return [
    code(shortened(address, 500)),
    isDestructive(change) ? [strong(action), forced] : action,
    code(shortened(someOf(attributes, 12), 500)),
  ];
}

/** A change's row with its cause, and under it those of its followers. */
export function rowsOf(
  { change: lead, finding, followers }: Lead,
  name = finding === 'deleted' ? `${FINDING_NAMES.manual}: deleted` : FINDING_NAMES[finding],
): { change: PlannedChange; cells: Inline[] }[] {
  return [lead, ...followers].map((change) => {
    const [address = '', ...cells] = changeCells(change);
    const cause = change.follows
      ? [FINDING_NAMES.manual, ': follows from ', code(shortened(someOf(change.follows, 3), 500))]
      : [name, change.partlyUnapplied && finding === 'manual' ? `, and in part ${FINDING_NAMES.unapplied}` : []];
    return { change, cells: [change === lead ? address : ['↳ ', address], ...cells, cause] };
  });
}

export function valueLines(leads: readonly Lead[]): Inline[] {
  return leads
    .flatMap(({ change, followers }) => [change, ...followers])
    .flatMap((change) => valueSentences(change).map((it) => [code(shortened(change.address, 500)), ' ', it]));
}

/** It has a size of its own, so that values never take the room of anything else. */
export function valueList(lines: readonly Inline[]): Block[] {
  let room = VALUES_BYTES;
  const kept = lines.filter((line) => room > 0 && (room -= Buffer.byteLength(toMarkdown([bullets([line])])) + 1) >= 0);
  const left = lines.length - kept.length;
  return [bullets(kept), ...(left > 0 ? [paragraph(`There is no room for ${count(left, 'more value')}.`)] : [])];
}
