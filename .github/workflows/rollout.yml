# Takes releases through the waves: edits, plans each state once, and merges what plans empty.
# `steadystate init` writes the workflow that calls this one. docs/workflows.md has the inputs.
name: rollout

on:
  workflow_call:
    inputs:
      app-id: { type: string }
      environment: { type: string, default: steadystate-plan }
      runs-on: { type: string, default: ubuntu-latest }
      plan-runs-on: { type: string }
      # These go to the action's inputs of the same names. An empty one takes the action's default.
      to: { type: string }
      now: { type: boolean, default: false }
      retry: { type: boolean, default: false }
      max-states: { type: number }
      shards: { type: number, default: 20 }
      authors: { type: string }
      dry-run: { type: boolean, default: false }
      tool: { type: string }
      tools-mirror: { type: string }
      parallelism: { type: number, default: 4 }
      timeout: { type: string }
      show-errors: { type: boolean, default: false }
      max-age: { type: string }
      merge-method: { type: string }
      wait: { type: string }
      held-pull-requests: { type: number, default: 5 }
      label: { type: string }
    secrets:
      private-key: { required: false }
      plan-env: { required: false }
      tools-mirror: { required: false }
      approve-token: { required: false }

permissions: {}

concurrency:
  group: steadystate-called-rollout

env:
  # For create-github-app-token behind a proxy.
  NODE_USE_ENV_PROXY: 1

jobs:
  # Apart from `prepare`, so that a repository with no rollout runs no hook and gets no deployment record.
  check:
    runs-on: ${{ inputs.runs-on }}
    permissions:
      contents: read
    outputs:
      idle: ${{ steps.check.outputs.idle }}
    env:
      HAS_APP: ${{ inputs.app-id != '' && secrets.private-key != '' }} # zizmor: ignore[secrets-outside-env]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: check
        uses: steadystate/steadystate/actions/terraform-rollout@v1
        with:
          step: check
          to: ${{ inputs.to }}
      - name: Check for the App
        if: steps.check.outputs.idle != 'true' && env.HAS_APP != 'true' && !inputs.dry-run
        run: |
          echo "::error::The App's id or key is missing, so nothing could land. Set the variable STEADYSTATE_APP_ID and the secret STEADYSTATE_PRIVATE_KEY."
          exit 1

  # It signs in to fetch private modules. `land` trusts its file, so it stays off the runners of `plan`.
  prepare:
    needs: check
    if: needs.check.outputs.idle != 'true'
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ inputs.environment }}
    permissions:
      contents: read
      id-token: write
      issues: read
      pull-requests: read
    steps:
      # The branch as it is now: the run that this one waited for may have landed more.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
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
          matrix: '{}'
      - uses: steadystate/steadystate/actions/terraform-rollout@v1
        with:
          step: prepare
          # No `.json`: Enterprise Server downloads every artifact into the folder of reports.
          prepared: ${{ runner.temp }}/prepared
          to: ${{ inputs.to }}
          now: ${{ inputs.now }}
          retry: ${{ inputs.retry }}
          max-states: ${{ inputs.max-states || '' }}
          shards: ${{ inputs.shards }}
          authors: ${{ inputs.authors }}
          max-age: ${{ inputs.max-age }}
          held-pull-requests: ${{ inputs.held-pull-requests }}
          label: ${{ inputs.label }}
          tool: ${{ inputs.tool }}
          install-tools: true
          tools-mirror: ${{ secrets.tools-mirror || inputs.tools-mirror }}
          plan-env: ${{ secrets.plan-env }}
      - uses: actions/upload-artifact@v7
        with:
          name: steadystate-prepared
          path: ${{ runner.temp }}/prepared
          overwrite: true
          retention-days: 7

  # Apart from `prepare`, since the runner drops a job's output that holds a masked value, such as a `1` from `plan-env`.
  shards:
    needs: prepare
    runs-on: ${{ inputs.runs-on }}
    permissions: {}
    outputs:
      count: ${{ steps.shards.outputs.count }}
      matrix: ${{ steps.shards.outputs.matrix }}
      commit: ${{ steps.shards.outputs.commit }}
      digest: ${{ steps.shards.outputs.digest }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: steadystate-prepared
          path: ${{ runner.temp }}
      - id: shards
        uses: steadystate/steadystate/actions/terraform-rollout@v1
        with:
          step: shards
          prepared: ${{ runner.temp }}/prepared

  # This job runs the new provider's code. So it cannot write, and its environment gives it an identity of its own.
  plan:
    needs: shards
    if: needs.shards.outputs.count != '0'
    runs-on: ${{ inputs.plan-runs-on || inputs.runs-on }}
    environment: ${{ inputs.environment }}
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.shards.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.shards.outputs.commit }}
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: steadystate-prepared
          path: ${{ runner.temp }}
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
      - uses: steadystate/steadystate/actions/terraform-rollout@v1
        with:
          step: plan
          prepared: ${{ runner.temp }}/prepared
          digest: ${{ needs.shards.outputs.digest }}
          shard: ${{ matrix.shard }}
          reports: ${{ runner.temp }}/reports
          parallelism: ${{ inputs.parallelism }}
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

  # With nothing to plan, it finishes earlier pull requests. After a failed shard, it lands what the others proved.
  land:
    needs: [shards, plan]
    if: ${{ !cancelled() && needs.shards.result == 'success' }}
    runs-on: ${{ inputs.runs-on }}
    # As long as the App's token lasts. The next run takes over what is left.
    timeout-minutes: 60
    permissions:
      contents: read
      issues: read
      pull-requests: read
    env:
      HAS_APP: ${{ inputs.app-id != '' && secrets.private-key != '' }} # zizmor: ignore[secrets-outside-env]
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.shards.outputs.commit }}
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: steadystate-prepared
          path: ${{ runner.temp }}
      - if: needs.plan.result != 'skipped'
        uses: actions/download-artifact@v8
        with:
          pattern: steadystate-reports-*
          path: ${{ runner.temp }}/reports
      # A pull request of the workflow's own token would get no checks. That token is enough for a dry run.
      # No permission is named, since a repository that a person owns would refuse `members`.
      - id: app
        if: env.HAS_APP == 'true'
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ inputs.app-id }}
          private-key: ${{ secrets.private-key }} # zizmor: ignore[secrets-outside-env]
      - uses: steadystate/steadystate/actions/terraform-rollout@v1
        with:
          step: land
          prepared: ${{ runner.temp }}/prepared
          digest: ${{ needs.shards.outputs.digest }}
          reports: ${{ runner.temp }}/reports
          github-token: ${{ steps.app.outputs.token || github.token }}
          approve-token: ${{ secrets.approve-token }} # zizmor: ignore[secrets-outside-env]
          authors: ${{ inputs.authors }}
          dry-run: ${{ inputs.dry-run }}
          tool: ${{ inputs.tool }}
          max-age: ${{ inputs.max-age }}
          merge-method: ${{ inputs.merge-method }}
          wait: ${{ inputs.wait }}
          held-pull-requests: ${{ inputs.held-pull-requests }}
          label: ${{ inputs.label }}
