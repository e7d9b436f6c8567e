import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { runWorkflow } from '#test/rig/act/run-workflow';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { startRegistry } from '#test/rig/registry/registry';
import { runAction } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';
import { apply } from '#test/rig/terraform';

const LOCK = '.terraform.lock.hcl';

test('a hand-edited resource opens an assigned issue, and repairing it closes that and brings the update back', async () => {
  const [registry, cloud] = [await startRegistry(), tempDir()];
  const root = (name: string, resource: string) =>
    `terraform {\n  backend "local" {\n    path = "${cloud}/${name}.tfstate"\n  }\n}\n\n${resource}\n`;
  const roots = {
    'api/main.tf': root('api', `resource "local_file" "motd" {\n  filename = "${cloud}/motd"\n  content  = "hello"\n}`),
    'api/versions.tf': 'terraform {\n  required_version = ">= 1.0"\n}\n',
    'web/main.tf': root('web', 'resource "terraform_data" "site" {}'),
  };
  const applied = writeFiles(tempDir(), roots);
  for (const name of ['api', 'web']) await apply(join(applied, name), registry.env);
  const rules = ['api', 'web'].map((name) => ({ paths: [name], matrix: { role: `plan-${name}` } }));
  const github = await FakeGitHub.start({
    files: {
      ...roots,
      [`api/${LOCK}`]: readFileSync(join(applied, 'api', LOCK), 'utf8'),
      'steadystate.json5': JSON.stringify({ rules }),
      CODEOWNERS: '/api/ @api-owner\nversions.tf\n',
    },
  });
  github.addUser('api-owner');
  const sweep = () => runWorkflow({ workflow: 'examples/workflows/drift-sweep.yml', github, env: registry.env });

  try {
    writeFileSync(join(cloud, 'motd'), 'edited by hand');
    const first = await sweep();
    expect(first).toMatchObject({ conclusion: 'success' });
    const roles = first.calls.flatMap(({ inputs }) => inputs['role-to-assume'] ?? []);
    expect(roles.sort()).toEqual(['plan-api', 'plan-web']);
    const [issue, dashboard] = github.issues();
    expect(issue).toMatchObject({ title: 'Drift in api', state: 'open', assignees: ['api-owner'] });
    expect(issue.body).toMatch(/`local_file\.motd`.*changed outside Terraform/);
    expect(dashboard.body).toContain('**50% clean**');

    const title = 'Update terraform to 1.1';
    const pull = github.openPullRequest({
      title,
      files: { 'api/versions.tf': roots['api/versions.tf'].replace('1.0', '1.1') },
    });
    const step = { cwd: github.checkout(pull), github, event: github.pullRequestEvent(pull), env: registry.env };
    await runAction('terraform-plan', step);
    expect((await runAction('drift-triage', step)).outputs).toMatchObject({ 'pull-request': 'closed', updated: '1' });

    writeFileSync(join(cloud, 'motd'), 'hello');
    expect(await sweep()).toMatchObject({ conclusion: 'success' });
    expect([issue.state, pull.title]).toEqual(['closed', `${title} (released by steadystate)`]);
    expect(dashboard.body).toContain('**100% clean**');
    expect(github.issues()).toHaveLength(2);
    expect(github.calls.unknown()).toEqual([]);
  } finally {
    await github.stop();
  }
});
