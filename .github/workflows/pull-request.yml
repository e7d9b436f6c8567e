# Takes a bot's pull request from a stale lock file to merged or triaged. People's pull requests pass untouched.
# `steadystate init` writes the workflow that calls this one. docs/workflows.md has the inputs.
name: pull-request

on:
  workflow_call:
    inputs:
      app-id: { type: string }
      environment: { type: string, default: steadystate-plan }
      runs-on: { type: string, default: ubuntu-latest }
      plan-runs-on: { type: string }
      shards: { type: number, default: 20 }
      # These go to the actions' inputs of the same names. An empty one takes the action's default.
      authors: { type: string, default: 'renovate[bot]' }
      dry-run: { type: boolean, default: false }
      tool: { type: string }
      tools-mirror: { type: string }
      parallelism: { type: number, default: 4 }
      timeout: { type: string }
      show-errors: { type: boolean, default: false }
      max-states: { type: number, default: 1 }
      max-age: { type: string }
      merge-method: { type: string }
      allowed-files: { type: string }
      close: { type: string }
      grace: { type: string }
      commands: { type: boolean, default: false }
      label: { type: string }
      fallback-assignees: { type: string }
      runbook-url: { type: string }
    secrets:
      private-key: { required: false }
      plan-env: { required: false }
      tools-mirror: { required: false }
      approve-token: { required: false }

permissions: {}

# A run cancels the one that waits in its group. So each head has its own, or an old head's run could cost the new one its check.
concurrency:
  group: steadystate-pull-request-${{ github.event.pull_request.number }}-${{ github.event.pull_request.head.sha || github.sha }}

env:
  # For create-github-app-token behind a proxy.
  NODE_USE_ENV_PROXY: 1

