/** No cheap provider finds a changed attribute when it refreshes, so the edits themselves are in test/aws. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { Env } from '#test/rig/environment';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { apply } from '#test/rig/terraform';
import { BACKEND, data } from './plan-fixtures.ts';

const FILE = 'resource "local_file" "a" {\n  filename = "made.txt"\n  content  = "PLANTED"\n}\n';

let repo: Repo, env: Env;

beforeAll(async () => {
  ({ env } = await startRegistry());
  repo = Repo.create({
    '.gitignore': '*.tfstate\n*.txt\n',
    'clean/main.tf': BACKEND + data('1'),
    'deleted/main.tf': BACKEND + FILE + data('local_file.a.id'),
    'ignored/main.tf': BACKEND + data('1'),
    'unapplied/main.tf': BACKEND + data('1'),
    'empty/main.tf': BACKEND + data('1'),
    'broken/main.tf': BACKEND + data('var.nothing'),
    'steadystate.json5': "{ rules: [{ paths: ['ignored'], ignoreDrift: ['*.input', '*.output'] }] }",
  });
  await Promise.all(['clean', 'deleted', 'ignored', 'unapplied'].map((state) => apply(join(repo.dir, state), env)));
  repo.commit({ 'ignored/main.tf': BACKEND + data('2') });
  rmSync(join(repo.dir, 'deleted/made.txt'));
  repo.write({ 'unapplied/main.tf': BACKEND + data('"PLANTED"') });
});

const fix = (...args: string[]) => runCommand(['fix', ...args], { cwd: repo.dir, env });

test('a state with nothing to fix is clean', async () => {
  const states = ['clean', 'ignored'].map((state) => ({ state, result: 'clean', left: [] }));
  expect(await fix('clean', 'ignored', '--json')).toMatchObject({ exitCode: 0, json: { changed: [], states } });
});

test('a deletion, an uncommitted edit and an empty state are explained, and stay in the code', async () => {
  const left = (address: string, why: string) => ({ address, why: expect.stringContaining(why) });
  const { exitCode, json, stdout, stderr } = await fix('deleted', 'unapplied', 'empty', '--json');
  expect(json).toEqual({
    changed: [],
    states: [
      {
        state: 'deleted',
        result: 'unfixed',
        left: [
          left('local_file.a', 'deleted outside Terraform'),
          left('terraform_data.a', 'follows from local_file.a'),
        ],
      },
      { state: 'unapplied', result: 'unfixed', left: [left('terraform_data.a', 'has not been applied')] },
      { state: 'empty', result: 'unfixed', left: [left('terraform_data.a', 'The state is empty')] },
    ],
  });
  expect(exitCode).toBe(2);
  expect(stdout + stderr).not.toContain('PLANTED');
  expect(repo.uncommitted()).toEqual(['unapplied/main.tf']);
});

test('a plan that fails is named, and costs no other state its result', async () => {
  const { exitCode, stdout } = await fix('broken', 'clean', '--dry-run');
  expect(stdout).toMatch(/broken +failed\nclean +clean/);
  expect(stdout).toContain('plan failed at broken/main.tf:5');
  expect(exitCode).toBe(1);
});

test('a state must be named', async () => {
  expect(await fix()).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/states/i) });
});
