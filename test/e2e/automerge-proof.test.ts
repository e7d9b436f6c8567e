/** The real plan job hands its reports to the real gate. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { readReports } from '#terraform/plan/report-files';
import { TOOL_PATH, type Env } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import type { FakeGitHub, Files, PullRequest } from '#test/rig/github/fake-github';
import { succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { automerge, repository } from './automerge-rig.ts';
import { LOCK, ownLock } from './lock-fixtures.ts';
import { BACKEND, data, requiring } from './plan-fixtures.ts';

const needing = (version: string) => `terraform {\n  required_version = ">= ${version}"\n}\n`;
const bump = (folder = 'api') => ({ [`${folder}/versions.tf`]: needing('1.6') });
const calling = (source: string) => `module "shared" {\n  source = ${source}\n}\n`;
const config = (rule: object) => ({ 'steadystate.json5': JSON.stringify({ rules: [rule] }) });

const start = (files: Files = {}) =>
  repository({ 'api/main.tf': BACKEND, 'api/versions.tf': needing('1.5'), 'web/main.tf': BACKEND, ...files });

/** Runs the plan job. Its `gate` runs the next one, in a fresh checkout of the same commit, as often as it is called. */
async function planned(github: FakeGitHub, pull: PullRequest, env?: Env) {
  const [reports, event, cwd] = [tempDir(), github.pullRequestEvent(pull), github.checkout(pull)];
  succeeded(await runAction('terraform-plan', { cwd: github.checkout(pull), event, env, inputs: { reports } }));
  const gate = async (inputs = {}, token?: string) => {
    const run = await automerge(github, pull, { cwd, event, token, inputs: { reports, 'max-states': 5, ...inputs } });
    run.finish();
    return run;
  };
  return { reports: readReports(reports).reports, gate };
}

const planThenGate = async (github: FakeGitHub, pull: PullRequest, env?: Env) =>
  (await planned(github, pull, env)).gate();

/** Plans `api` as the user's own pipeline would, and returns the file with the plan's JSON. */
async function ownPlan(cwd: string, env?: Env, tool?: 'tofu') {
  const inRoot = async (...args: string[]) => succeeded(await terraform(join(cwd, 'api'), args, env, tool)).stdout;
  await inRoot('init');
  await inRoot('plan', '-out=plan');
  return join(writeFiles(tempDir(), { 'plan.json': await inRoot('show', '-json', 'plan') }), 'plan.json');
}

async function gateOwnPlan(github: FakeGitHub, pull: PullRequest, cwd: string, given: object) {
  const [reports, event] = [tempDir(), github.pullRequestEvent(pull)];
  succeeded(await runAction('terraform-plan', { cwd, event, inputs: { ...given, state: 'api', reports } }));
  return automerge(github, pull, { inputs: { reports } });
}

const refusal = (reason: string | RegExp, exitCode = 1) => ({
  exitCode,
  result: 'refused',
  reason: typeof reason === 'string' ? expect.stringContaining(reason) : expect.stringMatching(reason),
});

