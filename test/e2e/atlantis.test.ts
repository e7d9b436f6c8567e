import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { runAtlantis } from '#test/rig/atlantis';
import { FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';
import { PROJECT_ROOT } from '#test/rig/tools';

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

const atlantisPlan = (pull: PullRequest, project: string) =>
  runAtlantis({ config: join(PROJECT_ROOT, 'examples/atlantis/repos.yaml'), github, pull, project });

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
