import { list, stateList, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { planningInputs } from '../planning/inputs.ts';
import { platformsInput, setupInputs } from '../planning/setup-inputs.ts';

const { parallelism, timeout, 'show-errors': showErrors } = planningInputs;

export const spec = defineJob({
  command: 'migrate',
  description:
    'Carries a module across a major version: checks each call against the module, follows a recipe if there is one, and checks the plan.',
  inputs: {
    recipe: text({
      description: 'A file, or a shipped recipe such as terraform-aws-eks-18. By default, a shipped one if it fits.',
      placeholder: 'NAME|FILE',
    }),
    states: stateList({ description: 'By default, those affected since --base, or else all.', placeholder: 'STATE' }),
    base: text({
      description: 'A revision from before the raise. By default, where the branch left the main one.',
      placeholder: 'REVISION',
    }),
    source: list({ description: "Sources of forks of the recipe's module.", placeholder: 'SOURCE' }),
    'skip-keep': list({
      description: 'Addresses in the state that the recipe is not to keep, such as node groups that you want anew.',
      placeholder: 'PATTERN',
    }),
    'skip-import': list({
      description: 'Addresses that do not exist yet, and so are created and not imported.',
      placeholder: 'PATTERN',
    }),
    accept: list({ description: 'The names of violations to let pass, as they are printed.', placeholder: 'NAME' }),
    platforms: platformsInput,
    parallelism,
    timeout,
    'show-errors': showErrors,
    ...setupInputs,
  },
  arguments: { input: 'states', placeholder: 'STATE' },
  outputs: {},
  examples: [
    ['migrate prod/network', 'Check a state whose module this branch raises by a major version'],
    ['migrate --recipe terraform-aws-eks-18', 'Migrate every state that calls version 18 of the module'],
    ['migrate --recipe recipes/network-2.json5 --dry-run prod/network', 'See the blocks for one state'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
