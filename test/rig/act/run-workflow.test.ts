import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { writeFiles } from '../files.ts';
import { FakeGitHub } from '../github/fake-github.ts';
import { startRegistry } from '../registry/registry.ts';
import { tempDir } from '../temp.ts';
import { runWorkflow } from './run-workflow.ts';

let github: FakeGitHub;
beforeEach(async () => void (github = await FakeGitHub.start({ protection: { requiredChecks: ['Gate'] } })));
afterEach(() => github.stop());

function scheduled(job: object) {
  const text = JSON.stringify({
    on: { schedule: [{ cron: '0 3 * * *' }] },
    jobs: { only: { 'runs-on': 'ubuntu-latest', ...job } },
  });
  return runWorkflow({ workflow: join(writeFiles(tempDir(), { 'sweep.yml': text }), 'sweep.yml'), github });
}

test('a pull request goes through jobs, artifacts and checks to its merge', async () => {
  const registry = await startRegistry({ empty: true });
  const pull = github.openPullRequest({ files: { 'head.txt': 'head' } });
  github.commit({ files: { 'base.txt': 'base+' } });
  github.enableAutoMerge(pull);
  const testMerge = pull.mergeSha;

  const run = await runWorkflow({
    workflow: 'test/rig/act/fixtures/pull-request.yml',
    github,
    pullRequest: pull,
    secrets: { KEY: 'first line\nsecond line' },
    vars: { VERSION: '1.15.5' },
    env: registry.env,
  });

  expect(run).toMatchObject({ conclusion: 'success', results: { plan: 'success', never: 'skipped', gate: 'success' } });
  const gate = run.jobs.find(({ id }) => id === 'gate')!;
  expect(gate.summary).toBe(`base+head 1 ${testMerge}\n`.repeat(2));
  const seen = JSON.parse(gate.outputs.look!.seen!);
  expect(seen).toMatchObject({ run: String(run.runId), issues: [403, 200] });
  expect(Object.fromEntries(seen.checks.map(({ name, status }) => [name, status]))).toEqual({
    'plan (a)': 'completed',
    'plan (b)': 'completed',
    Gate: 'in_progress',
  });
  expect(seen.checks[0].details_url).toContain(`/runs/${run.runId}/`);
  expect(run.calls).toContainEqual({
    action: 'hashicorp/setup-terraform@v3',
    job: 'plan',
    inputs: { terraform_version: '1.15.5' },
  });
  expect(pull.merged).toBe(true);
  expect(registry.traffic.blocked).toEqual([]);
});

test('a scheduled run checks out as asked, and fails with its step', async () => {
  github.commit({ branch: 'other', files: { 'a.txt': 'a' } });
  const run = await scheduled({
    steps: [
      { uses: 'actions/checkout@v5' },
      { uses: 'actions/checkout@v5', with: { ref: 'other', path: 'inner', 'fetch-depth': 0 } },
      {
        run: 'echo "on $(git branch --show-current), $(git -C inner branch --show-current) has $(git -C inner rev-list --count HEAD)"',
      },
      { uses: 'actions/upload-artifact@v4', with: { path: 'missing', 'if-no-files-found': 'error' } },
    ],
  });
  expect(run.log).toContain('on main, other has 2');
  expect(run.log).toContain('No files were found');
  expect(run).toMatchObject({ conclusion: 'failure', results: { only: 'failure' } });
});

test.each([
  [{ steps: [{ uses: 'actions/cache@v4' }] }, 'no stand-in for actions/cache@v4'],
  [{ steps: [{ uses: 'actions/checkout@v5', with: { depth: 0 } }] }, 'no input depth'],
  [{ 'runs-on': 'large', steps: [{ run: 'true' }] }, 'runs-on is unknown'],
  [{ strategy: { matrix: `\${{ fromJSON('{"include":[]}') }}` }, steps: [{ run: 'true' }] }, 'empty matrix'],
])('%j is refused', async (job, message) => {
  await expect(scheduled(job)).rejects.toThrow(message);
});
