/** The workflows that `init` writes, under act. test/aws/set-up.test.ts takes them from an update to its merge. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { treeTrailer } from '#jobs/pull-request/fixes';
import { readReports } from '#terraform/plan/report-files';
import { initWorkflows, type InitWorkflows } from '#test/rig/act/init-workflows';
import { readWorkflow } from '#test/rig/act/workflow-file';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { PROJECT_ROOT } from '#test/rig/tools';

const root = (version: string) => `terraform {\n  required_version = ">= ${version}"\n  backend "local" {}\n}\n`;
const SKIPPED = { states: 'skipped', lock: 'skipped', plan: 'skipped' };

const HOOK = `inputs:
  plan-env:
    description: The values.
  matrix:
    description: The shard's values.
runs:
  using: composite
  steps:
    - if: github.job == 'plan'
      shell: bash
      env:
        VALUE: \${{ fromJSON(inputs.plan-env).HOOK_SECRET }} for \${{ fromJSON(inputs.matrix).team }}
      run: echo "TF_VAR_from_hook=$VALUE" >> "$GITHUB_ENV"
`;

const NEEDS_HOOK = `variable "from_hook" {
  validation {
    condition     = var.from_hook == "a \\"quoted\\" secret for blue"
    error_message = "The hook did not run."
  }
}
`;

describe('in a repository with one state', () => {
  let github: FakeGitHub, workflows: InitWorkflows;
  beforeAll(async () => {
    github = await FakeGitHub.start({
      files: {
        'api/versions.tf': root('1.0'),
        'api/main.tf': NEEDS_HOOK,
        'renovate.json': '{}',
        'steadystate.json5': "{ rules: [{ paths: ['api'], matrix: { team: 'blue' } }] }",
        '.github/actions/steadystate-setup/action.yaml': HOOK,
      },
    });
    workflows = await initWorkflows(github, { secrets: { STEADYSTATE_ENV: 'HOOK_SECRET=a "quoted" secret' } });
  });
  afterAll(() => github.stop());

  const update = (version: string, options = {}) =>
    github.openPullRequest({ files: { 'api/versions.tf': root(version) }, ...options });

  test("a person's pull request passes with no plan, no App and no write", async () => {
    github.calls.reset();
    const run = await workflows.pullRequest({
      pullRequest: update('1.1', { as: 'maintainer' }),
      vars: { STEADYSTATE_APP_ID: '' },
    });
    expect(run.results).toEqual({ ...SKIPPED, 'merge-check': 'success' });
    expect(github.calls.writes()).toEqual([]);
  });

  test("so does a fix's, though its author is among the authors", async () => {
    const [branch, message] = ['steadystate/fix/a', `Write it\n\n${treeTrailer('a')}`];
    github.commit({ files: { 'api/versions.tf': root('1.1.0') }, as: 'renovate[bot]', branch, message });
    const pull = github.openPullRequest({ branch });
    const run = await workflows.pullRequest({ pullRequest: pull });
    expect([run.results, pull.merged]).toEqual([{ ...SKIPPED, 'merge-check': 'success' }, false]);
  });

  test("a person's entry in the merge queue passes with no App", async () => {
    const event = github.mergeGroupEvent(update('1.1.1', { as: 'maintainer' }));
    const run = await workflows.pullRequest({ eventName: 'merge_group', event, vars: { STEADYSTATE_APP_ID: '' } });
    expect(run.results).toEqual({ ...SKIPPED, 'merge-check': 'success' });
  });

  test("a bot's pull request that affects no state passes, and is left to people", async () => {
    const pull = github.openPullRequest({ files: { 'package.json': '{}' } });
    const run = await workflows.pullRequest({ pullRequest: pull });
    expect(run.results).toEqual({ ...SKIPPED, states: 'success', 'merge-check': 'success' });
    expect(pull).toMatchObject({ merged: false, autoMerge: null, comments: [] });
  });

  test("it needs no App's key for that, and then keeps the auto-merge of another workflow", async () => {
    const pull = github.openPullRequest({ files: { 'go.mod': '' } });
    github.enableAutoMerge(pull, 'github-actions[bot]');
    const run = await workflows.pullRequest({ pullRequest: pull, secrets: { STEADYSTATE_PRIVATE_KEY: '' } });
    expect([run.conclusion, pull.merged]).toEqual(['success', true]);
    expect(run.log).not.toContain('a dry run leaves it on');
  });

  test('a new title for a closed update plans nothing, and does not pass', async () => {
    const pull = update('1.1.2');
    github.close(pull);
    const run = await workflows.pullRequest({ pullRequest: pull, event: { action: 'edited' } });
    expect(run.results).toEqual({ ...SKIPPED, 'merge-check': 'failure' });
  });

  test('a head that has been replaced is not planned, and does not pass', async () => {
    const pull = update('1.1.3');
    const event = github.pullRequestEvent(pull);
    github.push(pull, { 'api/versions.tf': root('1.1.4') });
    const run = await workflows.pullRequest({ pullRequest: pull, event });
    expect(run.results).toEqual({ states: 'success', lock: 'success', plan: 'skipped', 'merge-check': 'failure' });
  });

  test("a run that does not get the App's key fails the check, and says where Dependabot looks for it", async () => {
    const run = await workflows.pullRequest({ pullRequest: update('1.2'), secrets: { STEADYSTATE_PRIVATE_KEY: '' } });
    expect(run.results).toEqual({ states: 'success', lock: 'failure', plan: 'skipped', 'merge-check': 'failure' });
    expect(run.log).toContain('Dependabot secrets');
  });

  test('a dry run writes nothing, and the real run merges with what the hook gave the plan', async () => {
    const pull = update('1.3');
    github.calls.reset();
    const dry = await workflows.pullRequest({ pullRequest: pull, vars: { STEADYSTATE_DRY_RUN: 'true' } });
    expect(readReports(dry.artifactsDir).reports).toMatchObject([{ verdict: 'no-changes' }]);
    expect([dry.conclusion, github.calls.writes()]).toEqual(['success', []]);

    await workflows.pullRequest({ pullRequest: pull });
    expect(pull.merge).toMatchObject({ headSha: pull.headSha, via: 'auto-merge' });
  });

  test('a sweep before there is an App reports a plan that fails', async () => {
    const run = await workflows.sweep({ vars: { STEADYSTATE_APP_ID: '' }, secrets: { STEADYSTATE_PRIVATE_KEY: '' } });
    expect(run.conclusion).toBe('success');
    expect(github.issues({ label: 'steadystate:plan-failed' })).toHaveLength(1);
  });
});

test('a sweep of no states plans nothing and succeeds', async () => {
  const github = await FakeGitHub.start({ files: { 'README.md': 'Nothing yet.' } });
  const run = await (await initWorkflows(github)).sweep().finally(() => github.stop());
  expect(run.results).toEqual({ states: 'success', plan: 'skipped', triage: 'skipped' });
});

test.each(['pull-request', 'sweep'])('in %s.yml only the plan has an OIDC token, and nothing to write with', (name) => {
  const file = join(PROJECT_ROOT, `.github/workflows/${name}.yml`);
  const { plan, ...others } = readWorkflow(file).jobs;
  expect(plan).toMatchObject({ environment: '${{ inputs.environment }}' });
  expect(plan!.permissions).toEqual({ contents: 'read', 'id-token': 'write' });
  expect(JSON.stringify(plan)).not.toMatch(/private-key|approve-token|\(secrets\)/);
  expect(JSON.stringify(others)).not.toMatch(/id-token|"environment"|terraform-plan@/);
  expect(readFileSync(file, 'utf8')).toContain('environment: { type: string, default: steadystate-plan }');
});

test("in sweep.yml no expression reads a comment's text, and a stranger's reaches no secret and no sweep's queue", () => {
  const file = join(PROJECT_ROOT, '.github/workflows/sweep.yml');
  const text = readFileSync(file, 'utf8');
  expect(new Set(text.match(/github\.event\b[\w.*]*/g))).toEqual(
    new Set(
      ['comment.id', 'comment.user.type', 'issue.pull_request', 'issue.labels.*.name'].map(
        (at) => `github.event.${at}`,
      ),
    ),
  );
  expect(text.match(/group: .*/g)).toEqual([expect.stringContaining('inputs.commands && github.event.comment.id')]);
  const { states } = readWorkflow(file).jobs;
  expect(states!.permissions).toEqual({ contents: 'read', issues: 'read' });
  expect(JSON.stringify(states)).not.toContain('secrets');
});

