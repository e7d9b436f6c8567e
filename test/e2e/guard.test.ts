import { afterEach, describe, expect, test } from '@jest/globals';
import { FakeGitHub, type Files } from '#test/rig/github/fake-github';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';

const pins = (version: string) =>
  `terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws", version = "${version}" }\n  }\n}\n`;
const locked = (...providers: string[]) =>
  providers.map((name) => `provider "registry.terraform.io/${name}" {\n  version = "1.0.0"\n}\n`).join('\n');
const RESOURCE = 'resource "aws_iam_user" "hidden" {}\n';
const FILES = {
  '.github/CODEOWNERS': '* @maintainer\nversions.*\n.terraform.lock.hcl\n',
  'api/main.tf': 'resource "random_id" "a" {}\n',
  'api/versions.tf': pins('5.0.0'),
  'api/.terraform.lock.hcl': locked('hashicorp/aws'),
};

describe('the action', () => {
  let github: FakeGitHub;
  afterEach(() => github.stop());

  async function guard(files: Files, { ref = 'merge', meanwhile }: { ref?: 'merge' | 'head'; meanwhile?: Files } = {}) {
    github = await FakeGitHub.start({ files: FILES });
    const pull = github.openPullRequest({ files, as: 'maintainer' });
    if (meanwhile) github.commit({ files: meanwhile });
    return runAction('version-file-guard', {
      cwd: github.checkout(pull, { ref }),
      github,
      event: github.pullRequestEvent(pull),
    });
  }

  test('passes a bump, and any change to a file that has an owner', async () => {
    const run = await guard({
      'api/versions.tf': pins('6.0.0'),
      'api/.terraform.lock.hcl': locked('hashicorp/aws', 'hashicorp/random'),
      'api/main.tf': FILES['api/main.tf'] + RESOURCE,
    });
    expect(run).toMatchObject({ exitCode: 0, outputs: { violations: '[]' } });
    expect(run.summary).toContain('Only versions change in 2 guarded files.');
    expect(github.calls).toHaveLength(0);
  });

  test('annotates a hidden resource, though the pull request gives the file an owner', async () => {
    const run = await guard({ 'api/versions.tf': pins('5.0.0') + RESOURCE, '.github/CODEOWNERS': '* @outsider\n' });
    const message = 'resource "aws_iam_user" "hidden" is added. Move this to a file that has an owner.';
    expect(run.exitCode).toBe(1);
    expect(JSON.parse(run.outputs.violations!)).toEqual([{ file: 'api/versions.tf', line: 6, message }]);
    expect(run.stdout).toContain(`::error file=api/versions.tf,line=6::${message}`);
  });

  test('fails a bump that deletes the lock file', async () => {
    const run = await guard({ 'api/versions.tf': pins('6.0.0'), 'api/.terraform.lock.hcl': null });
    expect(run.exitCode).toBe(1);
    expect(JSON.parse(run.outputs.violations!)).toEqual([
      { file: 'api/.terraform.lock.hcl', line: 1, message: expect.stringMatching(/is deleted.*Restore the pin/) },
    ]);
  });

  test('reads CODEOWNERS from the base as it is now, not as it was when the branch left it', async () => {
    const meanwhile = { '.github/CODEOWNERS': '* @maintainer\nmain.tf\n' };
    const run = await guard({ 'api/main.tf': RESOURCE }, { ref: 'head', meanwhile });
    expect(run.exitCode).toBe(1);
    expect(run.outputs.violations).toContain('api/main.tf');
  });
});

