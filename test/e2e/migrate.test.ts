import { cpSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { TOOL_PATH } from '#test/rig/environment';
import { succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { toolPath } from '#test/rig/tools';

const V1 = {
  'main.tf': `variable "queue_name" {}
variable "workers" { default = 2 }
resource "terraform_data" "main" {
  count = 1
  input = "SECRET_IN_STATE"
  triggers_replace = var.queue_name
}
resource "terraform_data" "workers" { count = var.workers }
resource "terraform_data" "auth" { count = 1 }
module "pool" { source = "./pool" }
`,
  'pool/main.tf': 'resource "terraform_data" "node" {}\n',
};

const V2 = {
  'main.tf': `variable "name" {}
variable "workers" { default = 2 }
variable "topics" { default = {} }
resource "terraform_data" "this" {
  for_each = toset(["main"])
  input = "SECRET_IN_STATE"
  triggers_replace = var.name
}
resource "terraform_data" "auth" { count = 0 }
resource "terraform_data" "topic" { for_each = var.topics }
`,
};

const RECIPE = `{
  format: 1,
  sources: ['acme/queue/null'],
  major: 2,
  inputs: { rename: { queue_name: 'name' }, add: { topics: 'List the topics that exist.' } },
  move: [{ from: 'terraform_data.main[0]', to: 'terraform_data.this["main"]' }],
  forget: ['terraform_data.workers', 'module.pool'],
  forgetDeclared: ['terraform_data.auth'],
  adopt: [{ to: 'terraform_data.topic["{key}"]', keysOf: 'topics', owner: 'terraform_data.main[0]', id: '{name}:{key}' }],
  expect: ['move terraform_data.this["main"]'],
  afterApply: ['Drain the old workers.'],
}`;

const BACKEND = 'terraform {\n  backend "local" {}\n}\n';
const BLOCKS = 'migrate-queue-2.tf';
const SLOW = 300_000;

const call = (label = 'queue', more = '', name = '"jobs"', source = 'acme/queue/null') => `module "${label}" {
  source  = "${source}"
  version = "1.0.0"

  # Billing knows it by this name.
  queue_name = ${name} # never change
${more}}
`;

let registry;
beforeAll(async () => {
  registry = await startRegistry({ empty: true });
  for (const source of ['acme/queue/null', 'fork/queue/null']) {
    registry.publishModule(source, '1.0.0', V1);
    registry.publishModule(source, '2.0.0', V2);
  }
});

const repoWith = (files) => Repo.create({ '.gitignore': '*.tfstate*\n', 'queue-2.json5': RECIPE, ...files });
const steadystate = (repo, args, env = {}) => runCommand(args, { cwd: repo.dir, env: { ...registry.env, ...env } });
const migrate = (repo, ...args) => steadystate(repo, ['migrate', '--recipe', 'queue-2.json5', ...args]);
const results = ({ json }) => Object.fromEntries(json.states.map(({ state, result }) => [state, result]));

function upgrade(repo, files, edit = (text) => text) {
  repo.branch('upgrade');
  repo.commit(Object.fromEntries(files.map((file) => [file, edit(repo.read(file).replaceAll('1.0.0', '2.0.0'))])));
}

describe.each(['terraform', 'tofu'])('with %s', (tool) => {
  test(
    'one command takes 12 states from 1 to 2',
    async () => {
      const shapes = [
        call(),
        call('counted', '  count      = 2\n'),
        call('keyed', '  for_each   = toset(["a.b", "say \\"$${x}\\""])\n'),
        'module "app" {\n  source = "../../modules/app"\n}\n',
      ];
      const states = Array.from({ length: 12 }, (_, index) => `queues/q${String(index).padStart(2, '0')}`);
      const roots = Object.fromEntries(
        states.map((state, index) => [`${state}/main.tf`, `${BACKEND}\n${shapes[index % 4]}`]),
      );
      const repo = repoWith({ ...roots, 'modules/app/main.tf': call('inner') });
      const at = (state) => join(repo.dir, state);
      for (const [index, state] of states.entries()) {
        if (index < 4) await apply(at(state), registry.env, { tool });
        else cpSync(join(at(states[index % 4]), 'terraform.tfstate'), join(at(state), 'terraform.tfstate'));
      }
      const stateFiles = () => states.map((state) => repo.read(`${state}/terraform.tfstate`));
      const applied = stateFiles();
      const guard = async () => {
        const reports = ['--reports', tempDir(), '--tool', tool, '--json'];
        await steadystate(repo, ['plan', ...reports]);
        return steadystate(repo, ['plan-guard', '--recipe', 'queue-2.json5', '--base', 'main', ...reports]);
      };

      // Half have their input renamed by hand, so that their plans work and destroy. The other plans fail.
      upgrade(repo, [...Object.keys(roots), 'modules/app/main.tf'], (text) =>
        /"queue"|"keyed"/.test(text)
          ? text.replace('queue_name =', 'name =').replace('for_each   =', '\n  for_each =').replace('\n  \n', '\n\n')
          : text,
      );
      const before = await guard();
      expect(before.exitCode).toBe(2);
      expect(new Set(before.json.violations.map(({ state }) => state))).toEqual(new Set(states));
      expect(before.json.violations).toContainEqual(
        expect.objectContaining({ address: 'module.queue.terraform_data.workers[1]', action: 'delete' }),
      );

      const migrated = await migrate(repo, '--tool', tool);
      expect(migrated.stdout).toContain('Changed 16 files. 12 plans passed the guard.');
      expect(migrated.exitCode).toBe(0);
      expect(migrated.stdout).toMatch(
        /billed[^]*queues\/q03.* module\.app\.module\.inner\.module\.pool\.terraform_data\.node/,
      );
      expect(migrated.stdout).toMatch(/modules\/app\/main.tf:1.* Add topics[^]*Drain the old workers/);
      expect(migrated.stdout + migrated.stderr).not.toContain('SECRET_IN_STATE');
      expect(repo.read('modules/app/main.tf')).toBe(
        call('inner').replace('1.0.0', '2.0.0').replace('queue_name', 'name'),
      );
      expect(repo.uncommitted()).toHaveLength(16);
      expect(stateFiles()).toEqual(applied);
      const written = repo.uncommitted().map((file) => join(repo.dir, file));
      succeeded(await terraform(repo.dir, ['fmt', '-check', ...written], {}, tool));

      repo.commit();
      expect(await guard()).toMatchObject({ exitCode: 0, json: { violations: [] } });

      for (const state of states) {
        const env = { ...registry.env, TF_DATA_DIR: tempDir() };
        for (const args of [['init'], ['apply', '-auto-approve'], ['plan', '-detailed-exitcode']]) {
          succeeded(await terraform(at(state), args, env, tool));
        }
      }
      const again = await migrate(repo, '--tool', tool, '--json', ...states.slice(0, 4));
      expect([again.exitCode, again.json.changed, repo.uncommitted()]).toEqual([0, [], []]);
      expect(results(again)['queues/q07']).toBe('skipped');
    },
    SLOW,
  );

  test(
    'one file serves all workspaces of a directory',
    async () => {
      const perWorkspace =
        '  workers    = terraform.workspace == "prod" ? 2 : 0\n  for_each   = toset([terraform.workspace])\n';
      const repo = repoWith({
        'steadystate.json5': "{ rules: [{ paths: ['app'], workspaces: ['dev', 'prod'] }] }",
        'app/backend.tf': BACKEND.replace('{}', '{ workspace_dir = "states" }'),
        'app/main.tf': call('queue', perWorkspace, '"jobs-${each.key}"'),
      });
      for (const workspace of ['dev', 'prod']) await apply(join(repo.dir, 'app'), registry.env, { tool, workspace });
      upgrade(repo, ['app/main.tf'], (text) => text.replace('  for_each', '  topics = { mail = {} }\n  for_each'));

      const migrated = await migrate(repo, '--tool', tool, '--json', 'app:dev');
      expect(results(migrated)).toEqual({ 'app:dev': 'safe', 'app:prod': 'safe' });
      expect(migrated.json.states.map(({ forgotten }) => forgotten.length)).toEqual([2, 4]);
      expect(repo.read(`app/${BLOCKS}`)).toContain('id = "jobs-prod:mail"');
      succeeded(await terraform(join(repo.dir, 'app'), ['fmt', '-check', BLOCKS], {}, tool));

      repo.commit();
      await apply(join(repo.dir, 'app'), registry.env, { tool, workspace: 'prod' });
      const halfApplied = await migrate(repo, '--tool', tool, '--json');
      expect([halfApplied.exitCode, repo.uncommitted()]).toEqual([0, []]);
    },
    SLOW,
  );
});

describe('when something is in the way', () => {
  async function upgraded(names, source?) {
    const files = Object.fromEntries(
      names.map((name) => [`${name}/main.tf`, BACKEND + call('queue', '', '"jobs"', source)]),
    );
    const repo = repoWith(files);
    await apply(join(repo.dir, names[0]), registry.env);
    for (const name of names.slice(1))
      repo.write({ [`${name}/terraform.tfstate`]: repo.read(`${names[0]}/terraform.tfstate`) });
    upgrade(repo, Object.keys(files));
    return repo;
  }

  test(
    "each state's problem is its own, and a person's file stays",
    async () => {
      const repo = await upgraded(['good', 'broken', 'taken', 'old', 'renamed', 'relabelled', 'unreworked']);
      repo.write({
        'broken/terraform.tfstate': '{"version": 4, "SECRET_IN_STATE',
        [`taken/${BLOCKS}`]: '# Mine.\n',
        'old/main.tf': BACKEND + call(),
        'renamed/main.tf': repo.read('renamed/main.tf').replace('"jobs"', '"other"'),
        'relabelled/main.tf': repo.read('relabelled/main.tf').replace('module "queue"', 'module "jobs"'),
        'unreworked/main.tf': repo.read('unreworked/main.tf').replace('  # Billing', '  dropped = 1\n  # Billing'),
      });
      const migrated = await migrate(repo, '--json');
      expect(results(migrated)).toEqual({
        good: 'safe',
        broken: 'failed',
        taken: 'failed',
        old: 'skipped',
        renamed: 'unsafe',
        relabelled: 'unsafe',
        unreworked: 'unsafe',
      });
      expect(migrated.exitCode).toBe(1);
      expect(migrated.stdout).toContain('forced by triggers_replace');
      expect(migrated.stdout + migrated.stderr).not.toContain('SECRET_IN_STATE');
      expect([repo.read(`taken/${BLOCKS}`), repo.read('old/main.tf')]).toEqual(['# Mine.\n', BACKEND + call()]);
      expect(repo.read(`unreworked/${BLOCKS}`)).toBe(repo.read(`good/${BLOCKS}`));
      expect(existsSync(join(repo.dir, 'broken', BLOCKS))).toBe(false);
    },
    SLOW,
  );

  test(
    'a fork must be named, Terraform must be 1.7, an import can be skipped, and a dry run writes nothing',
    async () => {
      const repo = await upgraded(['app'], 'fork/queue/null');
      const fork = ['migrate', '--recipe', 'queue-2.json5', '--source', 'fork/queue/null'];
      expect(await migrate(repo)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining('name that with --source'),
      });

      const old = await steadystate(repo, fork, {
        PATH: `${dirname(toolPath('terraform-1.5.7', 'terraform'))}:${TOOL_PATH}`,
      });
      expect(old).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/OpenTofu 1\.7 or later.*v1\.5\.7/) });

      repo.commit({
        'app/main.tf': repo
          .read('app/main.tf')
          .replace('  # Billing', '  topics = { old = {}, new = {} }\n  # Billing'),
      });
      const dry = await steadystate(repo, [...fork, '--dry-run', '--skip-import', '*.topic["new"]']);
      expect(dry.stdout.match(/id = .*/g)).toEqual(['id = "jobs:old"']);
      expect(dry).toMatchObject({
        exitCode: 0,
        stdout: expect.stringContaining('from = module.queue.terraform_data.main[0]'),
      });
      expect(repo.uncommitted()).toEqual([]);
    },
    SLOW,
  );
});

test('refuses a call that can only install a later major', async () => {
  const repo = repoWith({ 'app/main.tf': BACKEND + call().replace('1.0.0', '~> 3') });
  const { exitCode, stdout, stderr } = await migrate(repo, 'app');
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining('asks for version 3')]);
});