// The runner drops an empty output of a job, which then equals '0'. act keeps it, so no run here shows that.
test("in sweep.yml a comment's run has a count of states too", () => {
  const text = readFileSync(join(PROJECT_ROOT, '.github/workflows/sweep.yml'), 'utf8');
  expect(text).toMatch(/ count: .*steps\.comment\..*'1'\) \|\| '0' }}/);
});

test('in rollout.yml no job has both an OIDC token and a way to write, and no secret can cost an output', () => {
  const { check, prepare, shards, plan, land } = readWorkflow(join(PROJECT_ROOT, '.github/workflows/rollout.yml')).jobs;
  expect(plan!.permissions).toEqual({ contents: 'read', 'id-token': 'write' });
  expect(prepare!.permissions).toEqual({ ...plan!.permissions, issues: 'read', 'pull-requests': 'read' });
  expect(JSON.stringify([prepare, plan])).not.toMatch(/private-key|approve-token|\(secrets\)|"outputs"/);
  expect(JSON.stringify([check, shards, land])).not.toMatch(/id-token|"environment"|plan-env|steadystate-setup/);
  expect(JSON.stringify(shards)).not.toContain('secrets');
  for (const job of [plan, land])
    expect(JSON.stringify(job)).toContain('"digest":"${{ needs.shards.outputs.digest }}"');
});
