import { stateList, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { planningInputs } from '../planning/inputs.ts';

export const spec = defineJob({
  command: 'sweep',
  description: 'Plans every state, and shows which have drifted, why, and whose they are. Needs no token.',
  inputs: {
    states: stateList({ description: 'The states to plan. By default all.', placeholder: 'STATE' }),
    shard: text({ description: 'Only this shard, as `states --shards` names it.', placeholder: 'NAME' }),
    base: text({ description: 'Only the states affected since this revision.', placeholder: 'REF' }),
    ...planningInputs,
  },
  arguments: { input: 'states', placeholder: 'STATE' },
  outputs: {},
  examples: [
    ['sweep', 'See what has drifted'],
    ['sweep --parallelism 8 --reports reports', 'Keep the reports, for triage'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
