/** One provider bump across many states, against `init -upgrade` and `providers lock` in each. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BACKEND, LOCK, lockInPlace, ownLock, requiring } from '#test/e2e/lock-fixtures';
import { writeFiles, type Files } from '#test/rig/files';
import { timed, type BenchRow } from '#test/rig/measure';
import { succeeded } from '#test/rig/process';
import { startRegistry, THIS_PLATFORM } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { peer } from './peers.ts';

const STATES = 200;
const PROVIDER_BYTES = 20_000_000;
const TARGET = 50;
const platforms = [THIS_PLATFORM, 'darwin_amd64', 'windows_amd64'];

/** The big provider, and none, one or two small ones. */
function configuration(state: number, version: string): string {
  const small = ['acme/dns', 'acme/random'].slice(0, state % 3).map((source) => [source, '1.0.0'] as const);
  return BACKEND + requiring({ 'acme/cloud': version, ...Object.fromEntries(small) });
}

export default async function measure(): Promise<BenchRow[]> {
  const registry = await startRegistry({ empty: true });
  const { env } = registry;
  for (const source of ['acme/cloud', 'acme/dns', 'acme/random']) registry.publishProvider(source, '1.0.0');
  registry.publishProvider('acme/cloud', '2.0.0', { size: PROVIDER_BYTES, platforms });
  // The registry makes its zips when first asked, which is neither side's work.
  await ownLock({ 'main.tf': configuration(0, '2.0.0') }, env);

  const locks: string[] = [];
  for (const kind of [0, 1, 2])
    locks.push(await ownLock({ 'main.tf': configuration(kind, '1.0.0') }, env, { platforms }));
  const states = Array.from({ length: STATES }, (_, state) => `states/${state}`);
  const files: Files = {};
  states.forEach((directory, state) => {
    files[`${directory}/main.tf`] = configuration(state, '2.0.0');
    files[`${directory}/${LOCK}`] = locks[state % 3] ?? null;
  });
  const [repo, loopDir] = [Repo.create(files), writeFiles(tempDir(), files)];

  registry.resetTraffic();
  const args = ['lock', `--platforms=${platforms.join()}`];
  const ours = await timed(async () => succeeded(await runCommand(args, { cwd: repo.dir, env })));
  const ourBytes = registry.resetTraffic().bytes;
  const loop = await timed(async () => {
    for (const state of states) {
      await lockInPlace(join(loopDir, state), env, { platforms });
      rmSync(join(loopDir, state, '.terraform'), { recursive: true });
    }
  });
  const loopBytes = registry.resetTraffic().bytes;
  const same = states.filter((s) => repo.read(`${s}/${LOCK}`) === readFileSync(join(loopDir, s, LOCK), 'utf8')).length;

  const work = `Lock: one bump, ${STATES} states, ${platforms.length} platforms, a 20 MB provider`;
  const row = (what: string, mine: number, theirs: number, unit: string): BenchRow => ({
    work: `${work}: ${what}`,
    measured: `${mine.toFixed(1)} ${unit} against ${theirs.toFixed(0)} ${unit}: ${(theirs / mine).toFixed(0)} times less`,
    target: `at least ${TARGET} times less than ${peer('terraform')}`,
    holds: theirs / mine >= TARGET,
  });
  return [
    row('time', ours.wall, loop.wall, 's'),
    row('traffic', ourBytes / 1e6, loopBytes / 1e6, 'MB'),
    { work: `${work}: files`, measured: `${same} identical`, target: `${STATES} identical`, holds: same === STATES },
  ];
}
