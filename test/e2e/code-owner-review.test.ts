import { afterEach, expect, test } from '@jest/globals';
import { runWorkflow } from '#test/rig/act/run-workflow';
import { FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';

const pins = (constraint: string) => `terraform {\n  required_version = "${constraint}"\n}\n`;
const BUMP = { 'api/versions.tf': pins('>= 1.9') };

let github: FakeGitHub;
afterEach(() => github.stop());

async function requireReview(codeowners: string, ...requiredChecks: string[]) {
  const main = 'terraform {\n  backend "local" {}\n}\n';
  const files = { '.github/CODEOWNERS': codeowners, '.terraform-version': '1.15.5\n', 'api/main.tf': main };
  github = await FakeGitHub.start({ files: { ...files, 'api/versions.tf': pins('>= 1.7') } });
  github.addUser('api-owner');
  github.protect({ requiredChecks, requireCodeOwnerReview: true, dismissStaleReviews: true });
}

const run = async (name: string, pullRequest: PullRequest, secrets = {}) =>
  (await runWorkflow({ workflow: `examples/workflows/${name}.yml`, github, pullRequest, secrets })).conclusion;

test('with ownerless version files, an update merges unattended and a hidden resource is stopped', async () => {
  await requireReview('* @api-owner\nversions.tf\n', 'steadystate', 'version-file-guard');
  const hiding = github.openPullRequest({
    as: 'maintainer',
    files: { 'api/versions.tf': `${pins('>= 1.7')}resource "terraform_data" "hidden" {}\n` },
  });
  github.setCheck(hiding, { name: 'steadystate', conclusion: 'success' });
  expect(await run('version-file-guard', hiding)).toBe('failure');
  expect(() => github.merge(hiding)).toThrow('"version-file-guard" is failing');

  const update = github.openPullRequest({ files: BUMP });
  await run('pull-request', update);
  await run('version-file-guard', update);
  expect([update.merged, update.reviews]).toEqual([true, []]);
});

test('with a machine account as an owner, an update merges on its approval', async () => {
  await requireReview('* @api-owner\nversions.tf @api-owner @machine\n', 'steadystate');
  const update = github.openPullRequest({ files: BUMP });
  await run('pull-request', update, { STEADYSTATE_APPROVE_TOKEN: github.addUser('machine') });
  expect(update).toMatchObject({ merged: true, reviews: [{ author: 'machine', sha: update.headSha }] });
});