describe('workspaces', () => {
  /** A root whose states lie outside the repository, as a backend's do. */
  async function applied(workspaces: string[], code = data('terraform.workspace')) {
    const store = tempDir();
    const backend = `terraform {\n  backend "local" {\n    path = "${store}/default"\n    workspace_dir = "${store}/named"\n  }\n}\n`;
    const dir = writeFiles(tempDir(), { 'main.tf': backend + code });
    for (const workspace of workspaces) await apply(dir, {}, { workspace });
    return { 'api/main.tf': backend + code };
  }

  test.each([[['default', 'prod']], [['prod']]])(
    'one that only the backend knows refuses, and the rule that the refusal names lets it merge: %j',
    async (workspaces) => {
      const github = await start(await applied(workspaces));
      const pull = github.openPullRequest({ files: bump() });
      const { reason, ...refused } = await planThenGate(github, pull);
      expect({ reason, ...refused }).toMatchObject(refusal('also holds prod, which no plan covers'));

      github.commit({ files: { 'steadystate.json5': `{ rules: [${/\{ paths.*?\}/.exec(reason!)![0]}] }` } });
      const { reports, gate } = await planned(github, pull);
      expect(reports.map(({ state }) => state).sort()).toEqual(workspaces.map((name) => `api:${name}`));
      await gate();
      expect(pull.merged).toBe(true);
    },
  );

  test("`ignoreWorkspaces` counts on the base branch, and not in the pull request's own config", async () => {
    const github = await start(await applied(['default', 'review-1']));
    const ignoring = config({ paths: ['api'], ignoreWorkspaces: ['review-*'] });
    const own = github.openPullRequest({ files: { ...bump(), ...ignoring } });
    expect(await planThenGate(github, own)).toMatchObject(refusal('also holds review-1'));

    github.commit({ files: ignoring });
    expect(await planThenGate(github, github.openPullRequest({ files: bump() }))).toMatchObject({ result: 'enabled' });
  });

  test.each([
    [['prod'], { result: 'enabled' }],
    [['default', 'prod'], refusal('also holds default')],
  ])('`default` counts only if it holds state: %j', async (workspaces, outcome) => {
    const github = await start({ ...(await applied(workspaces)), ...config({ paths: ['api'], workspaces: ['prod'] }) });
    expect(await planThenGate(github, github.openPullRequest({ files: bump() }))).toMatchObject(outcome);
  });

  test.each([
    [['prod'], { result: 'enabled' }],
    [['default', 'prod'], refusal('as when a hook selects one')],
  ])('a hook that selects one hides no other: %j', async (workspaces, outcome) => {
    const hook = 'before_hook "a" {\n commands = ["plan"]\n execute = ["terraform", "workspace", "select", "prod"]\n}';
    const github = await start({ ...(await applied(workspaces)), 'api/terragrunt.hcl': `terraform {\n${hook}\n}\n` });
    expect(await planThenGate(github, github.openPullRequest({ files: bump() }))).toMatchObject(outcome);
  });

  test("a plan made elsewhere has no list, so a root whose module reads the workspace's name must list them", async () => {
    const files = {
      'api/main.tf': BACKEND + calling('"../shared"'),
      'shared/main.tf': 'locals { a = terraform.workspace }',
    };
    const github = await start(files);
    const pull = github.openPullRequest({ files: bump() });
    const gate = async () => {
      const cwd = github.checkout(pull);
      return gateOwnPlan(github, pull, cwd, { 'plan-json': await ownPlan(cwd) });
    };
    expect(await gate()).toMatchObject(refusal('api may have workspaces (shared/main.tf:1)'));

    github.commit({ files: config({ paths: ['api'], workspaces: ['default'] }) });
    expect(await gate()).toMatchObject({ result: 'enabled' });
  });
});

describe('a shared module', () => {
  const SHARED = { 'api/main.tf': BACKEND + calling('"../shared"'), 'shared/versions.tf': needing('1.5') };

  test.each<[string, Files, Env]>([
    [
      "Terragrunt's run_cmd",
      { 'edge/terragrunt.hcl': 'terraform {\n  source = run_cmd("--terragrunt-quiet", "echo", "../shared")\n}\n' },
      {},
    ],
    [
      'an OpenTofu variable',
      {
        'edge/main.tf': `${BACKEND}variable "from" {}\n${calling('var.from')}`,
        ...config({ paths: ['edge'], tool: 'tofu' }),
      },
      { TF_VAR_from: '../shared' },
    ],
  ])('is planned in a state that reaches it through %s', async (_, edge, env) => {
    // Its resource exists only in `edge`, where nobody has applied it.
    const main = 'variable "n" { default = 1 }\nresource "terraform_data" "a" { count = var.n }\n';
    const api = `${BACKEND}module "shared" {\n  source = "../shared"\n  n = 0\n}\n`;
    const github = await start({ ...SHARED, ...edge, 'shared/main.tf': main, 'api/main.tf': api });
    const pull = github.openPullRequest({ files: bump('shared') });
    expect(await planThenGate(github, pull, env)).toMatchObject(refusal('The plan has changes in edge.'));
  });

  test('that init loads and `watch` leaves out is named, and leaves the merge to a person', async () => {
    const github = await start({
      ...SHARED,
      'api/main.tf': `${BACKEND}variable "from" {}\n${calling('var.from')}`,
      'other/main.tf': '',
      ...config({ paths: ['api'], tool: 'tofu', watch: ['other/**'] }),
    });
    const pull = github.openPullRequest({ files: bump() });
    const env = { TF_VAR_from: '../shared' };
    expect(await planThenGate(github, pull, env)).toMatchObject(refusal('Init loaded shared', 0));

    github.commit({ files: config({ paths: ['api'], tool: 'tofu', watch: ['shared/**'] }) });
    expect(await planThenGate(github, pull, env)).toMatchObject({ result: 'enabled' });
  });
});

