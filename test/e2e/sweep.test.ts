import { expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { BACKEND, data } from './plan-fixtures.ts';

const monorepo = () =>
  writeFiles(tempDir(), {
    CODEOWNERS: '* @maintainer\n/api/ @api-owner\n',
    'steadystate.json5': "{ rules: [{ paths: ['noisy'], ignoreDrift: ['terraform_data.*'] }] }",
    'api/main.tf': BACKEND + data('1'),
    'clean/main.tf': BACKEND,
    'noisy/main.tf': BACKEND + data('1'),
  });

test('shows progress, then each state with its verdict, cause and owner', async () => {
  const { exitCode, stdout, stderr } = await runCommand(['sweep'], { cwd: monorepo() });

  expect(stderr).toContain('[3/3]');
  expect(stdout.split('\n').slice(0, 4)).toEqual([
    'STATE  VERDICT            CAUSE                                OWNER',
    'api    changes            empty state: wrong key or unapplied  @api-owner',
    'clean  no-changes                                              @maintainer',
    'noisy  changes (ignored)  empty state: wrong key or unapplied  @maintainer',
  ]);
  expect(exitCode).toBe(2);
});

test('ignored drift keeps its verdict in the report, and is no finding', async () => {
  const { exitCode, json } = await runCommand(['sweep', 'noisy', '--json'], { cwd: monorepo() });

  expect(json).toMatchObject({
    reports: [{ state: 'noisy', verdict: 'changes', ignored: true, owners: ['@maintainer'] }],
  });
  expect(exitCode).toBe(0);
});
