import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';
import { runAction, runnerTemp } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { BACKEND, data } from './plan-fixtures.ts';

const pin = (version: string) => `terraform {\n  required_version = ">= ${version}"\n}\n`;

const drifting = (stateFile: string) => `terraform {
  backend "local" { path = "${stateFile}" }
}
variable "secret" { sensitive = true }
variable "plain" { default = "CANARY_DEFAULT" }
resource "terraform_data" "a" {
  input            = { CANARY_KEY = "CANARY_LITERAL", secret = var.secret, plain = var.plain }
  triggers_replace = var.secret
}
output "copied" { value = { CANARY_OUTPUT = nonsensitive(var.secret) } }
`;

const FAILING = `${BACKEND}variable "secret" {}\n${data('tonumber(var.secret)')}`;

test('a secret in variables, resources and outputs reaches no report, log, output, summary, issue or comment', async () => {
  const api = drifting(join(tempDir(), 'api.tfstate'));
  const applied = writeFiles(tempDir(), { 'main.tf': api });
  await apply(applied, { TF_VAR_secret: 'CANARY_APPLIED' });
  expect((await terraform(applied, ['init'])).exitCode).toBe(0);
  expect((await terraform(applied, ['plan'], { TF_VAR_secret: 'CANARY_GIVEN' })).stdout).toContain('CANARY_GIVEN');
  const github = await FakeGitHub.start({
    files: { 'api/main.tf': api, 'api/versions.tf': pin('1.0'), 'web/main.tf': FAILING, 'web/versions.tf': pin('1.0') },
  });
  const published: unknown[] = [];

  async function job(pull: PullRequest | undefined, ...steps: string[]) {
    const cwd = github.checkout(pull);
    const options = {
      cwd,
      github,
      event: pull && github.pullRequestEvent(pull),
      env: { TF_VAR_secret: 'CANARY_GIVEN' },
    };
    for (const step of steps) published.push(await runAction(step, options));
    const left = readdirSync(runnerTemp(cwd), { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    published.push(left.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')));
  }

  try {
    const drifted = github.openPullRequest({ files: { 'api/versions.tf': pin('1.1') } });
    await job(drifted, 'terraform-plan', 'drift-triage', 'plan-no-change-automerge');
    const failing = github.openPullRequest({ files: { 'web/versions.tf': pin('1.1') } });
    await job(failing, 'terraform-plan', 'drift-triage', 'plan-no-change-automerge');
    await job(undefined, 'terraform-plan', 'drift-triage');

    const sent = JSON.stringify(github.calls);
    expect([drifted.state, failing.state, github.issues().length]).toEqual(['closed', 'open', 3]);
    for (const text of [sent, JSON.stringify(published)]) {
      for (const said of ['terraform_data.a', 'output.copied', 'Invalid function argument'])
        expect(text).toContain(said);
      expect(text).not.toMatch(/canary/i);
    }
  } finally {
    await github.stop();
  }
});
