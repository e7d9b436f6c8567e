import { custom, stateList, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';
import { terragruntVersionIn } from '#terraform/run/tool';
import { planningInputs } from '../planning/inputs.ts';
import { pullRequestInputs } from '../pull-request/inputs.ts';

/** Also takes the whole output of `terragrunt --version`. */
function terragruntVersion(typed: string): string {
  const version = terragruntVersionIn(typed);
  if (version === undefined) throw new Error(`must be a version such as 1.0.6, not "${typed}".`);
  return version;
}

export const spec = defineJob({
  action: 'terraform-plan',
  command: 'plan',
  description: 'Plans states and writes a report of each, which holds no values unless you ask.',
  inputs: {
    states: stateList({
      description: 'The states to plan. By default those that the pull request or `base` affects, or else all.',
      placeholder: 'STATE',
    }),
    shard: text({ description: 'The `shard` of a matrix entry from `list-states`.', placeholder: 'NAME' }),
    base: text({
      description:
        "The revision to compare with. It is planned too wherever there are changes. By default the pull request's base.",
      placeholder: 'REF',
    }),
    ...planningInputs,
    authors: {
      ...pullRequestInputs.authors,
      description: 'The bots whose pull requests are not planned where a rollout takes them over.',
    },
    'plan-json': text({
      description: 'Your own output of `terraform show -json PLAN`. The report is made from it, and nothing is run.',
      placeholder: 'FILE',
    }),
    state: text({ description: 'The id of the state that `plan-json` is the plan of.', placeholder: 'STATE' }),
    commit: text({
      description: "The commit that was planned. By default the pull request's head, or else the checkout's.",
      placeholder: 'SHA',
    }),
    'base-plan-json': text({
      description: 'The plan of the same state on the base, to go with `plan-json`.',
      placeholder: 'FILE',
    }),
    'terragrunt-version': custom(terragruntVersion, {
      description: 'The version of Terragrunt that made `plan-json`. An update of Terragrunt merges only with it.',
      placeholder: 'VERSION',
    }),
  },
  arguments: { input: 'states', placeholder: 'STATE' },
  outputs: {
    verdict: 'The worst of `error`, `incomplete`, `changes` and `no-changes`, or `skipped` when nothing was planned.',
    reason: 'The outcome in a sentence or two.',
    reports: 'The folder that holds the reports.',
  },
  examples: [
    ['plan services/api', 'See what one state would change'],
    ['plan --base main', 'Plan what your branch affects, and tell its changes from drift'],
    ['plan --plan-json plan.json --state services/api --reports reports', 'Make a report from your own plan'],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
