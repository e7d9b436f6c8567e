import { stateList } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';

export const spec = defineJob({
  command: 'owners',
  description: 'Shows whom CODEOWNERS gives a state, a directory or a file.',
  inputs: {
    paths: stateList({
      description: "State ids or paths, from the repository's root. By default, every state.",
      placeholder: 'PATH',
    }),
  },
  arguments: { input: 'paths', placeholder: 'PATH' },
  outputs: {},
  examples: [
    ['owners services/api/production', "Who gets this state's drift issue, and which line says so"],
    ['owners --json', 'The owners of every state'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
