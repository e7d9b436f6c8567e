# Made by `npm run generate` from the job's spec.ts.
name: steadystate terraform-rollout
description: Takes a release to many states in waves, and lands it wherever the plan is empty.
inputs:
  to:
    description: The releases to roll out, such as `hashicorp/aws@6.46.0`. Without any, the waves follow one another.
  now:
    description: Let a wave follow without its `after`.
    default: 'false'
  max-states:
    description: The most states that one run takes on. By default there is no limit.
  step:
    description: '`check`, `prepare`, `shards`, `plan` or `land`: one step of a rollout on GitHub. Without it the command edits the work tree.'
  prepared:
    description: The file that `prepare` writes and the other steps read. On a runner, by default one in the job's temp directory.
  retry:
    description: 'For `prepare`: also plan what is remembered as held.'
    default: 'false'
  shards:
    description: 'For `prepare`: the most jobs to plan in.'
    default: '20'
  shard:
    description: 'For `plan`: the `shard` of an entry of `matrix`. By default all are planned.'
  digest:
    description: 'For `plan` and `land`: the output of that name, so that no plan job can have replaced `prepared`.'
  held-pull-requests:
    description: 'For `land`: the most pull requests open at once for updates that cause changes.'
    default: '5'
  label:
    description: The `label` of `drift-triage`, by which its issues are found.
    default: steadystate
  platforms:
    description: Platforms to record hashes for besides this machine's, unless the config sets a state's own.
  max-age:
    description: How old an empty plan may be, such as `6h` or `3d`.
    default: 24h
  merge-method:
    description: '`merge`, `squash` or `rebase`. By default the first of these that the repository allows.'
  approve-token:
    description: The token of a machine account that is a code owner. It approves each commit that may merge.
  wait:
    description: How long to wait for other checks before a direct merge, such as `90s` or `10m`.
    default: 10m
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
    description: The logins whose pull requests are acted on. Dependabot's is `dependabot[bot]`, and a self-hosted bot has its own.
    default: renovate[bot]
  repository:
    description: The repository, as `owner/name`. By default the event's.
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
  idle:
    description: 'From `check`: `true` if there is no target and no `rollout` in the config, so that no other step need run.'
  count:
    description: 'From `prepare` and `shards`: how many states need a plan.'
  matrix:
    description: 'From `prepare` and `shards`: the matrix of the plan job, as JSON.'
  commit:
    description: 'From `prepare` and `shards`: the commit for `plan` to check out.'
  digest:
    description: 'From `prepare` and `shards`: the SHA-256 of `prepared`.'
  landed:
    description: 'From `land`: how many states took a release.'
  held:
    description: How many are held.
  waiting:
    description: How many wait.
  reason:
    description: What happened, in a sentence.
runs:
  using: node24
  main: ../../dist/terraform-rollout/index.js
