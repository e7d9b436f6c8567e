import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { TOOL_PATH } from '#test/rig/environment';
import { succeeded } from '#test/rig/process';
import { PRIVATE_HOST, startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { toolPath } from '#test/rig/tools';

const V1 = `variable "queue_name" {}
variable "retention" { default = 4 }
resource "terraform_data" "main" { triggers_replace = [var.queue_name, var.retention] }
output "url" { value = "u" }
`;
const V2 = V1.replaceAll('queue_name', 'name').replace('= 4', '= 14').replace('"url"', '"queue_url"');

const needing = (version) =>
  `terraform {\n  required_providers {\n    null = { source = "hashicorp/null", version = "${version}" }\n  }\n}\n`;
const POOL_1 = `${needing('3.2.4')}variable "pool_name" {}
resource "terraform_data" "role" {}
resource "terraform_data" "node" { input = terraform_data.role.id }
resource "null_resource" "spare" {}
`;
const POOL_2 = `${needing('>= 3.3')}variable "name" {}
variable "role" {}
resource "terraform_data" "kept" { input = var.role }
`;
const RECIPE = `{ format: 1, sources: ['acme/pool/null'], major: 2, inputs: { rename: { pool_name: 'name' } },
  forget: ['terraform_data.role', 'terraform_data.node', 'null_resource.spare'] }`;

const BACKEND = 'terraform {\n  backend "local" {}\n}\n';
const QUEUE = `${PRIVATE_HOST}/acme/queue/null`;
const LOCK = 'app/.terraform.lock.hcl';
const SLOW = 120_000;

const root = (release) =>
  `${BACKEND}module "queue" {\n  ${release}\n  queue_name = "jobs"\n}\noutput "url" { value = module.queue.url }\n`;
const pool = `module "pool" {\n  source    = "acme/pool/null"\n  version   = "1.0.0"\n  pool_name = "a"\n}\n`;

let registry;
beforeAll(async () => {
  registry = await startRegistry();
  registry.publishModule(QUEUE, '1.0.0', { 'main.tf': V1 });
  registry.publishModule(QUEUE, '2.0.0', { 'main.tf': V2 });
  registry.publishModule('acme/pool/null', '1.0.0', { 'main.tf': POOL_1 });
  registry.publishModule('acme/pool/null', '2.0.0', { 'main.tf': POOL_2 });
});

const repoWith = (files) => Repo.create({ '.gitignore': '*.tfstate*\n', 'pool-2.json5': RECIPE, ...files });
const migrate = (repo, args, env = {}) =>
  runCommand(['migrate', '--json', ...args], { cwd: repo.dir, env: { ...registry.env, ...env } });
const edit = (repo, from, to, file = 'app/main.tf') => repo.write({ [file]: repo.read(file).replace(from, to) });
const listed = ({ json }) =>
  [...json.tasks, ...json.changedDefaults].map(({ kind, name, line }) => `${kind} ${name} ${line}`);

test(
  'with no recipe and Terraform 1.5, one run lists all that a private module changes, and the plan is guarded',
  async () => {
    const old = toolPath('terraform-1.5.7', 'terraform');
    const run = (...args) => migrate(repo, ['app', ...args], { PATH: `${dirname(old)}:${TOOL_PATH}` });
    const repo = repoWith({ 'app/main.tf': root(`source = "${QUEUE}"\n  version = "1.0.0"`) });
    await apply(join(repo.dir, 'app'), registry.env, { tool: old });
    expect(await run()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('no module whose major') });

    repo.branch('upgrade');
    edit(repo, '1.0.0', '2.0.0');
    repo.commit();
    const first = await run();
    expect(listed(first)).toEqual([
      'input-gone queue_name 7',
      'input-required name 4',
      'output-gone url 9',
      'default-changed retention 4',
    ]);
    expect([first.exitCode, first.json.states[0].result, repo.uncommitted()]).toEqual([2, 'unsafe', []]);

    edit(repo, 'queue_name', 'name');
    edit(repo, 'queue.url', 'queue.queue_url');
    const [violation] = (await run()).json.states[0].violations;
    expect(violation).toMatchObject({ address: 'module.queue.terraform_data.main', action: 'replace' });
    expect(await run('--accept', violation.name)).toMatchObject({
      exitCode: 0,
      json: { states: [{ result: 'safe', accepted: [violation], calls: [{ from: '1.0.0', to: '2.0.0' }] }] },
    });
  },
  SLOW,
);

test(
  'a dry run of OpenTofu checks a git source, and says which version it cannot get',
  async () => {
    const module = Repo.create({ 'queue/main.tf': V1 });
    module.git('tag', 'v1.0.0');
    module.commit({ 'queue/main.tf': V2 });
    module.git('tag', 'v2.0.0');
    const at = (ref) => root(`source = "git::file://${module.dir}//queue?ref=${ref}"`);
    const repo = repoWith({ 'app/main.tf': at('v1.0.0'), 'lost/main.tf': at('v1.1.0'), 'typo/main.tf': at('v1.0.0') });
    repo.write({ 'app/main.tf': at('v2.0.0'), 'lost/main.tf': at('v2.0.0'), 'typo/main.tf': at('v2.9.0') });

    const { json } = await migrate(repo, ['--tool', 'tofu', '--dry-run']);
    expect(json.changedDefaults).toMatchObject([{ file: 'app/main.tf', name: 'retention', from: '4', to: '14' }]);
    expect(json.tasks).toHaveLength(6);
    expect(json.states).toMatchObject([
      { result: 'unchecked' },
      { calls: [{ defaultsNotCompared: expect.stringContaining('old version could not be read') }] },
      { calls: [{ notChecked: expect.stringContaining('new version could not be read') }] },
    ]);
  },
  SLOW,
);

