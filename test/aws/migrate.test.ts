/** One story in order, since each start of the real AWS provider takes seconds. */
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { Env } from '#test/rig/environment';
import { succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';
import { REGION, startMoto } from './moto.ts';

const VERSION = '6.46.0';

const V1 = `variable "parameter_name" {}
variable "pattern" { default = "^[a-z]+$" }

resource "aws_ssm_parameter" "main" {
  name            = var.parameter_name
  type            = "String"
  value           = "planted"
  allowed_pattern = var.pattern
}

output "id" { value = aws_ssm_parameter.main.arn }
`;

const V2 = V1.replaceAll('parameter_name', 'name')
  .replace('^[a-z]+$', '.*')
  .replaceAll('main', 'this')
  .replace('output "id"', 'output "arn"');

const RECIPE = `{
  format: 2,
  sources: ['acme/setting/aws'],
  major: 2,
  inputs: { rename: { parameter_name: 'name' } },
  move: [{ from: 'aws_ssm_parameter.main', to: 'aws_ssm_parameter.this' }],
  guard: [{ resource: 'aws_ssm_parameter.this', attribute: 'allowed_pattern', effect: 'Any value would pass.', input: 'pattern' }],
}`;

const ROOT = `module "setting" {
  source  = "acme/setting/aws"
  version = "1.0.0"

  parameter_name = "stage"
}

output "setting" {
  value = module.setting.id
}

terraform {
  backend "local" {}
}

provider "aws" {
  region                  = "${REGION}"
  skip_metadata_api_check = true
}
`;

let repo: Repo, env: Env;

const steadystate = (...args: string[]) => runCommand(args, { cwd: repo.dir, env });
const inRoot = async (...args: string[]) => succeeded(await terraform(join(repo.dir, 'app'), args, env));
const edit = (from: string, to: string) =>
  repo.write({ 'app/main.tf': repo.read('app/main.tf').replace(from, () => to) });

beforeAll(async () => {
  const [moto, registry] = await Promise.all([startMoto(), startRegistry({ empty: true })]);
  await registry.publishRealProvider('hashicorp/aws', VERSION, `aws-${VERSION}`).prepare();
  registry.publishModule('acme/setting/aws', '1.0.0', { 'main.tf': V1 });
  registry.publishModule('acme/setting/aws', '2.0.0', { 'main.tf': V2 });
  env = { ...registry.env, ...moto.env, TF_PLUGIN_CACHE_DIR: tempDir() };
  repo = Repo.create({ '.gitignore': '*.tfstate*\n.terraform\n', 'setting-2.json5': RECIPE, 'app/main.tf': ROOT });
  await inRoot('init');
  await inRoot('apply', '-auto-approve');
  repo.commit();
  repo.branch('upgrade');
  edit('1.0.0', '2.0.0');
  repo.commit();
}, 600_000);

test('with no recipe, one run lists the renamed input, the dropped output and the changed default', async () => {
  const { exitCode, stdout } = await steadystate('migrate', 'app');
  expect(stdout).toMatch(/app\/main.tf:5.* has no input parameter_name/);
  expect(stdout).toMatch(/app\/main.tf:9.* has no output id/);
  expect(stdout).toContain('leaves out pattern, whose default changes from "^[a-z]+$" to ".*"');
  expect([exitCode, repo.uncommitted()]).toEqual([2, []]);
});

test('with the recipe, migrate and plan-guard both refuse the changed default', async () => {
  edit('setting.id', 'setting.arn');
  const migrated = await steadystate('migrate', '--recipe', 'setting-2.json5', '--json');
  const violation = {
    address: 'module.setting.aws_ssm_parameter.this',
    message: expect.stringMatching(/allowed_pattern.*Any value would pass.*pattern/),
  };
  expect(migrated).toMatchObject({ exitCode: 2, json: { tasks: [], states: [{ violations: [violation] }] } });

  repo.commit();
  const reports = ['--reports', tempDir()];
  await steadystate('plan', 'app', ...reports);
  const guarded = await steadystate(
    'plan-guard',
    '--recipe',
    'setting-2.json5',
    '--base',
    'main',
    '--json',
    ...reports,
  );
  expect(guarded).toMatchObject({ exitCode: 2, json: { violations: [violation] } });
  expect(migrated.stdout + migrated.stderr + guarded.stdout).not.toContain('planted');
});

test('with the old value set, it is safe, applies, and then plans empty', async () => {
  edit('"stage"', '"stage"\n  pattern = "^[a-z]+$"');
  expect(await steadystate('migrate', '--recipe', 'setting-2.json5', '--json')).toMatchObject({
    exitCode: 0,
    json: { changedDefaults: [], states: [{ result: 'safe' }] },
  });
  await inRoot('get');
  expect((await inRoot('apply', '-auto-approve')).stdout).toContain('0 added, 0 changed, 0 destroyed');
  expect((await inRoot('plan', '-detailed-exitcode')).stdout).toContain('No changes.');
});
