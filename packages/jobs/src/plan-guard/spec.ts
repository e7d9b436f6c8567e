import { list, stateList, text } from '#core/inputs';
import { defineJob, type InputsOf, type OutcomeOf } from '#core/job';

export const spec = defineJob({
  action: 'plan-guard',
  command: 'plan-guard',
  description: 'Fails when a plan destroys or changes something protected, or lacks a change that it should have.',
  inputs: {
    protect: list({
      description:
        'Resources that must not be deleted or replaced, and attributes that must not change. `*` matches anything.',
      placeholder: 'PATTERN',
    }),
    expect: list({
      description: 'Changes that every plan must have: a pattern, or an action and a pattern, such as `move PATTERN`.',
      placeholder: 'CHANGE',
    }),
    recipe: list({
      description: "Recipes, by name or file. Each guards the states that cross its module's major.",
      placeholder: 'NAME|FILE',
    }),
    accept: list({ description: 'Violations to let pass, each by the name that it prints.', placeholder: 'NAME' }),
    source: list({ description: "Sources of forks of the recipe's module.", placeholder: 'SOURCE' }),
    reports: text({
      description: 'The folder of plan reports. In a workflow, by default the one that `terraform-plan` wrote.',
      placeholder: 'DIR',
    }),
    'plan-json': text({
      description: 'The output of `terraform show -json`, instead of reports.',
      placeholder: 'FILE',
    }),
    state: text({ description: 'The state that `plan-json` is the plan of.', placeholder: 'STATE' }),
    states: stateList({
      description: 'The states whose reports are judged. By default, those that the change affects.',
      placeholder: 'STATE',
    }),
    base: text({
      description: "The revision that the change starts from. By default, the pull request's base.",
      placeholder: 'REVISION',
    }),
    commit: text({
      description: "The commit that reports must be for. By default the pull request's head, or else the checkout's.",
      placeholder: 'SHA',
    }),
  },
  outputs: {
    violations:
      'A JSON list of `{state, address, action, name, message}`. An update adds `attribute`, a replacement `replacedBy`.',
    accepted: 'The same, for the violations that `accept` names.',
    'null-outputs': 'A JSON list of `{state, address}`, for the outputs that turn null.',
  },
  examples: [
    ['plan-guard --plan-json plan.json --protect aws_db_instance', 'No database may be deleted or replaced'],
    ['plan-guard --reports reports --base main --recipe terraform-aws-eks-18', "Check your branch's migration"],
  ],
});

export type Inputs = InputsOf<typeof spec>;
export type Outcome = OutcomeOf<typeof spec>;
