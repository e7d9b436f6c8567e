import { flag, required, stateList } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { planningInputs } from '../planning/inputs.ts';

const { reports, ...planning } = planningInputs;

export const spec = defineJob({
  command: 'fix',
  description: 'Writes changes that were made by hand into the code, and keeps the edits that a plan proves.',
  inputs: {
    states: required(stateList({ description: 'The states to fix.', placeholder: 'STATE' })),
    ignore: flag({ description: 'Write `ignore_changes` for what was changed, in place of its value.' }),
    ...planning,
  },
  arguments: { input: 'states', placeholder: 'STATE' },
  outputs: {},
  examples: [
    ['fix services/api', 'Keep what was changed by hand in one state'],
    ['fix services/api --dry-run', 'See what would be fixed, and edit nothing'],
    ['fix services/api --ignore', 'Have Terraform leave those attributes alone'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
