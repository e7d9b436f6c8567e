import { groupBy } from '#core/collections';
import {
  bullets,
  code,
  heading,
  joined,
  located,
  paragraph,
  section,
  strong,
  type Block,
  type Inline,
} from '#core/document';
import type { Finding, Skipped } from './finding.ts';

// A habit repeated in 2,000 states should not bury the other findings.
const MOST_SHOWN = 20;

export function report(findings: readonly Finding[], skipped: readonly Skipped[]): Block[] {
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, checks]): Inline => [
    joined(checks.map(({ check }) => code(check))),
    `: ${reason}`,
  ]);
  return [
    ...[...groupBy(findings, ({ check, fix }) => `${check}\n${fix}`).values()].flatMap((alike) => [
      heading(alike[0].check),
      bullets(capped(alike.map(located))),
      paragraph(strong('Fix:'), ` ${alike[0].fix}`),
    ]),
    ...section('Not checked', bullets(capped(reasons))),
  ];
}

function capped(items: Inline[]): Inline[] {
  const more = items.length - MOST_SHOWN;
  return more > 0 ? [...items.slice(0, MOST_SHOWN), `And ${more} more, which --json lists.`] : items;
}