describe('the command', () => {
  const violationsOf = async (repo: Repo, ...args: string[]) => {
    const { exitCode, json } = await runCommand<{ violations: object[] }>(['guard', '--json', ...args], {
      cwd: repo.dir,
    });
    return { exitCode, violations: json.violations };
  };
  const at = (file: string, line: number, text: string) => ({ file, line, message: expect.stringContaining(text) });

  test('finds each way round review', async () => {
    const repo = Repo.create({ ...FILES, 'old/main.tf': '', 'old/versions.tf': RESOURCE });
    repo.branch('change');
    repo.commit({
      'api/.terraform.lock.hcl': locked('hashicorp/aws', 'other/tool'),
      'api/versions.tf.json': '{"data": {"external": {"a": {}}}}',
      'broken/versions.tf': 'terraform {\n  required_version = = 1\n}\n',
      'linked/versions.tf': { symlink: '../api/main.tf' },
      'old/versions.tf': null,
      'old/versions.txt': RESOURCE,
    });
    repo.write({ 'new/versions.tofu': RESOURCE });
    const { exitCode, violations } = await violationsOf(repo, '--base', 'main');
    expect(exitCode).toBe(2);
    expect(violations).toEqual([
      at('api/.terraform.lock.hcl', 5, 'gains registry.terraform.io/other/tool'),
      at('api/versions.tf.json', 1, 'data "external" "a" is added'),
      at('broken/versions.tf', 2, 'Cannot read this as HCL'),
      at('linked/versions.tf', 1, 'symlink'),
      at('new/versions.tofu', 1, 'is added'),
      at('old/versions.tf', 1, 'is removed'),
    ]);
  });

  test('follows symlinks and submodules, whatever they are called', async () => {
    const calls = ['linked', 'vendored'].map((name) => `module "${name}" {\n  source = "../${name}"\n}\n`);
    const repo = Repo.create({
      CODEOWNERS: '*.tf @maintainer\n',
      'api/main.tf': `terraform {\n  backend "local" {}\n}\n${calls.join('')}`,
      'api/pins.tf': { symlink: '../pins.txt' },
      'pins.txt': pins('5.0.0'),
    });
    repo.branch('change');
    repo.commit({ 'pins.txt': RESOURCE, linked: { symlink: 'elsewhere' }, docs: { symlink: 'README.md' } });
    repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.sha()},vendored`);
    repo.git('commit', '--message', 'Add a submodule');
    expect((await violationsOf(repo, '--base', 'main', '--head', 'change')).violations).toEqual([
      at('linked', 1, 'symlink'),
      at('pins.txt', 1, 'read as api/pins.tf'),
      at('vendored', 1, 'submodule'),
    ]);
  });

  test('judges what a merge carries into a file that the base has renamed', async () => {
    const commented = (middle: string) => `${pins('5.0.0')}/*\n\n\n${middle}\n\n*/\n`;
    const repo = Repo.create({ ...FILES, 'api/versions.tf': commented('') });
    repo.branch('change');
    repo.commit({ 'api/versions.tf': commented(RESOURCE) });
    repo.checkout('main');
    repo.commit({ 'api/versions.tf': null, 'api/owned.tf': commented('').replace(/\/\*|\*\//g, '#') });
    repo.branch('merge');
    repo.git('merge', '--no-edit', 'change');
    expect((await violationsOf(repo, '--base', 'main', '--head', 'change')).violations).toEqual([
      at('api/owned.tf', 9, 'is added'),
    ]);
  });

  test('takes no branch or tag of the pull request for the base', async () => {
    const origin = Repo.create(FILES);
    origin.branch('origin/main');
    origin.git('tag', 'main', origin.commit({ 'api/versions.tf': pins('5.0.0') + RESOURCE }));
    const clone = origin.clone('--depth=1', '--branch=origin/main');
    expect((await violationsOf(clone, '--base', 'origin/main')).violations).toEqual([
      at('api/versions.tf', 6, 'is added'),
    ]);
  });

  test('audits the tree when there is no base, with the files that are about to lose their owners', async () => {
    const repo = Repo.create({ ...FILES, 'web/versions.tf': `${pins('5.0.0')}provider "aws" {}\n` });
    expect(await violationsOf(repo, '--files', '**/main.tf')).toEqual({
      exitCode: 2,
      violations: [at('api/main.tf', 1, 'resource "random_id" "a"'), at('web/versions.tf', 6, 'provider "aws"')],
    });
  });

  test('guards only the named files where there is no CODEOWNERS', async () => {
    const repo = Repo.create({ 'api/main.tf': RESOURCE, 'api/versions.tf': pins('5.0.0') });
    expect(await violationsOf(repo, '--files', '**/versions.tf')).toEqual({ exitCode: 0, violations: [] });
  });
});

test("a unit's lock file may gain what its local source requires, as a root's may what its modules do", async () => {
  const repo = Repo.create({
    ...FILES,
    'live/terragrunt.hcl': 'terraform {\n  source = "../api"\n}\n',
    'live/.terraform.lock.hcl': locked('hashicorp/aws'),
  });
  const exitCodeWith = async (provider: string) => {
    repo.write({ 'live/.terraform.lock.hcl': locked('hashicorp/aws', provider) });
    return (await runCommand(['guard', '--base', 'main'], { cwd: repo.dir })).exitCode;
  };
  expect([await exitCodeWith('hashicorp/random'), await exitCodeWith('other/tool')]).toEqual([0, 2]);
});
