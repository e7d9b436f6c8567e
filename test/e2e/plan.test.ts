import { cpSync, existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { DEFAULT_HOST } from '#terraform/addresses/providers';
import type { Report } from '#terraform/plan/report';
import { readReports } from '#terraform/plan/report-files';
import { writeFiles } from '#test/rig/files';
import { isRunning } from '#test/rig/is-running';
import { waitUntil } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runAction, startAction } from '#test/rig/run-action';
import { runCommand, type CommandOptions } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply } from '#test/rig/terraform';
import { PROJECT_ROOT, toolPath } from '#test/rig/tools';
import { BACKEND, byState, data, requiring, shim, writtenReports } from './plan-fixtures.ts';

const LOCK = '.terraform.lock.hcl';
const FIXTURES = join(PROJECT_ROOT, 'packages/terraform/src/plan/fixtures/terraform');
const listing = (dir: string) => readdirSync(dir, { recursive: true }).sort();

async function plan(args: string[], options: CommandOptions) {
  const result = await runCommand<{ reports: Report[] }>(['plan', '--json', ...args], options);
  return { ...result, reports: byState(result.json?.reports ?? []) };
}

test('no value or token gets out, past the setup-terraform wrapper, and a failure costs no other report', async () => {
  const repo = Repo.create({
    'changed/main.tf': `${BACKEND}variable "v" {}\n${data('{ CANARY_KEY = var.v }')}output "o" { value = "::error::CANARY" }\n`,
    'broken/main.tf': BACKEND + data('tonumber("CANARY")'),
    'old/main.tf': `${BACKEND}terraform {\n  required_version = "0.12.1"\n}\n`,
  });
  const seen = join(tempDir(), 'environment');
  const real = `#!/bin/sh\nenv >> ${seen}\nexec ${toolPath('main', 'terraform')} "$@"\n`;
  const wrapper = writeFiles(tempDir(), { 'terraform-bin': { executable: real } });
  const env = {
    ...shim('exit 0'),
    TERRAFORM_CLI_PATH: wrapper,
    TF_VAR_v: 'CANARY',
    TF_CLI_ARGS_plan: '-detailed-exitcode',
  };

  const step = await runAction('terraform-plan', { cwd: repo.dir, env, token: 'our-token' });

  const reports = writtenReports(repo.dir);
  expect(step.exitCode).toBe(0);
  expect(reports.changed?.changes.map(({ address }) => address)).toEqual(['output.o', 'terraform_data.a']);
  expect(reports.broken?.error).toEqual({
    phase: 'plan',
    summary: 'Invalid function argument. Correct the code.',
    file: 'broken/main.tf',
    line: 5,
  });
  expect(reports.old?.error?.summary).toContain('needs another version');
  expect(step.summary).toContain('steadystate plan broken --show-errors');
  expect(step.summary).toContain('set the input "show-errors"');
  expect(JSON.stringify([step, reports])).not.toContain('CANARY');
  expect(readFileSync(seen, 'utf8')).not.toMatch(/our-token|GITHUB_OUTPUT/);

  const local = await runCommand(['plan', 'broken', '--show-errors'], { cwd: repo.dir });
  expect(local).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('CANARY') });
});

test.each(['terraform', 'tofu'])(
  '%s downloads a provider once for parallel states, and leaves no trace',
  async (tool) => {
    const registry = await startRegistry();
    const main = `${BACKEND}${requiring('null', '3.3.0')}resource "null_resource" "a" {}\n`;
    const cwd = writeFiles(tempDir(), { 'a/main.tf': main });
    await apply(join(cwd, 'a'), registry.env, { tool });
    for (const name of ['b', 'foreign', 'linked', 'unlocked'])
      cpSync(join(cwd, 'a'), join(cwd, name), { recursive: true });
    const foreign = readFileSync(join(cwd, 'a', LOCK), 'utf8').replace(/"h1:.*"/g, `"h1:${'A'.repeat(43)}="`);
    writeFiles(cwd, {
      [`foreign/${LOCK}`]: foreign,
      [`linked/${LOCK}`]: { symlink: `../foreign/${LOCK}` },
      [`unlocked/${LOCK}`]: null,
    });
    const before = listing(cwd);
    const TMPDIR = tempDir();
    registry.resetTraffic();

    const { exitCode, reports, stderr } = await plan(['--tool', tool, '--parallelism', '5'], {
      cwd,
      env: { ...registry.env, TMPDIR },
    });

    expect(Object.values(reports).map(({ verdict }) => verdict)).toEqual(Array(5).fill('no-changes'));
    expect(exitCode).toBe(0);
    expect(Object.values(reports).filter(({ unlocked }) => unlocked)).toMatchObject([
      { state: 'unlocked', unlocked: ['hashicorp/null 3.3.0'] },
    ]);
    expect(stderr).toContain('no lock file pins: hashicorp/null 3.3.0');
    expect(registry.traffic.downloads).toBe(1);
    expect(listing(cwd)).toEqual(before);
    expect(listing(TMPDIR).filter((name) => String(name).startsWith('steadystate'))).toEqual([]);
    writeFiles(cwd, { [`foreign/${LOCK}`]: readFileSync(join(cwd, 'foreign', LOCK), 'utf8') + '#' });
    expect(readFileSync(join(cwd, 'linked', LOCK), 'utf8')).toBe(`${foreign}#`);
  },
);

