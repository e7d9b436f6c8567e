import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { commandScript, SOURCE_ENV } from '#test/rig/entry-points';
import { cleanEnv, TOOL_PATH } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';
import { run } from '#test/rig/process';
import { tempDir } from '#test/rig/temp';
import { PROJECT_ROOT } from '#test/rig/tools';

const config = load(readFileSync(join(PROJECT_ROOT, 'examples/atlantis/repos.yaml'), 'utf8')) as {
  repos: [{ post_workflow_hooks: [{ run: string }] }];
  workflows: { steadystate: { plan: { steps: (string | { run: string })[] } } };
};

// What Atlantis runs for its built-in steps.
const BUILT_IN: Record<string, string> = {
  init: 'terraform init -input=false',
  plan: 'terraform plan -input=false -out "$PLANFILE"',
  show: 'terraform show -json "$PLANFILE" > "$SHOWFILE"',
};

const pins = (constraint: string) => `terraform {\n  required_version = "${constraint}"\n}\n`;
const BACKEND = 'terraform {\n  backend "local" {}\n}\n';

let github: FakeGitHub;
beforeAll(async () => {
  github = await FakeGitHub.start({
    files: {
      CODEOWNERS: '* @maintainer\nversions.tf\n',
      'api/main.tf': BACKEND,
      'api/versions.tf': pins('>= 1.7'),
      'web/main.tf': `${BACKEND}resource "terraform_data" "unapplied" {}\n`,
      'web/versions.tf': pins('>= 1.7'),
    },
  });
  github.protect({ requiredChecks: ['steadystate'] });
});
afterAll(() => github.stop());

/** Plans one project and runs the hook, with Atlantis's variables and none of a runner's. Returns the exit codes. */
async function atlantisPlan(pull: PullRequest, project: string) {
  const checkout = github.checkout(pull, { ref: 'head' });
  const bin = writeFiles(tempDir(), {
    steadystate: { executable: `#!/bin/sh\nexec node '${commandScript()}' "$@"\n` },
  });
  const [owner, name] = github.repository.split('/');
  const env = {
    ...(await cleanEnv()),
    ...SOURCE_ENV,
    PATH: bin + delimiter + TOOL_PATH,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_TOKEN: github.tokens.app,
    ...{ BASE_REPO_OWNER: owner, BASE_REPO_NAME: name, BASE_BRANCH_NAME: 'main' },
    ...{ PULL_NUM: String(pull.number), HEAD_COMMIT: pull.headSha, REPO_REL_DIR: project, WORKSPACE: 'default' },
    ...{ PLANFILE: join(checkout, project, 'default.tfplan'), SHOWFILE: join(checkout, project, 'default.json') },
  };
  const shell = async (script: string, cwd: string) => (await run('sh', ['-c', script], { cwd, env })).exitCode;

  let plan: number | null = 0;
  for (const step of config.workflows.steadystate.plan.steps) {
    if (plan === 0) plan = await shell(typeof step === 'string' ? BUILT_IN[step]! : step.run, join(checkout, project));
  }
  return { plan, hook: await shell(config.repos[0].post_workflow_hooks[0].run, checkout) };
}

test('an empty plan merges', async () => {
  const pull = github.openPullRequest({ files: { 'api/versions.tf': pins('>= 1.9') } });
  expect(await atlantisPlan(pull, 'api')).toEqual({ plan: 0, hook: 0 });
  expect(pull.merged).toBe(true);
});

test('a plan with changes is blocked, and goes to its owner', async () => {
  const pull = github.openPullRequest({ files: { 'web/versions.tf': pins('>= 1.9') } });
  expect(await atlantisPlan(pull, 'web')).toEqual({ plan: 0, hook: 0 });
  expect(github.mergeState(pull)).toBe('BLOCKED');
  expect(pull).toMatchObject({ assignees: ['maintainer'], comments: [{ body: expect.stringContaining('unapplied') }] });
});

test("a hidden resource is never planned, and gets no status, though the pull request is a person's", async () => {
  const files = { 'web/versions.tf': `${pins('>= 1.7')}data "external" "a" {}\n` };
  const pull = github.openPullRequest({ files, as: 'maintainer' });
  expect(await atlantisPlan(pull, 'web')).toEqual({ plan: 2, hook: 1 });
  expect(github.mergeState(pull)).toBe('BLOCKED');
});
