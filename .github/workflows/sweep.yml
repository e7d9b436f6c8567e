# Plans every state, keeps one issue for each that has drifted, and brings held updates back.
# With `commands`, a comment starts no sweep: it may ask for one state's plan, or for a pull request that fixes it.
# `steadystate init` writes the workflow that calls this one. docs/workflows.md has the inputs.
name: sweep

on:
  workflow_call:
    inputs:
      app-id: { type: string }
      environment: { type: string, default: steadystate-plan }
      runs-on: { type: string, default: ubuntu-latest }
      plan-runs-on: { type: string }
      shards: { type: number, default: 20 }
      commands: { type: boolean, default: false }
      # These go to the actions' inputs of the same names. An empty one takes the action's default.
      authors: { type: string }
      dry-run: { type: boolean, default: false }
      tool: { type: string }
      tools-mirror: { type: string }
      parallelism: { type: number, default: 4 }
      timeout: { type: string }
      show-errors: { type: boolean, default: false }
      grace: { type: string }
      label: { type: string }
      fallback-assignees: { type: string }
      runbook-url: { type: string }
    secrets:
      private-key: { required: false }
      plan-env: { required: false }
      tools-mirror: { required: false }

permissions: {}

# A run cancels the one that waits in its group. Anyone can comment, so each comment has its own.
concurrency:
  group: steadystate-called-sweep${{ inputs.commands && github.event.comment.id || '' }}

env:
  # For create-github-app-token behind a proxy.
  NODE_USE_ENV_PROXY: 1

jobs:
  # Anyone's comment gets this far, so this job has no secret and cannot write. Only the action reads the comment's text.
  states:
    # What it asks of a comment only saves work. The action decides.
    if: >-
      !(inputs.commands && github.event_name == 'issue_comment') || (
        !github.event.issue.pull_request &&
        github.event.comment.user.type == 'User' &&
        contains(github.event.issue.labels.*.name, inputs.label || 'steadystate')
      )
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
      issues: read
    outputs:
      # Never empty: GitHub drops an empty output, and what is missing equals '0'.
      count: ${{ steps.states.outputs.count || (steps.comment.outputs.matrix && '1') || '0' }}
      matrix: ${{ steps.states.outputs.matrix || steps.comment.outputs.matrix }}
      # These are empty in a sweep.
      command: ${{ steps.comment.outputs.command }}
      only: ${{ steps.comment.outputs.states }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: comment
        if: inputs.commands && github.event_name == 'issue_comment'
        uses: steadystate/steadystate/actions/drift-command@v1
        with:
          step: accept
          has-app: ${{ inputs.app-id != '' }}
          label: ${{ inputs.label }}
          tool: ${{ inputs.tool }}
      - id: states
        if: steps.comment.outcome == 'skipped'
        uses: steadystate/steadystate/actions/list-states@v1
        with:
          all: true
          shards: ${{ inputs.shards }}
          mix-versions: true
          tool: ${{ inputs.tool }}

  # This job runs the providers' code. So it cannot write, and its environment gives it an identity of its own.
  plan:
    needs: states
    if: needs.states.outputs.count != '0'
    runs-on: ${{ inputs.plan-runs-on || inputs.runs-on }}
    environment: ${{ inputs.environment }}
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.states.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: plan-env
        if: hashFiles('.github/actions/steadystate-setup/action.y*ml') != ''
        uses: steadystate/steadystate/actions/plan-env@v1
        with:
          plan-env: ${{ secrets.plan-env }}
      - if: steps.plan-env.outcome == 'success'
        uses: ./.github/actions/steadystate-setup
        with:
          plan-env: ${{ steps.plan-env.outputs.json }}
          matrix: ${{ toJSON(matrix) }}
      - if: needs.states.outputs.command != 'fix'
        uses: steadystate/steadystate/actions/terraform-plan@v1
        with:
          shard: ${{ !needs.states.outputs.only && matrix.shard || '' }}
          states: ${{ needs.states.outputs.only }}
          reports: ${{ runner.temp }}/reports
          parallelism: ${{ inputs.parallelism }}
          timeout: ${{ inputs.timeout }}
          show-errors: ${{ inputs.show-errors }}
          tool: ${{ inputs.tool }}
          install-tools: true
          tools-mirror: ${{ secrets.tools-mirror || inputs.tools-mirror }}
          plan-env: ${{ secrets.plan-env }}
      - if: needs.states.outputs.command == 'fix'
        uses: steadystate/steadystate/actions/drift-command@v1
        with:
          step: fix
          states: ${{ needs.states.outputs.only }}
          reports: ${{ runner.temp }}/reports
          timeout: ${{ inputs.timeout }}
          show-errors: ${{ inputs.show-errors }}
          tool: ${{ inputs.tool }}
          install-tools: true
          tools-mirror: ${{ secrets.tools-mirror || inputs.tools-mirror }}
          plan-env: ${{ secrets.plan-env }}
      # A shard that broke off still hands over the reports that it made.
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: steadystate-reports-${{ matrix.shard }}
          path: ${{ runner.temp }}/reports
          overwrite: true
          retention-days: 7

  # It runs after a failed shard too: states with no report show as unknown, and their issues stay as they are.
  triage:
    needs: [states, plan]
    if: >-
      !cancelled() && needs.states.result == 'success' &&
      (needs.plan.result != 'skipped' || needs.states.outputs.command)
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: steadystate-reports-*
          path: ${{ runner.temp }}/reports
      # A sweep works before there is an App, but the workflow's own token can notify no team.
      # No permission is named, since a repository that a person owns would refuse `members`.
      - id: app
        if: inputs.app-id != ''
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ inputs.app-id }}
          private-key: ${{ secrets.private-key }} # zizmor: ignore[secrets-outside-env]
      - if: needs.states.outputs.command == '' || needs.states.outputs.command == 'recheck'
        uses: steadystate/steadystate/actions/drift-triage@v1
        with:
          github-token: ${{ steps.app.outputs.token || github.token }}
          reports: ${{ runner.temp }}/reports
          states: ${{ needs.states.outputs.only }}
          authors: ${{ inputs.authors }}
          dry-run: ${{ inputs.dry-run }}
          tool: ${{ inputs.tool }}
          grace: ${{ inputs.grace }}
          commands: ${{ inputs.commands }}
          label: ${{ inputs.label }}
          fallback-assignees: ${{ inputs.fallback-assignees }}
          runbook-url: ${{ inputs.runbook-url }}
      # Someone is waiting for a reply, also if a step above has failed.
      - if: ${{ !cancelled() && needs.states.outputs.command }}
        uses: steadystate/steadystate/actions/drift-command@v1
        with:
          step: answer
          github-token: ${{ steps.app.outputs.token || github.token }}
          has-app: ${{ steps.app.outcome == 'success' }}
          reports: ${{ runner.temp }}/reports
          dry-run: ${{ inputs.dry-run }}
          label: ${{ inputs.label }}
          fallback-assignees: ${{ inputs.fallback-assignees }}
