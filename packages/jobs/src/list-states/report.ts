import { code, paragraph, section, table, type Block } from '#core/document';
import { formatLocation } from '#core/errors';
import { count, shortSha } from '#core/words';
import type { StateList } from '../selection/list-states.ts';
import type { MatrixValues } from '../selection/shards.ts';

export interface Shard {
  name: string;
  values: MatrixValues;
  size: number;
}

const MOST_UNRESOLVED = 20;

export function headlineOf({ states, change }: StateList, paths: readonly string[]): string {
  const where = paths.length > 0 ? ` in ${paths.join(', ')}` : '';
  if (change) {
    const deleted = states.filter((state) => state.deleted).length;
    const affected = states.length === 0 ? 'no state' : count(states.length, 'state');
    const removal = deleted > 0 ? `, and deletes ${deleted}` : '';
    return `The change to ${count(change.files.length, 'file')} since ${shortSha(change.base)} affects ${affected}${where}${removal}.`;
  }
  if (states.length > 0) return `Found ${count(states.length, 'state')}${where}.`;
  return (
    `Found no states${where}. A state has a backend or cloud block, a terragrunt.hcl, or a lock file. ` +
    'Name other roots under "include" in steadystate.json5.'
  );
}

export function detailsOf({ states, unresolved }: StateList, shards: readonly Shard[]): Block[] {
  const reasonRows = states.flatMap(({ id, reasons }) =>
    reasons.map((reason, index) => [index === 0 ? code(id) : '', reason]),
  );
  const shardRows = shards.map(({ name, size, values }) => [
    code(name),
    String(size),
    Object.entries(values)
      .map(([key, value]) => `${key}=${String(value)}`)
      .join(', '),
  ]);
  const unresolvedRows = unresolved
    .slice(0, MOST_UNRESOLVED)
    .map((problem) => [code(formatLocation(problem)), problem.message]);
  const hidden = unresolved.length - unresolvedRows.length;
  return [
    table(['State', 'Why'], reasonRows),
    table(['Shard', 'States', 'Values'], shardRows),
    ...section('Unresolved', table(['Where', 'Problem'], unresolvedRows)),
    ...(hidden > 0 ? [paragraph(code('steadystate states --json'), ` lists ${hidden} more.`)] : []),
  ];
}
