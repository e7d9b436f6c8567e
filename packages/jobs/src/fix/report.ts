import { groupBy } from '#core/collections';
import { bullets, code, joined, section, table, type Block, type Inline } from '#core/document';
import type { Host } from '#core/inputs';
import { count, figure } from '#core/words';
import type { StateFix } from '../fixing/results.ts';
import { howToSeeErrors, problems } from '../planning/report.ts';
import { valueSentences } from '../planning/value-sentences.ts';
import type { Inputs, Outcome } from './spec.ts';

export function outcomeOf(fixes: readonly StateFix[], inputs: Inputs, host: Host): Outcome {
  const changed = fixes.flatMap(({ edits }) => edits.map(({ file }) => file)).sort();
  const plans = fixes.map(({ state, judgement }) => ({
    ...judgement,
    state,
    ...(judgement.partial && { verdict: 'incomplete' as const }),
  }));
  const failed = plans
    .filter(({ verdict }) => verdict === 'error' || verdict === 'incomplete')
    .map(({ state }) => state);
  const resultOf = ({ state, result }: StateFix): string => (failed.includes(state) ? 'failed' : result);
  const tally = [...groupBy(fixes, resultOf)].map(([result, alike]) => `${figure(alike.length)} ${result}`).join(', ');
  const edited = `${inputs['dry-run'] ? 'Would edit' : 'Edited'} ${count(changed.length, 'file')}. Nothing was applied.`;
  const details: Block[] = [
    table(
      ['State', 'Result'],
      fixes.map((fix) => [code(fix.state), resultOf(fix)]),
    ),
    ...section(inputs['dry-run'] ? 'Would edit' : 'Edited', bullets(changed.map(code))),
    ...fixes.flatMap(({ state, fixed, left }) => [
      ...section(`${inputs.ignore ? 'Ignored' : 'Fixed'} in ${state}`, bullets(fixed.flatMap(describe))),
      ...section(`Left in ${state}`, bullets(left.map(({ address, why }) => [code(address), ': ', why]))),
    ]),
    ...problems(plans),
    ...(inputs['show-errors'] ? [] : howToSeeErrors(plans, inputs.tool, host)),
  ];
  return {
    status: failed.length > 0 ? 'failed' : fixes.some(({ left }) => left.length > 0) ? 'findings' : 'ok',
    headline: `${count(fixes.length, 'state')}: ${tally}. ${edited}`,
    details,
    outputs: {},
    json: {
      changed,
      states: fixes.map(({ state, result, left, judgement: { error } }) => ({ state, result, left, error })),
    },
  };
}

function describe({ address, attributes, values }: StateFix['fixed'][number]): Inline[] {
  const sentences = valueSentences({ address, attributes, values, action: 'update', cause: 'manual' }, 'had');
  return (sentences.length > 0 ? sentences : [joined(attributes.map(code))]).map((text) => [code(address), ': ', text]);
}