test('plans workspaces with their var files and backend config, never creates one, and takes no lock', async () => {
  const rule =
    "paths: ['app'], workspaces: ['one', 'two', 'missing'], varFiles: ['{workspace}.tfvars'], backendConfig: ['workspace_dir=spaces']";
  const cwd = writeFiles(tempDir(), {
    'steadystate.json5': `{ rules: [{ ${rule} }] }`,
    'app/main.tf': `${BACKEND}variable "v" {}\n${data('var.v')}`,
    'app/one.tfvars': 'v = "applied"',
    'app/two.tfvars': 'v = "edited"',
    'app/missing.tfvars': 'v = ""',
  });
  await apply(
    join(cwd, 'app'),
    {},
    { workspace: 'one', initArgs: ['-backend-config=workspace_dir=spaces'], applyArgs: ['-var=v=applied'] },
  );
  cpSync(join(cwd, 'app/spaces/one'), join(cwd, 'app/spaces/two'), { recursive: true });
  const before = listing(cwd);

  const { reports } = await plan([], {
    cwd,
    env: shim('[ $1 = plan ] && ! echo "$*" | grep -q -- -lock=false && exit 1'),
  });

  expect(reports).toMatchObject({
    'app:one': { verdict: 'no-changes' },
    'app:two': { changes: [{ action: 'update' }] },
    'app:missing': { error: { summary: expect.stringContaining('The workspace does not exist.') } },
  });
  expect(listing(cwd)).toEqual(before);
});

test.each(['terraform', 'tofu'])('%s plans the workspaces of a bare local backend, and migrates none', async (tool) => {
  const cwd = writeFiles(tempDir(), {
    'steadystate.json5': "{ rules: [{ paths: ['*'], workspaces: ['one'] }] }",
    'app/main.tf': BACKEND + data('1'),
  });
  await apply(join(cwd, 'app'), {}, { workspace: 'one', tool });
  cpSync(join(cwd, 'app'), join(cwd, 'moved'), { recursive: true });
  writeFiles(cwd, { 'moved/main.tf': 'terraform {\n  backend "local" { workspace_dir = "elsewhere" }\n}\n' });
  const before = listing(cwd);

  expect((await plan(['--tool', tool], { cwd })).reports).toMatchObject({
    'app:one': { verdict: 'no-changes' },
    'moved:one': { error: { summary: expect.stringContaining('Local state lies beside the backend') } },
  });
  expect(listing(cwd)).toEqual(before);
});

test.each(['terraform', 'tofu'])("%s's common failures are named and placed", async (tool) => {
  const registry = await startRegistry({ empty: true });
  registry.publishProvider('hashicorp/null', ['1.0.0', '2.0.0']);
  const cwd = writeFiles(tempDir(), {
    'syntax/main.tf': `${BACKEND}locals {\n`,
    'variable/main.tf': `${BACKEND}variable "v" {}\n`,
    'stale/main.tf': requiring('null', '2.0.0'),
    [`stale/${LOCK}`]: `provider "${DEFAULT_HOST[tool]}/hashicorp/null" {\n  version = "1.0.0"\n}\n`,
    'provider/main.tf': BACKEND + requiring('absent', '1.0.0'),
    'precondition/main.tf': `${BACKEND}resource "terraform_data" "a" {
  lifecycle {
    precondition {
      condition     = path.module == ""
      error_message = "CANARY"
    }
  }
}
`,
  });

  const { reports } = await plan(['--tool', tool], { cwd, env: registry.env });

  expect(Object.values(reports).map(({ error }) => error)).toEqual([
    {
      phase: 'plan',
      summary: expect.stringMatching(/^Resource precondition failed/),
      file: 'precondition/main.tf',
      line: 7,
    },
    { phase: 'init', summary: expect.stringContaining('The provider hashicorp/absent was not found') },
    { phase: 'init', summary: expect.stringContaining('Run "steadystate lock"') },
    { phase: 'init', summary: expect.stringMatching(/^Unclosed configuration block/), file: 'syntax/main.tf', line: 4 },
    {
      phase: 'plan',
      summary: expect.stringMatching(/^No value for required variable: "\w+"/),
      file: 'variable/main.tf',
      line: 4,
    },
  ]);
});