test(
  'a named recipe goes on after several majors on one branch, and its preview shows no password',
  async () => {
    registry.publishModule(QUEUE, '3.0.0', { 'main.tf': V1.replace('= 4', '= 30') });
    const at = (version) => ({
      'app/main.tf': root(`source = "${QUEUE}"\n  version = "${version}"\n  db = "pg://me:PLANTED@db"`),
    });
    const recipe = `{ format: 1, sources: ['${QUEUE}'], major: 3, inputs: { rename: { db: 'database' } } }`;
    const repo = repoWith({ ...at('1.0.0'), 'queue-3.json5': recipe });
    repo.branch('upgrade');
    for (const version of ['2.0.0', '3.0.0']) repo.commit(at(version));

    const args = ['migrate', '--recipe', 'queue-3.json5', '--dry-run'];
    const { exitCode, stdout } = await runCommand(args, { cwd: repo.dir, env: registry.env });
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining('"pg://me:***@db"')]);
    expect(stdout).toMatch(/from version 1 to 3.*only if 2 is applied[^]*default changes from 14 to 30/);
  },
  SLOW,
);

test(
  'repairs the lock file with its platforms, and offers for deletion only what the final plan leaves unused',
  async () => {
    const repo = repoWith({ 'app/main.tf': BACKEND + pool });
    const inApp = async (...args) =>
      succeeded(await terraform(join(repo.dir, 'app'), args, { ...registry.env, TF_DATA_DIR: data }));
    const data = tempDir();
    await apply(join(repo.dir, 'app'), registry.env);
    await inApp('get');
    await inApp('providers', 'lock', '-platform=darwin_arm64');
    repo.commit();
    const { resources } = JSON.parse(repo.read('app/terraform.tfstate'));
    const role = resources.find(({ name }) => name === 'role').instances[0].attributes.id;
    edit(repo, '"1.0.0"', `"2.0.0"\n  role = "${role}"`);
    repo.write({
      'app/mine.tf': 'moved {\n  from = module.pool.terraform_data.node\n  to = module.pool.terraform_data.kept\n}\n',
    });

    const dry = await migrate(repo, ['--recipe', 'pool-2.json5', '--dry-run']);
    const forgotten = ['module.pool.null_resource.spare', 'module.pool.terraform_data.role'];
    expect(dry.json).toMatchObject({
      tasks: [],
      states: [{ result: 'unchecked', forgotten, forgottenFrom: 'blocks' }],
    });
    expect(repo.uncommitted()).not.toContain(LOCK);

    const { json, stdout, stderr } = await migrate(repo, ['--recipe', 'pool-2.json5']);
    expect(json.changed).toEqual([LOCK, 'app/main.tf', 'app/migrate-pool-2.tf']);
    expect(json.states).toMatchObject([
      {
        result: 'safe',
        forgotten: ['module.pool.null_resource.spare'],
        forgottenToKeep: [{ address: 'module.pool.terraform_data.role' }],
      },
    ]);
    expect(stdout + stderr).not.toContain(role);
    const repaired = repo.read(LOCK);
    expect([repaired.includes('"3.3.0"'), repaired.match(/h1:/g)?.length]).toEqual([true, 2]);
    await inApp('get');
    await inApp('providers', 'lock', '-platform=darwin_arm64');
    expect(repo.read(LOCK)).toBe(repaired);
  },
  SLOW,
);

test(
  "reads a Terragrunt unit's state though its input and its lock file no longer fit",
  async () => {
    const state = join(tempDir(), 'state');
    const repo = repoWith({
      'app/terragrunt.hcl': '',
      'app/main.tf': BACKEND.replace('{}', `{ path = "${state}" }`) + needing('3.2.4') + pool,
    });
    await apply(join(repo.dir, 'app'), registry.env);
    repo.commit();
    edit(repo, '3.2.4', '~> 3.3');
    edit(repo, '"1.0.0"', '"2.0.0"\n  role = "new"');

    const { json } = await migrate(repo, ['--recipe', 'pool-2.json5']);
    expect(json).toMatchObject({
      changed: [LOCK, 'app/main.tf', 'app/migrate-pool-2.tf'],
      states: [{ result: 'safe' }],
    });
    expect(json.states[0].forgotten).toHaveLength(3);
    expect(repo.read('app/main.tf')).toContain(needing('~> 3.3'));
  },
  SLOW,
);

test(
  "a version that is an expression is read from the state's own init, and a recipe advises on an output",
  async () => {
    const uses = 'locals {\n  release = "2.0.0"\n  url = module.queue.queue_url\n}\n';
    const repo = repoWith({
      'app/main.tf': root(`source = "${QUEUE}"\n  version = local.release`).replace('queue_name', 'name') + uses,
      'queue-2.json5': `{ format: 2, sources: ['${QUEUE}'], major: 2, outputs: { queue_url: 'It is null.' } }`,
    });
    const result = await migrate(repo, ['--recipe', 'queue-2.json5', '--tool', 'tofu', '--dry-run']);
    expect(listed(result).slice(-2)).toEqual(['output-gone url 9', 'output-changed queue_url 12']);
  },
  SLOW,
);
