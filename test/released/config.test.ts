import { expect, test } from '@jest/globals';
import JSON5 from 'json5';
import { readConfig } from '#core/config';
import { readReports } from '#terraform/plan/report-files';
import { memoryTree } from '#test/rig/memory-tree';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';
import { frozen, frozenFiles } from './fixtures.ts';

const FILES = frozenFiles('config');

test('a config with every setting opens whole', async () => {
  expect(await readConfig(memoryTree(FILES))).toMatchObject(JSON5.parse(FILES['steadystate.json5']!));
});

test('it gives the states and the matrix values that it gave', async () => {
  const { outputs } = await runAction('list-states', { cwd: Repo.create(FILES).dir, inputs: { all: true } });
  const { include } = JSON.parse(frozen('config-matrix.json')) as { include: object[] };
  expect(JSON.parse(outputs.states!)).toEqual(['sandboxes/trial', 'services/api:production', 'services/api:staging']);
  expect(JSON.parse(outputs.matrix!)).toMatchObject({
    include: include.map((entry) => ({ ...entry, shard: expect.any(String) })),
  });
});

test('a watched file selects its workspace, which OpenTofu plans with its var file', async () => {
  // The workspace exists only where the config's `backendConfig` points.
  const repo = Repo.create({ ...FILES, 'states/services/api/production/.keep': '' });
  repo.branch('change');
  repo.commit({ 'settings/production/limits.txt': '20\n' });
  const reports = tempDir();
  const tofu = /v(\S+)/.exec((await terraform(repo.dir, ['version'], {}, 'tofu')).stdout)![1];
  await runCommand(['plan', '--base=main', `--reports=${reports}`], { cwd: repo.dir });
  expect(readReports(reports).reports).toMatchObject([
    { state: 'services/api:production', toolVersion: tofu, changes: [{ address: 'output.built_at' }] },
  ]);
});
