import { beforeAll, expect, test } from '@jest/globals';
import { type Registry, startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { frozen, frozenFiles } from './fixtures.ts';

const [BEFORE, AFTER] = [frozenFiles('migration/before'), frozenFiles('migration/after')];
const BLOCKS = 'app/migrate-queue-2.tf';

let registry: Registry;
beforeAll(async () => {
  registry = await startRegistry({ empty: true });
  registry.publishModule('acme/queue/null', '2.0.0', frozenFiles('migration/module-2.0.0'));
});

const migrate = (repo: Repo) =>
  runCommand(['migrate', '--recipe=queue-2.json5', '--json'], { cwd: repo.dir, env: registry.env });

const withoutComments = (text: string): string => text.replace(/^#.*\n/gm, '');

test('a recipe with every field gives the edits, the blocks and the advice that it gave', async () => {
  const repo = Repo.create(BEFORE);
  expect(await migrate(repo)).toMatchObject({ exitCode: 0, json: JSON.parse(frozen('migration/output.json')) });
  expect(repo.read('app/main.tf')).toBe(AFTER['app/main.tf']);
  expect(withoutComments(repo.read(BLOCKS))).toBe(withoutComments(AFTER[BLOCKS]!));
});

test('the migration file is known as ours: it is left as it is, and then appended to', async () => {
  const repo = Repo.create({ ...BEFORE, ...AFTER });
  expect(await migrate(repo)).toMatchObject({ exitCode: 0, json: { changed: [], states: [{ result: 'safe' }] } });

  repo.commit({ 'app/main.tf': AFTER['app/main.tf']!.replace('mail = {}', 'mail = {}, sms = {}') });
  expect(await migrate(repo)).toMatchObject({ exitCode: 0, json: { changed: [BLOCKS] } });
  expect(repo.read(BLOCKS).split(AFTER[BLOCKS]!)).toEqual(['', expect.stringContaining('id = "jobs:sms"')]);
});