test('a backend with no default workspace is told the one to use', async () => {
  const cwd = writeFiles(tempDir(), {
    'steadystate.json5': "{ rules: [{ paths: ['app'], workspaces: ['one'] }] }",
    'app/main.tf': `terraform {\n  backend "local" { workspace_dir = "spaces" }\n}\n${data('1')}`,
  });
  await apply(join(cwd, 'app'), {}, { workspace: 'one' });
  const refusal = `echo 'Error: Currently selected workspace "default" does not exist' >&2; exit 1`;

  const { reports } = await plan([], { cwd, env: shim(`[ -n "$TF_WORKSPACE" ] || { ${refusal}; }`) });

  expect(reports['app:one']?.verdict).toBe('no-changes');
});

test('a version other than the pinned one is warned of once, for directories that are merely named too', async () => {
  const cwd = writeFiles(tempDir(), {
    '.terraform-version': '1.5.7\n',
    'a/main.tf': BACKEND,
    'b/main.tf': 'locals {}',
  });
  const { exitCode, stderr } = await plan(['a', 'b'], { cwd });
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('a, b with terraform 1.15.5, not the pinned 1.5.7')]);
});

test('the environment cannot narrow a plan, and a missing program is named', async () => {
  const cwd = writeFiles(tempDir(), { 'app/main.tf': BACKEND + data('1') });
  const narrowed = await plan([], { cwd, env: { TF_CLI_ARGS_plan: '-target=terraform_data.other' } });
  expect(narrowed.exitCode).toBe(1);
  expect(narrowed.reports.app?.error?.summary).toContain('TF_CLI_ARGS_plan holds -target');

  const missing = await plan(['--tool', 'tofu'], { cwd, env: { PATH: '/usr/bin:/bin' } });
  expect(missing.reports.app?.error?.summary).toContain('Could not start "tofu"');
});

test('plans Terragrunt units and their base, and refuses extra_arguments that narrow', async () => {
  const registry = await startRegistry();
  const unit = (rest: string) => `include {\n  path = find_in_parent_folders("root.hcl")\n}\n${rest}`;
  const source = 'source = "${get_repo_root()}/module"';
  const repo = Repo.create({
    'root.hcl':
      'remote_state {\n  backend = "local"\n  config = { path = "${get_terragrunt_dir()}/terraform.tfstate" }\n}\n',
    'module/main.tf': `${BACKEND}${requiring('null', '3.3.0')}variable "v" {}\n${data('var.v')}`,
    'live/app/terragrunt.hcl': unit(`terraform {\n  ${source}\n}\ninputs = { v = "x" }\n`),
    'live/narrow/terragrunt.hcl': unit(
      `terraform {\n  ${source}\n  extra_arguments "fast" {\n    commands = ["plan"]\n    arguments = ["-refresh=false"]\n  }\n}\n`,
    ),
  });
  repo.write({ 'module/added.tf': data('1', 'added') });
  repo.git('add', '.');
  const before = listing(join(repo.dir, 'live'));

  const { reports } = await plan(['--base', 'main', '--tool', 'tofu'], { cwd: repo.dir, env: registry.env });

  expect(reports['live/app']).toMatchObject({
    toolVersion: '1.11.5',
    changes: [{ cause: 'unapplied' }, { cause: 'upgrade' }],
  });
  expect(reports['live/narrow']?.error?.summary).toContain('extra_arguments holds -refresh');
  // With no lock file, the two units may each fetch the provider. The base then has it.
  expect(registry.traffic.downloads).toBeLessThanOrEqual(2);
  expect(listing(join(repo.dir, 'live'))).toEqual(before);
});

