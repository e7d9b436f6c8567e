# Made by `npm run generate` from the job's spec.ts.
name: steadystate terraform-plan
description: Plans states and writes a report of each, which holds no values unless you ask.
inputs:
  states:
    description: The states to plan. By default those that the pull request or `base` affects, or else all.
  shard:
    description: The `shard` of a matrix entry from `list-states`.
  base:
    description: The revision to compare with. It is planned too wherever there are changes. By default the pull request's base.
  parallelism:
    description: How many states are planned at once. 4 becomes fewer where there is under 1 GiB of memory for each.
    default: '4'
  timeout:
    description: How long one plan may take with its init, such as `90s` or `1h`. `0` sets no limit.
    default: 30m
  reports:
    description: The folder for the reports. On a runner, by default one in the job's temp directory.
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
  authors:
    description: The bots whose pull requests are not planned where a rollout takes them over.
    default: renovate[bot]
  plan-json:
    description: Your own output of `terraform show -json PLAN`. The report is made from it, and nothing is run.
  state:
    description: The id of the state that `plan-json` is the plan of.
  commit:
    description: The commit that was planned. By default the pull request's head, or else the checkout's.
  base-plan-json:
    description: The plan of the same state on the base, to go with `plan-json`.
  terragrunt-version:
    description: The version of Terragrunt that made `plan-json`. An update of Terragrunt merges only with it.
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
  verdict:
    description: The worst of `error`, `incomplete`, `changes` and `no-changes`, or `skipped` when nothing was planned.
  reason:
    description: The outcome in a sentence or two.
  reports:
    description: The folder that holds the reports.
runs:
  using: node24
  main: ../../dist/terraform-plan/index.js