describe('a base that moves after the plan', () => {
  const LOCALS = 'locals {\n  a = 1\n}\n';

  test.each<[string, Files]>([
    ['api/more.tf', { 'api/more.tf': LOCALS }],
    ['shared/main.tf', { 'shared/main.tf': LOCALS }],
    ['its rules in steadystate.json5', config({ paths: ['api'], backendConfig: ['path=other.tfstate'] })],
  ])('in %s refuses when only the gate runs again', async (changed, files) => {
    const github = await start({ 'api/main.tf': BACKEND + calling('"../shared"'), 'shared/main.tf': '' });
    const pull = github.openPullRequest({ files: bump() });
    const { gate } = await planned(github, pull);
    github.commit({ files });
    expect(await gate()).toMatchObject(refusal(`changed in ${changed}. Have Renovate rebase`));
    expect(github.calls.writes()).toEqual([]);
  });

  test('gets one fresh run, which merges', async () => {
    const github = await start();
    const pull = github.openPullRequest({ files: bump() });
    const { gate } = await planned(github, pull);
    github.commit({ files: { 'api/more.tf': LOCALS } });
    expect(await gate({}, github.tokens.app)).toMatchObject(refusal('starts a new run'));
    expect(github.readFile('api/more.tf', pull.headSha)).toBe(LOCALS);

    await gate({}, github.tokens.app);
    expect([github.calls.writes(), pull.merged]).toEqual([[], false]);

    await (await planned(github, pull)).gate({}, github.tokens.app);
    expect(pull.merged).toBe(true);
  });

  test('in other states, or in who owns this one, holds nothing up', async () => {
    const github = await start();
    const pull = github.openPullRequest({ files: bump() });
    const { gate } = await planned(github, pull);
    const rule = config({ paths: ['api'], ignoreDrift: ['terraform_data.a'] });
    github.commit({ files: { 'web/more.tf': LOCALS, 'db/main.tf': BACKEND, CODEOWNERS: '* @maintainer', ...rule } });
    await gate();
    expect(pull.merged).toBe(true);
  });

  test('while a direct merge waits for another check refuses', async () => {
    const github = await start();
    github.protect(undefined);
    const pull = github.openPullRequest({ files: bump() });
    const { gate } = await planned(github, pull);
    const stop = github.afterRequest(({ name }) => {
      if (!name.includes('check-runs')) return;
      stop();
      github.commit({ files: { 'api/more.tf': LOCALS } });
    });
    expect(await gate()).toMatchObject(refusal('api/more.tf'));
    expect(pull.merged).toBe(false);
  });

  test('to another branch refuses, also where no event tells of the old one', async () => {
    const github = await start();
    github.commit({ branch: 'staging', files: { 'api/more.tf': LOCALS } });
    const pull = github.openPullRequest({ files: bump() });
    const [cwd, reports] = [github.checkout(pull, { ref: 'head' }), tempDir()];
    succeeded(await runCommand(['plan', 'api', '--reports', reports], { cwd }));
    github.changeBase(pull, 'staging');
    expect(await automerge(github, pull, { cwd, inputs: { reports } })).toMatchObject(refusal('api/more.tf'));
  });

  test.each([
    ['web', 0],
    ['api', 1],
  ])("in %s ends the merge queue's run with %i", async (folder, exitCode) => {
    const github = await start();
    github.configure({ mergeQueue: true });
    const pull = github.openPullRequest({ files: bump() });
    // What the base did before the plan is no reason to fail.
    github.commit({ files: { 'api/earlier.tf': '' } });
    await planThenGate(github, pull);
    expect(pull.queued).toBeTruthy();

    github.commit({ files: { [`${folder}/more.tf`]: LOCALS } });
    const event = github.mergeGroupEvent(pull);
    const cwd = github.checkout(event.merge_group.head_ref.replace('refs/heads/', ''));
    const run = await runAction('plan-no-change-automerge', { cwd, github, event, eventName: 'merge_group' });
    expect(run).toMatchObject({ exitCode, outputs: { reason: expect.stringContaining('The merge queue') } });
  });
});