describe('a state that hangs', () => {
  function hanging() {
    const repo = Repo.create({ 'hangs/main.tf': BACKEND, 'works/main.tf': BACKEND });
    const pidFile = join(tempDir(), 'pid');
    const hang = `touch ${LOCK}; echo $$ > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; exec sleep 300`;
    const env = shim(`case $PWD:$1 in */hangs:plan) ${hang};; esac`);
    return { repo, env, pidFile, stillRuns: () => isRunning(Number(readFileSync(pidFile, 'utf8'))) };
  }

  test('is stopped at the timeout', async () => {
    const { repo, env, stillRuns } = hanging();
    const { reports } = await plan(['--timeout', '6s', '--parallelism', '1'], { cwd: repo.dir, env });
    expect(reports.hangs?.error).toEqual({ phase: 'plan', summary: expect.stringContaining('timeout') });
    expect(reports.works?.verdict).toBe('no-changes');
    expect(stillRuns()).toBe(false);
  });

  test('is stopped when the job is cancelled, and its old report does not remain', async () => {
    const { repo, env, pidFile, stillRuns } = hanging();
    await runAction('terraform-plan', {
      cwd: repo.dir,
      inputs: { 'plan-json': join(FIXTURES, 'clean.json'), state: 'hangs' },
    });
    expect(Object.keys(writtenReports(repo.dir))).toEqual(['hangs']);
    const step = await startAction('terraform-plan', { cwd: repo.dir, env });
    await step.waitForOutput('works: no-changes');
    await waitUntil(() => existsSync(pidFile));

    step.signal('SIGINT');

    expect(await step.result).toMatchObject({ exitCode: 1, summary: expect.stringContaining('Cancelled') });
    expect(stillRuns()).toBe(false);
    expect(Object.keys(writtenReports(repo.dir))).toEqual(['works']);
    expect(repo.uncommitted()).toEqual([]);
  });
});

describe('plan-json', () => {
  const given = (name: string, ...rest: string[]) => [
    '--plan-json',
    join(FIXTURES, name),
    '--state',
    './app/',
    ...rest,
  ];

  test('makes a report with no Terraform and no repository', async () => {
    const [cwd, commit] = [tempDir(), 'a'.repeat(40)];
    const args = given(
      'provider-upgrade-head.json',
      '--base-plan-json',
      join(FIXTURES, 'provider-upgrade-base.json'),
      '--commit',
      commit,
    );
    const { exitCode, json } = await plan([...args, '--reports', 'out'], { cwd, env: shim('exit 1') });
    expect(exitCode).toBe(2);
    expect(json.reports).toMatchObject([
      { state: 'app', commit, changes: [{ cause: 'upgrade' }], base: { verdict: 'no-changes' } },
    ]);
    expect(readReports(join(cwd, 'out')).reports).toEqual(json.reports);
  });

  test('a dry run writes its report too, for the dry runs of later steps', async () => {
    const cwd = tempDir();
    await plan(given('clean.json', '--dry-run', '--reports', 'out'), { cwd });
    expect(readReports(join(cwd, 'out')).reports).toMatchObject([{ state: 'app' }]);
  });

  test.each([
    ['clean.json', 0],
    ['target.json', 1],
    ['errored.json', 1],
  ])("%s exits with %i, is of the checkout's commit, and writes nothing", async (name, code) => {
    const repo = Repo.create();
    const { exitCode, reports } = await plan(given(name), { cwd: repo.dir });
    expect([exitCode, reports.app?.commit, repo.uncommitted()]).toEqual([code, repo.sha(), []]);
  });

  test.each([
    [['--plan-json', 'huge.json', '--state', 'app'], 'huge.json: The file is larger than the limit of 256 MiB'],
    [['--plan-json', 'absent.json', '--state', 'app'], 'absent.json: There is no such file'],
    [['--plan-json', 'huge.json'], 'Input "state" is required'],
    [['--base-plan-json', 'huge.json'], 'needs "plan-json"'],
    [given('clean.json', '--commit', 'abc'), 'Input "commit" must be'],
  ])('refuses %j', async (args, message) => {
    const cwd = writeFiles(tempDir(), { 'huge.json': '' });
    truncateSync(join(cwd, 'huge.json'), 2 ** 28 + 1);
    const result = await plan(args, { cwd, env: { NODE_OPTIONS: '--max-old-space-size=100' } });
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  });
});
