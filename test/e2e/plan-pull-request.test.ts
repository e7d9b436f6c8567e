import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { markSuperseded } from '#jobs/pull-request/superseded';
import type { Report } from '#terraform/plan/report';
import type { Files } from '#test/rig/files';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runAction, runnerTemp } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { toolPath } from '#test/rig/tools';
import { BACKEND, byState, data, requiring, shim, writtenReports } from './plan-fixtures.ts';

/** Commits the files on a branch, and checks out its test merge. */
function openPullRequest(repo: Repo, files: Files) {
  const base = repo.sha();
  repo.branch('update');
  const head = repo.commit(files);
  repo.git('checkout', '--quiet', '--detach', base);
  repo.git('merge', '--no-ff', '--no-edit', head);
  return {
    base,
    head,
    event: { pull_request: { number: 1, base: { sha: base, ref: 'main' }, head: { sha: head, ref: 'update' } } },
  };
}

const causes = (report?: Report) => report?.changes.map(({ address, cause }) => `${address} ${cause}`);

test('tells drift from the update, with the same local state and untracked inputs on the base', async () => {
  const drifted = `${BACKEND}variable "v" {}\n${data('var.v')}`;
  const repo = Repo.create({
    '.gitignore': '*.tfstate*\n*.tfvars\n',
    'drifted/main.tf': drifted,
    'drifted/terraform.tfvars': 'v = "old"',
    'clean/main.tf': BACKEND,
    'gone/main.tf': BACKEND,
    'untouched/main.tf': BACKEND,
  });
  await apply(join(repo.dir, 'drifted'));
  repo.write({ 'drifted/terraform.tfvars': 'v = "new"' });
  const { base, head, event } = openPullRequest(repo, {
    'drifted/main.tf': drifted + data('1', 'added'),
    'clean/main.tf': `${BACKEND}# A comment\n`,
    'new/main.tf': BACKEND + data('1'),
    gone: null,
  });
  const before = repo.git('status', '--porcelain', '--ignored');

  const step = await runAction('terraform-plan', { cwd: repo.dir, event });

  expect(step).toMatchObject({ exitCode: 0, outputs: { verdict: 'error' } });
  const reports = writtenReports(repo.dir);
  expect(Object.keys(reports).sort()).toEqual(['clean', 'drifted', 'gone', 'new']);
  expect(reports.clean).toMatchObject({ commit: head, verdict: 'no-changes', toolVersion: '1.15.5' });
  expect(reports.clean?.base).toBeUndefined();
  expect(causes(reports.drifted)).toEqual(['terraform_data.a unapplied', 'terraform_data.added upgrade']);
  expect(reports.drifted?.base).toMatchObject({
    commit: base,
    changes: [{ address: 'terraform_data.a', action: 'update' }],
  });
  expect(reports.new).toMatchObject({ changes: [{ cause: 'upgrade' }], base: { verdict: 'no-changes' } });
  expect(reports.gone?.error?.summary).toContain('deletes this state');
  expect(step.summary).toContain('terraform_data.added');
  expect(repo.git('status', '--porcelain', '--ignored')).toBe(before);
});

test('a stale lock file leads to the remedy, and once repaired the base is planned with its own', async () => {
  const { env } = await startRegistry();
  const main = (version: string) =>
    `${requiring('local', version)}resource "local_file" "f" {\n  filename = "f.txt"\n  content = "x"\n}\n`;
  const repo = Repo.create({ 'app/main.tf': main('1.2.2') });
  await apply(join(repo.dir, 'app'), env);
  repo.commit();
  repo.branch('update');
  repo.commit({ 'app/main.tf': main('2.9.0') });
  const plan = () => runCommand<{ reports: Report[] }>(['plan', '--base', 'main', '--json'], { cwd: repo.dir, env });

  const stale = await plan();
  expect(stale.exitCode).toBe(1);
  expect(stale.json.reports[0]?.error).toEqual({ phase: 'init', summary: expect.stringContaining('steadystate lock') });

  await terraform(join(repo.dir, 'app'), ['init', '-upgrade'], { ...env, TF_DATA_DIR: tempDir() });
  const { exitCode, json } = await plan();
  expect(exitCode).toBe(2);
  expect(json.reports).toMatchObject([
    { changes: [{ action: 'replace', cause: 'upgrade' }], base: { verdict: 'no-changes' } },
  ]);
});

test("from a shallow checkout of the head, fetches the base and plans it with the base's pinned version", async () => {
  const origin = Repo.create({ '.terraform-version': '1.5.7\n', 'app/main.tf': BACKEND + data('1') });
  const { base, head, event } = openPullRequest(origin, { '.terraform-version': '1.15.5\n' });
  const repo = origin.clone('--depth=1', '--branch=update');
  const used = join(tempDir(), 'used');
  const env = shim(
    `grep -q 1.5.7 ../.terraform-version && touch ${used}-$1 && exec ${toolPath('terraform-1.5.7', 'terraform')} "$@"`,
  );

  await runAction('terraform-plan', { cwd: repo.dir, event, env });

  const report = writtenReports(repo.dir).app;
  expect(report).toMatchObject({ commit: head, toolVersion: '1.15.5', base: { commit: base, verdict: 'changes' } });
  expect(causes(report)).toEqual(['terraform_data.a unapplied']);
  expect(repo.uncommitted()).toEqual([]);
  expect(existsSync(`${used}-plan`)).toBe(true);
});

test('a base that cannot see the state is an error, not drift', async () => {
  const outside = tempDir();
  const backend = `terraform {\n  backend "local" { path = "../../${outside.split('/').at(-1)}/state" }\n}\n`;
  const repo = Repo.create({ 'app/main.tf': backend + data('1') });
  await apply(join(repo.dir, 'app'));
  repo.write({ 'app/main.tf': backend + data('2') });

  const { json } = await runCommand<{ reports: Report[] }>(['plan', '--base', 'main', '--json'], { cwd: repo.dir });

  expect(byState(json.reports).app).toMatchObject({ verdict: 'changes', base: { verdict: 'error' } });
});

test('refuses a checkout that is not the pull request, and stands down once its head is superseded', async () => {
  const repo = Repo.create({ 'app/main.tf': BACKEND });
  const { head, event } = openPullRequest(repo, { 'app/main.tf': BACKEND + data('1') });
  repo.checkout('main');

  const refused = await runAction('terraform-plan', { cwd: repo.dir, event });
  expect(refused.exitCode).toBe(1);
  expect(refused.summary).toContain("nor GitHub's merge commit");

  repo.checkout('update');
  markSuperseded({ RUNNER_TEMP: runnerTemp(repo.dir) }, head);
  expect(await runAction('terraform-plan', { cwd: repo.dir, event })).toMatchObject({
    exitCode: 0,
    outputs: { verdict: 'skipped' },
  });
  expect(writtenReports(repo.dir)).toEqual({});
});

test('in a git hook, which sets GIT_DIR, the base is planned and the repository is left alone', async () => {
  const repo = Repo.create({ 'api/main.tf': BACKEND });
  repo.branch('update');
  repo.commit({ 'api/main.tf': BACKEND + data('1') });
  const config = repo.read('.git/config');
  const env = { GIT_DIR: join(repo.dir, '.git') };
  const { json } = await runCommand<{ reports: Report[] }>(['plan', '--base', 'main', '--json'], {
    cwd: repo.dir,
    env,
  });
  expect(causes(json.reports[0])).toEqual([expect.stringContaining('upgrade')]);
  expect(repo.read('.git/config')).toBe(config);
});
