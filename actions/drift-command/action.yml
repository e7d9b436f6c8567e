# Made by `npm run generate` from the job's spec.ts.
name: steadystate drift-command
description: Answers "/steadystate recheck" and "/steadystate fix" on a drift issue.
inputs:
  step:
    description: '`accept` the comment, work out a `fix`, or `answer`. Give each a job of its own.'
    required: true
  states:
    description: For `fix`, the output `states` of `accept`.
  reports:
    description: The folder that takes the plan job's result to `answer`. By default one in the job's temp directory.
  has-app:
    description: Whether `answer` has an App's token. Without one, `/steadystate fix` is refused.
    default: 'true'
  label:
    description: The label by which issues are found again. Use the same one on pull requests and in sweeps.
    default: steadystate
  fallback-assignees:
    description: Logins or `org/team` names to assign when no owner can be.
  branch:
    description: The branch that you apply. Only its drift gets issues. By default the repository's default branch.
  timeout:
    description: How long one plan may take with its init, such as `90s` or `1h`. `0` sets no limit.
    default: 30m
  show-errors:
    description: Print Terraform's errors in full, to the log only. They can hold secrets, so mind who can read it.
    default: 'false'
  install-tools:
    description: Install the versions of Terraform, OpenTofu and Terragrunt that each state asks for.
    default: 'false'
  tools-mirror:
    description: The address of a mirror to install them from, in place of their makers' sites.
  plan-env:
    description: "`NAME=value` lines. A state gets only those that its rule's `env` names with `from`."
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
  command:
    description: 'Of `accept`: `recheck` or `fix`, `refused` if only a reply is due, and otherwise empty.'
  states:
    description: 'Of `accept`: a JSON list of the one state to plan. Empty if there is none.'
  matrix:
    description: "Of `accept`: the plan job's `strategy.matrix`, with the state's `matrix` values. Empty if there is none."
  reason:
    description: What happened and why, in a sentence or two.
runs:
  using: node24
  main: ../../dist/drift-command/index.js
