# Made by `npm run generate` from the job's spec.ts.
name: steadystate drift-triage
description: Turns plan reports into issues for each state's owners, and holds back the updates of drifted states.
inputs:
  reports:
    description: The folder of plan reports. By default, where `terraform-plan` left them in this job.
  states:
    description: In a sweep, the ids of the only states that were planned. Other states' issues and the dashboard stay as they are, and `grace` does not apply.
  close:
    description: 'When to close a pull request: `drifted` (its base has drift), `changed` (any change counts as drift, for pipelines with no base plan) or `never`. One that could not be brought back is held open instead.'
    default: drifted
  grace:
    description: How long a merged change may take to be applied, such as `2h`. Until then its drift gets no issue and holds no update back, unless a change was made by hand.
    default: '0'
  commands:
    description: Whether your workflow answers `/steadystate recheck` and `/steadystate fix`. Issues then offer them.
    default: 'false'
  label:
    description: The label by which issues are found again. Use the same one on pull requests and in sweeps.
    default: steadystate
  fallback-assignees:
    description: Logins or `org/team` names to assign when no owner can be.
  runbook-url:
    description: Your team's page on fixing drift. Issues link to it.
  max-writes:
    description: The most writes to GitHub in one run. The rest is left for the next run.
    default: '400'
  branch:
    description: The branch that you apply. Only its drift gets issues. By default the repository's default branch.
  authors:
    description: The logins whose pull requests are acted on. Dependabot's is `dependabot[bot]`, and a self-hosted bot has its own.
    default: renovate[bot]
  repository:
    description: The repository, as `owner/name`. By default the event's.
  pull-request:
    description: The pull request's number. By default the event's.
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
  opened:
    description: How many issues were opened or reopened. The dashboard is never counted.
  updated:
    description: How many issues were edited.
  closed:
    description: How many issues were closed.
  deferred:
    description: How many issues were left for the next run.
  pull-request:
    description: 'What became of the pull request: `closed`, `held` open until its drift is fixed, `left-open` for its owners, or `untouched`. Empty in a sweep.'
  reason:
    description: What happened and why, in a sentence or two.
runs:
  using: node24
  main: ../../dist/drift-triage/index.js
