import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { succeeded } from '#test/rig/process';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { startRegistry } from '#test/rig/registry/registry';
import { apply, terraform } from '#test/rig/terraform';
import { toolPath } from '#test/rig/tools';
import { BACKEND, data, writtenReports } from './plan-fixtures.ts';

const config = (rule: string) => ({ 'steadystate.json5': `{ rules: [{ paths: ['a'], ${rule} }] }` });

const OLDEST = toolPath('terraform-1.5.7', 'terraform');

test.each([
  ['Terraform', 'terraform'],
  ['OpenTofu', 'tofu'],
  ['Terraform 1.5', OLDEST],
])("with %s, values are shown, but no secret of a variable, a provider's schema or plan-env", async (_, tool) => {
  const { env } = await startRegistry();
  const code = (size: number) => `${BACKEND}
    variable "declared" { sensitive = true }
    variable "undeclared" {}
    data "local_sensitive_file" "key" { filename = "key" }
    data "local_file" "copy" { filename = "key" }
    ${data(`{ size = ${size}, a = "\${nonsensitive(var.declared)}${size}", b = "\${var.undeclared}${size}", c = "\${data.local_file.copy.content}${size}" }`)}`;
  const repo = Repo.create({
    'a/main.tf': code(1),
    'a/key': 'PLANTED-file',
    ...config("showValues: true, env: { TF_VAR_undeclared: { from: 'GIVEN' } }"),
  });
  const given = { ...env, TF_VAR_declared: 'PLANTED-declared' };
  const [directory, applied] = [join(repo.dir, 'a'), { ...given, TF_VAR_undeclared: 'PLANTED-given' }];
  await apply(directory, applied, { tool });
  repo.write({ 'a/main.tf': code(2) });

  const PATH = `${join(OLDEST, '..')}:${process.env.PATH}`;
  const { stdout, stderr } = await runCommand(['sweep', '--tool', tool === 'tofu' ? tool : 'terraform'], {
    cwd: repo.dir,
    env: { ...given, STEADYSTATE_ENV: 'GIVEN=PLANTED-given', ...(tool === OLDEST && { PATH }) },
  });
  expect(stdout).toContain('input.size: 1 would become 2');
  expect(stdout.match(/a sensitive value differs/g)).toHaveLength(3);
  expect(stdout + stderr).not.toContain('PLANTED');
});

test('a sensitive output stays hidden in the unit that depends on it, though Terragrunt drops its mark', async () => {
  const repo = Repo.create({
    'licence/terragrunt.hcl': '',
    'licence/main.tf': 'output "id" {\n  value = "PLANTED-output"\n  sensitive = true\n}\n',
    'a/terragrunt.hcl':
      'dependency "l" {\n  config_path = "../licence"\n}\ninputs = { id = dependency.l.outputs.id }\n',
    'a/main.tf': `variable "id" {}\n${data('{ id = var.id, size = 1 }')}`,
    ...config('showValues: true'),
  });
  const env = { TG_TF_PATH: 'terraform' };
  succeeded(await terraform(join(repo.dir, 'licence'), ['apply', '-auto-approve'], env, 'terragrunt'));

  const { stdout } = await runCommand(['plan', 'a'], { cwd: repo.dir });
  expect(stdout).toContain('input.size: 1 would be added');
  expect(stdout).not.toContain('PLANTED');
});

test('a pull request chooses neither showValues nor ignoreDrift, with its own plan or with ours', async () => {
  const repo = Repo.create({ 'a/main.tf': BACKEND + data('{ k = "old" }'), '.gitignore': '*.tfstate\n' });
  const directory = join(repo.dir, 'a');
  await apply(directory);
  const base = repo.sha();
  const rule = config("showValues: true, ignoreDrift: ['*.input.k']");
  const head = repo.commit({ 'a/main.tf': BACKEND + data('{ k = "new", l = "shown" }'), ...rule });
  await terraform(directory, ['init']);
  await terraform(directory, ['plan', '-out=plan']);
  repo.write({ 'plan.json': (await terraform(directory, ['show', '-json', 'plan'])).stdout });

  const valuesOf = async (sha: string, inputs: Record<string, string>) => {
    const event = { pull_request: { number: 1, base: { sha, ref: 'main' }, head: { sha: head, ref: 'update' } } };
    await runAction('terraform-plan', { cwd: repo.dir, event, inputs });
    return writtenReports(repo.dir).a!.changes[0]!.values;
  };
  for (const inputs of [{ states: 'a' }, { state: 'a', 'plan-json': 'plan.json' }] as Record<string, string>[]) {
    expect(await valuesOf(base, inputs)).toBeUndefined();
    expect(await valuesOf(head, inputs)).toEqual([{ path: 'input.l', after: '"shown"' }]);
  }
});
