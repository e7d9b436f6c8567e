# Made by `npm run generate` from the job's spec.ts.
name: steadystate plan-guard
description: Fails when a plan destroys or changes something protected, or lacks a change that it should have.
inputs:
  protect:
    description: Resources that must not be deleted or replaced, and attributes that must not change. `*` matches anything.
  expect:
    description: 'Changes that every plan must have: a pattern, or an action and a pattern, such as `move PATTERN`.'
  recipe:
    description: Recipes, by name or file. Each guards the states that cross its module's major.
  accept:
    description: Violations to let pass, each by the name that it prints.
  source:
    description: Sources of forks of the recipe's module.
  reports:
    description: The folder of plan reports. In a workflow, by default the one that `terraform-plan` wrote.
  plan-json:
    description: The output of `terraform show -json`, instead of reports.
  state:
    description: The state that `plan-json` is the plan of.
  states:
    description: The states whose reports are judged. By default, those that the change affects.
  base:
    description: The revision that the change starts from. By default, the pull request's base.
  commit:
    description: The commit that reports must be for. By default the pull request's head, or else the checkout's.
  working-directory:
    description: A directory in the repository. State ids and printed paths stay relative to the repository's root.
    default: '.'
  github-token:
    description: The token for calls to GitHub, and for fetching what a shallow checkout lacks.
    default: ${{ github.token }}
  dry-run:
    description: Show the decision and change nothing.
    default: 'false'
  tool:
    description: '`terraform` or `tofu`, for states whose `tool` the config does not set.'
    default: terraform
outputs:
  violations:
    description: A JSON list of `{state, address, action, name, message}`. An update adds `attribute`, a replacement `replacedBy`.
  accepted:
    description: The same, for the violations that `accept` names.
  null-outputs:
    description: A JSON list of `{state, address}`, for the outputs that turn null.
runs:
  using: node24
  main: ../../dist/plan-guard/index.js