test('a plan of the head alone does not vouch for the test merge that is checked out', async () => {
  const github = await start();
  const pull = github.openPullRequest({ files: bump() });
  const given = { 'plan-json': await ownPlan(github.checkout(pull, { ref: 'head' })), commit: pull.headSha };
  github.commit({ files: { 'api/more.tf': data('1') } });
  expect(await gateOwnPlan(github, pull, github.checkout(pull), given)).toMatchObject(refusal('api/more.tf'));
});

test("a lock file that the user's own init tidies is no edit, and one that it upgrades is", async () => {
  const { env } = await startRegistry();
  const lock = await ownLock({ 'a.tf': requiring('random', '3.8.1'), 'b.tf': 'provider "null" {}\n' }, env);
  const github = await start({ 'api/random.tf': requiring('random', '>= 3.8.1'), [`api/${LOCK}`]: lock });
  const pull = github.openPullRequest({ files: bump() });
  const gate = async (edits: Files) => {
    const cwd = writeFiles(github.checkout(pull), edits);
    return gateOwnPlan(github, pull, cwd, { 'plan-json': await ownPlan(cwd, env, 'tofu') });
  };
  expect(await gate({ [`api/${LOCK}`]: null })).toMatchObject(refusal('uncommitted edits'));
  expect(await gate({})).toMatchObject({ result: 'enabled' });
});

test('as commands, a plan of a lock file that is not pushed proves nothing about the head', async () => {
  const { env } = await startRegistry();
  const lock = await ownLock({ 'main.tf': requiring('random', '3.8.1') }, env);
  const github = await start({ 'api/versions.tf': requiring('random', '3.8.1'), [`api/${LOCK}`]: lock });
  github.protect(undefined);
  const pull = github.openPullRequest({ files: { 'api/versions.tf': requiring('random', '3.9.0') } });
  const pipeline = async () => {
    const [cwd, reports] = [github.checkout(pull, { ref: 'head', depth: 0 }), tempDir()];
    const options = { cwd, github, env: { ...env, GITHUB_TOKEN: github.tokens.app } };
    await runCommand(['lock', 'api'], options);
    succeeded(await runCommand(['plan', 'api', '--reports', reports], options));
    const flags = ['--repository', github.repository, '--pull-request', String(pull.number), '--reports', reports];
    return {
      ...(await runCommand(['automerge', ...flags], options)),
      lock: readFileSync(join(cwd, 'api', LOCK), 'utf8'),
    };
  };

  const first = await pipeline();
  expect([first.exitCode, pull.merged]).toEqual([1, false]);
  expect(first.stdout + first.stderr).toContain(`planned with uncommitted edits to api/${LOCK}`);

  github.push(pull, { [`api/${LOCK}`]: first.lock });
  expect([(await pipeline()).exitCode, pull.merged]).toEqual([0, true]);
});

test('a new Terragrunt merges only on a plan that it made', async () => {
  const github = await start({ '.terragrunt-version': '1.0.5\n', 'unit/terragrunt.hcl': '', 'unit/main.tf': BACKEND });
  // The pinned build is 1.0.6, but does not know its own version. Terragrunt's releases do.
  const executable = `#!/bin/sh\n[ "$1" = --version ] && exec echo terragrunt version v1.0.6\nPATH='${TOOL_PATH}' exec terragrunt "$@"\n`;
  const env = { PATH: `${writeFiles(tempDir(), { terragrunt: { executable } })}:${TOOL_PATH}` };

  const ahead = github.openPullRequest({ files: { '.terragrunt-version': '1.0.7\n' } });
  expect(await planThenGate(github, ahead, env)).toMatchObject(refusal('Terragrunt version 1.0.6, but'));
  const pull = github.openPullRequest({ files: { '.terragrunt-version': '1.0.6\n' } });
  expect(await planThenGate(github, pull)).toMatchObject(refusal('Terragrunt version unknown'));
  expect(await planThenGate(github, pull, env)).toMatchObject({ result: 'enabled' });
});
