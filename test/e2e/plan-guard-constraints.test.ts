import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { majorOf } from '#terraform/versions/majors';
import { writeFiles } from '#test/rig/files';
import { succeeded } from '#test/rig/process';
import { startRegistry, type Registry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { toolPath } from '#test/rig/tools';
import { BACKEND, data } from './plan-fixtures.ts';

const source = 'acme/eks/aws';
const PUBLISHED = ['16.5.0', '17.0.0-rc1', '17.0.0', '17.0.1', '17.1.0', '17.1.1', '18.0.0-rc1', '18.0.0', '19.2.0'];
const OPERATORS = ['', '= ', '!= ', '> ', '>= ', '< ', '<= ', '~> ', '~>'];
const BOUNDARIES = ['17', 'v17', '17.0', '17.1', '17.0.0', '17.0.1', '17.1.1', '17.0.0+build'];
const CONSTRAINTS = [
  ...OPERATORS.flatMap((operator) => BOUNDARIES.map((boundary) => operator + boundary)),
  ...['', '!= ', '> ', '>= ', '< ', '<= '].map((operator) => `${operator}18.0.0-rc1`),
  ...['~> 17, < 19', '~> 16, ~> 17.0', '>= 16, <= 18', '~> 17, != 19.1.0', '< 18.0.0.0'],
];

let registry: Registry;

beforeAll(async () => {
  registry = await startRegistry({ empty: true });
  for (const version of PUBLISHED) registry.publishModule(source, version, { 'main.tf': '' });
});

test.each([
  ['Terraform', 'terraform'],
  ['Terraform 1.5', toolPath('terraform-1.5.7', 'terraform')],
  ['OpenTofu', 'tofu'],
])("a module's constraint is read as the major that %s installs", async (_name, tool) => {
  const module = Object.fromEntries(CONSTRAINTS.map((version, index) => [`m${index}`, { source, version }]));
  const root = writeFiles(tempDir(), { 'main.tf.json': JSON.stringify({ module }) });
  succeeded(await terraform(root, ['get'], registry.env, tool));

  const manifest = readFileSync(join(root, '.terraform/modules/modules.json'), 'utf8');
  const { Modules } = JSON.parse(manifest) as { Modules: { Key: string; Version: string }[] };
  const installed = (index: number) => parseInt(Modules.find(({ Key }) => Key === `m${index}`)!.Version);
  expect(CONSTRAINTS.map((version) => [version, majorOf({ source, version }, 19)])).toEqual(
    CONSTRAINTS.map((version, index) => [version, installed(index)]),
  );
});

test('a recipe guards a call that "~> 17" takes to 18', async () => {
  const source = 'acme/queue/aws';
  registry.publishModule(source, '17.0.0', { 'main.tf': data('1', 'old') });
  registry.publishModule(source, '18.0.0', { 'main.tf': data('1', 'new') });
  const calling = (version: string) => ({
    'api/main.tf': `${BACKEND}module "queue" {\n  source = "${source}"\n  version = "${version}"\n}\n`,
  });
  const repo = Repo.create({
    '.gitignore': '.terraform\n*.tfstate*\n',
    'recipe.json5': `{ format: 1, sources: ['${source}'], major: 18, protect: ['terraform_data'] }`,
    ...calling('17.0.0'),
  });
  await apply(join(repo.dir, 'api'), registry.env);
  const base = repo.sha();
  repo.commit(calling('~> 17'));

  const shared = ['--base', base, '--reports', tempDir()];
  await runCommand(['plan', ...shared], { cwd: repo.dir, env: registry.env });
  const guard = await runCommand(['plan-guard', '--json', '--recipe', 'recipe.json5', ...shared], { cwd: repo.dir });
  expect(guard).toMatchObject({
    exitCode: 2,
    json: { violations: [{ address: 'module.queue.terraform_data.old', action: 'delete' }] },
  });
});
