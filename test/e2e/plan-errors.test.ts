import { expect, test } from '@jest/globals';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { BACKEND, writtenReports } from './plan-fixtures.ts';

test("show-errors puts the text in the log only, as no command and without plan-env's values", async () => {
  const passphrase = `${'correct horse battery staple '.repeat(4)}"end"`;
  const repo = Repo.create({
    'steadystate.json5': "{ rules: [{ paths: ['app'], env: { TF_VAR_phrase: { from: 'PHRASE' } } }] }",
    'app/main.tf': `${BACKEND}variable "phrase" {
  validation {
    condition     = var.phrase == ""
    error_message = "CANARY \${var.phrase}\\n::error::forged\\n##[add-path]forged."
  }
}
`,
  });

  const inputs = { 'show-errors': 'true', 'plan-env': `PHRASE='${passphrase}'` };
  const step = await runAction('terraform-plan', { cwd: repo.dir, inputs });

  const { app } = writtenReports(repo.dir);
  expect(app?.error).toMatchObject({ summary: expect.stringMatching(/^Invalid value for variable/), logged: true });
  expect(step.stdout).toContain('CANARY ***');
  expect(step.stdout.replace(/^::add-mask::.*/gm, '')).not.toContain('horse');
  expect(JSON.stringify([app, step.summary, step.outputs, step.commands])).not.toMatch(/CANARY|forged/);
});

test('a Terragrunt unit names the dependency that has not been applied', async () => {
  const repo = Repo.create({
    'vpc/terragrunt.hcl': '',
    'vpc/main.tf': 'output "id" { value = 1 }\n',
    'app/terragrunt.hcl':
      'dependency "vpc" {\n  config_path = "../vpc"\n}\ninputs = { id = dependency.vpc.outputs.id }\n',
    'app/main.tf': 'variable "id" {}\n',
  });

  await runAction('terraform-plan', { cwd: repo.dir, inputs: { states: 'app' } });

  expect(writtenReports(repo.dir).app?.error).toEqual({
    phase: 'plan',
    summary: 'A Terragrunt dependency has not been applied: "vpc". Apply it first, or give it mock_outputs.',
    file: 'app/terragrunt.hcl',
    line: 4,
  });
});
