import { expect, test } from '@jest/globals';
import { cleanEnv, type Env } from '#test/rig/environment';
import { FakeGitHub, type Files } from '#test/rig/github/fake-github';
import { run, succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { onCleanUp, tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';
import { BACKEND, data } from './plan-fixtures.ts';

async function repository(files: Files, env: Env = {}) {
  const github = await FakeGitHub.start({ files });
  onCleanUp(() => github.stop());
  return { github, cwd: github.checkout(), env };
}

type Repository = Awaited<ReturnType<typeof repository>>;

/** Sweeps one state, and returns its issue with the blocks of commands. Triage is not told which tool planned. */
async function sweep({ github, cwd, env }: Repository, state: string, ...flags: string[]) {
  const reports = tempDir();
  expect((await runCommand(['sweep', state, '--reports', reports, ...flags], { cwd, env })).exitCode).toBe(2);
  await runAction('drift-triage', { github, cwd, inputs: { reports } });
  const { body } = github.issues().find(({ title }) => title === `Drift in ${state}`)!;
  return { body, blocks: [...body.matchAll(/```sh\n([^]*?)```/g)].map(([, commands]) => commands!) };
}

/** Runs the commands that only look. */
async function paste(repo: Repository, state: string, ...flags: string[]) {
  const { blocks } = await sweep(repo, state, ...flags);
  const shell = { cwd: repo.cwd, env: { ...(await cleanEnv()), ...repo.env } };
  return succeeded(await run('sh', ['-c', blocks[0]!], shell)).stdout;
}

test("a stack's unit with mocks for plan alone is planned by Terraform, though OpenTofu is installed", async () => {
  const unit = (name: string) => `unit "${name}" {\n  source = "../catalog/${name}"\n  path = "${name}"\n}\n`;
  const repo = await repository({
    'my live/terragrunt.stack.hcl': unit('net') + unit('app'),
    'catalog/net/terragrunt.hcl': '',
    'catalog/net/main.tf': 'output "name" {\n  value = "net"\n}\n',
    'catalog/app/main.tf': `variable "name" {}\n${data('var.name')}`,
    'catalog/app/terragrunt.hcl': `dependency "net" {
  config_path = "../net"
  mock_outputs = { name = "mock" }
  mock_outputs_allowed_terraform_commands = ["plan"]
}
inputs = { name = dependency.net.outputs.name }
`,
  });

  expect(await paste(repo, 'my live/.terragrunt-stack/app')).toContain('Terraform will perform the following');
});

test.each([
  ['root', {}],
  ['unit', { 'app/terragrunt.hcl': '' }],
])('OpenTofu gets the var files that the backend of a %s reads', async (_, files) => {
  const [workspaces, { env }] = [tempDir(), await startRegistry()];
  const repo = await repository(
    {
      ...files,
      'steadystate.json5': "{ rules: [{ paths: ['app'], workspaces: ['blue'], varFiles: ['my vars.tfvars'] }] }",
      'app/my vars.tfvars': `folder = "${workspaces}"\n`,
      'app/main.tf': `variable "folder" {}\nterraform {\n  backend "local" {\n    workspace_dir = var.folder\n  }\n}\nresource "null_resource" "a" {}\n`,
    },
    env,
  );
  const elsewhere = `${repo.github.checkout()}/app`;
  for (const args of [['init'], ['workspace', 'new', 'blue']])
    succeeded(await terraform(elsewhere, args, { ...env, TF_VAR_folder: workspaces }, 'tofu'));

  expect(await paste(repo, 'app:blue', '--tool', 'tofu')).toContain('OpenTofu will perform the following');
});

test('with a variable unset the commands stop and the terminal stays, and with all set they apply once approved', async () => {
  const secrets = { PROD_PASSWORD: 'planted-password', TF_VAR_token: 'planted-token' };
  const repo = await repository(
    {
      'steadystate.json5': `{ rules: [{ paths: ['app'], env: {
        TF_VAR_password: { from: 'PROD_PASSWORD' }, 'TF_VAR_the-stage': "it's $prod in {path}" } }] }`,
      'app/terraform.tfvars': 'size = 1\n',
      'app/main.tf': `${BACKEND}variable "size" {}\nvariable "token" {}\nvariable "the-stage" {}
variable "password" {\n  default = "a guess"\n}
${data('[var.password, var.token, var.the-stage]')}`,
    },
    secrets,
  );
  const { body, blocks } = await sweep(repo, 'app');
  const [empty] = blocks as [string];
  expect(body).toMatch(/Planned with Terraform 1\.\d+\.\d+\. .* set `PROD_PASSWORD`, `TF_VAR_token`\./);
  expect(body).toContain('The state is empty: check the key and workspace first');
  expect(body).not.toMatch(/planted|terraform apply/);

  const env = await cleanEnv();
  const typed = (shell: string, text: string, more: Env) =>
    run(shell, ['-i'], { cwd: repo.cwd, env: { ...env, ...more }, stdin: `${text}\necho "still in $PWD."\n` });
  for (const [shell, unset] of [
    ['bash', 'PROD_PASSWORD'],
    ['sh', 'TF_VAR_token'],
  ] as const) {
    const { stdout, stderr } = await typed(shell, empty, { ...secrets, [unset]: '' });
    expect(stdout).toBe(`still in ${repo.cwd}.\n`);
    expect(stderr).toMatch(new RegExp(`${unset}: parameter (null or not set|not set or null)`));
  }
  expect((await typed('bash', empty, secrets)).stdout).toContain('* default');

  const given = { ...secrets, TF_VAR_password: 'old', 'TF_VAR_the-stage': 'old' };
  succeeded(await terraform(`${repo.cwd}/app`, ['apply', '-auto-approve'], given));
  const [, apply] = (await sweep(repo, 'app')).blocks as [string, string];
  const answer = (stdin: string) => run('sh', ['-c', apply], { cwd: repo.cwd, env: { ...env, ...secrets }, stdin });
  expect((await answer('no\n')).stdout).toContain('Apply cancelled');
  expect(succeeded(await answer('yes\n')).stdout).toContain("it's $prod in app");
  expect((await runCommand(['plan', 'app'], { cwd: repo.cwd, env: secrets })).exitCode).toBe(0);
});
