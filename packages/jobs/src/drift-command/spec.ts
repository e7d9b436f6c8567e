import { choice, flag, required, stateList, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { branchInput, issueInputs } from '../drift-issues/inputs.ts';
import { planningInputs } from '../planning/inputs.ts';

const { reports, parallelism, ...runningInputs } = planningInputs;

/** It is no subcommand, since only a workflow is started by a comment. */
export const spec = defineJob({
  action: 'drift-command',
  command: 'drift-command',
  description: 'Answers "/steadystate recheck" and "/steadystate fix" on a drift issue.',
  inputs: {
    step: required(
      choice(['accept', 'fix', 'answer'], {
        description: '`accept` the comment, work out a `fix`, or `answer`. Give each a job of its own.',
      }),
    ),
    states: stateList({ description: 'For `fix`, the output `states` of `accept`.' }),
    reports: text({
      description:
        "The folder that takes the plan job's result to `answer`. By default one in the job's temp directory.",
    }),
    'has-app': flag({
      description: "Whether `answer` has an App's token. Without one, `/steadystate fix` is refused.",
      default: 'true',
    }),
    ...issueInputs,
    branch: branchInput,
    ...runningInputs,
  },
  outputs: {
    command: 'Of `accept`: `recheck` or `fix`, `refused` if only a reply is due, and otherwise empty.',
    states: 'Of `accept`: a JSON list of the one state to plan. Empty if there is none.',
    matrix: "Of `accept`: the plan job's `strategy.matrix`, with the state's `matrix` values. Empty if there is none.",
    reason: 'What happened and why, in a sentence or two.',
  },
  examples: [],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;

export function outcomeOf(reason: string, outputs: Partial<Outcome['outputs']> = {}): Outcome {
  return { status: 'ok', headline: reason, outputs: { command: '', states: '', matrix: '', reason, ...outputs } };
}
