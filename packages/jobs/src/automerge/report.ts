import { bullets, code, heading, table, type Block } from '#core/document';
import { count } from '#core/words';
import type { Facts, Refusal, StateFacts } from './decide.ts';

/** The headline gives the first refusal. */
export function detailsOf({ states, head }: Facts, [, ...others]: readonly Refusal[]): Block[] {
  const rows = states.map((state) => [code(state.id), planOf(state, head)]);
  const also = others.length > 0 ? [heading('Also in the way'), bullets(others.map(({ reason }) => reason))] : [];
  return [table(['State', 'Plan'], rows), ...also];
}

function planOf({ report, deleted }: StateFacts, head: string): string {
  if (deleted) return 'state deleted';
  if (!report) return 'missing';
  if (report.commit !== head) return 'of another commit';
  return report.verdict === 'changes' ? count(report.changes.length, 'change') : report.verdict;
}