jobs:
  # Apart from `lock`, since the runner drops a job's output that holds a masked value, such as a `1` from `plan-env`.
  states:
    # This only saves work. The actions that write compare the whole login.
    if: >-
      github.event.pull_request.state == 'open' &&
      github.event.pull_request.head.repo.full_name == github.repository &&
      !startsWith(github.event.pull_request.head.ref, 'steadystate/fix/') &&
      contains(inputs.authors || 'renovate[bot]', github.event.pull_request.user.login)
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
    outputs:
      count: ${{ steps.states.outputs.count }}
      matrix: ${{ steps.states.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: states
        uses: steadystate/steadystate/actions/list-states@v1
        with:
          shards: ${{ inputs.shards }}
          mix-versions: true
          # Lists none for a pull request that is left to a rollout, which then costs no lock or plan job.
          authors: ${{ inputs.authors || 'renovate[bot]' }}
          tool: ${{ inputs.tool }}

  lock:
    needs: states
    if: needs.states.outputs.count != '0'
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
    outputs:
      head-moved: ${{ steps.lock.outputs.head-moved }}
    env:
      HAS_APP: ${{ inputs.app-id != '' && secrets.private-key != '' }} # zizmor: ignore[secrets-outside-env]
    steps:
      - name: Check for the App
        if: env.HAS_APP != 'true'
        run: |
          echo "::error::The App's id or key is missing. Set the variable STEADYSTATE_APP_ID and the secret STEADYSTATE_PRIVATE_KEY. Dependabot's runs see only Dependabot secrets, so store the key there too."
          exit 1
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: plan-env
        if: hashFiles('.github/actions/steadystate-setup/action.y*ml') != ''
        uses: steadystate/steadystate/actions/plan-env@v1
        with:
          plan-env: ${{ secrets.plan-env }} # zizmor: ignore[secrets-outside-env]
      - if: steps.plan-env.outcome == 'success'
        uses: ./.github/actions/steadystate-setup
        with:
          plan-env: ${{ steps.plan-env.outputs.json }}
          matrix: '{}'
      # A commit made with the workflow's own token would start no run.
      - id: app
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ inputs.app-id }}
          private-key: ${{ secrets.private-key }} # zizmor: ignore[secrets-outside-env]
          permission-contents: write
          permission-pull-requests: read
      - id: lock
        uses: steadystate/steadystate/actions/terraform-lock-upgrade@v1
        with:
          github-token: ${{ steps.app.outputs.token }}
          authors: ${{ inputs.authors }}
          dry-run: ${{ inputs.dry-run }}
          tool: ${{ inputs.tool }}
          install-tools: true
          tools-mirror: ${{ secrets.tools-mirror || inputs.tools-mirror }} # zizmor: ignore[secrets-outside-env]
          plan-env: ${{ secrets.plan-env }} # zizmor: ignore[secrets-outside-env]

  # This job runs the new provider's code. So it cannot write, and its environment gives it an identity of its own.
  plan:
    needs: [states, lock]
    if: needs.lock.outputs.head-moved != 'true'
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
      - uses: steadystate/steadystate/actions/terraform-plan@v1
        with:
          shard: ${{ matrix.shard }}
          authors: ${{ inputs.authors }}
          reports: ${{ runner.temp }}/reports
          parallelism: ${{ inputs.parallelism }}
          timeout: ${{ inputs.timeout }}
          show-errors: ${{ inputs.show-errors }}
          tool: ${{ inputs.tool }}
          install-tools: true
          tools-mirror: ${{ secrets.tools-mirror || inputs.tools-mirror }}
          plan-env: ${{ secrets.plan-env }}
      - uses: actions/upload-artifact@v7
        with:
          name: steadystate-reports-${{ matrix.shard }}
          path: ${{ runner.temp }}/reports
          overwrite: true
          retention-days: 7

  # The required check. GitHub counts a skipped job as passed, so this one always runs.
  merge-check:
    needs: [states, lock, plan]
    if: always()
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
      pull-requests: read
    env:
      HAS_APP: ${{ inputs.app-id != '' && secrets.private-key != '' }} # zizmor: ignore[secrets-outside-env]
    steps:
      - name: Check the earlier jobs
        if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        run: |
          echo "::error::An earlier job of this run did not succeed. If it lacked a secret: Dependabot's runs see only Dependabot secrets."
          exit 1
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - if: needs.plan.result == 'success'
        uses: actions/download-artifact@v8
        with:
          pattern: steadystate-reports-*
          path: ${{ runner.temp }}/reports
      # The workflow's own token could notify no team, and its merge would start no run on the base branch.
      # No permission is named, since a repository that a person owns would refuse `members`.
      - id: app
        if: env.HAS_APP == 'true' && (needs.states.result == 'success' || github.event_name == 'merge_group')
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ inputs.app-id }}
          private-key: ${{ secrets.private-key }} # zizmor: ignore[secrets-outside-env]
      - if: needs.plan.result == 'success'
        uses: steadystate/steadystate/actions/drift-triage@v1
        with:
          github-token: ${{ steps.app.outputs.token }}
          reports: ${{ runner.temp }}/reports
          authors: ${{ inputs.authors }}
          dry-run: ${{ inputs.dry-run }}
          tool: ${{ inputs.tool }}
          close: ${{ inputs.close }}
          grace: ${{ inputs.grace }}
          commands: ${{ inputs.commands }}
          label: ${{ inputs.label }}
          fallback-assignees: ${{ inputs.fallback-assignees }}
          runbook-url: ${{ inputs.runbook-url }}
      - uses: steadystate/steadystate/actions/plan-no-change-automerge@v1
        with:
          github-token: ${{ steps.app.outputs.token || github.token }}
          approve-token: ${{ secrets.approve-token }} # zizmor: ignore[secrets-outside-env]
          reports: ${{ runner.temp }}/reports
          authors: ${{ inputs.authors }}
          # Without the App this job can only read, which is enough to pass what affects no state.
          dry-run: ${{ inputs.dry-run || steps.app.outcome != 'success' }}
          tool: ${{ inputs.tool }}
          keep-auto-merge: true
          max-states: ${{ inputs.max-states }}
          max-age: ${{ inputs.max-age }}
          merge-method: ${{ inputs.merge-method }}
          allowed-files: ${{ inputs.allowed-files }}
