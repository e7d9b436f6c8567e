import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, type BenchRow } from '#test/rig/measure';
import { run } from '#test/rig/process';
import { PROJECT_ROOT } from '#test/rig/tools';

const MOST = 3;

/** Each bundle loads all its code and stops at a bad input. The command prints its help. */
export default async function startUp(): Promise<BenchRow[]> {
  const node =
    (...args: string[]) =>
    () =>
      run(process.execPath, args, { cwd: PROJECT_ROOT, env: { INPUT_TOOL: 'none' } });
  const bundles = readdirSync(join(PROJECT_ROOT, 'dist'));
  const contenders = Object.fromEntries(bundles.map((name) => [name, node(`dist/${name}/index.js`, '--help')]));
  const timings = await interleaved<string>({ ...contenders, bare: node('-e', '0') }, { rounds: 21 });
  const ratios = bundles.map((name) => ({ name, ratio: timings[name]!.wall / timings.bare!.wall }));
  const slowest = ratios.reduce((most, other) => (other.ratio > most.ratio ? other : most));
  return [
    {
      work: `Start-up of the slowest bundle (${slowest.name})`,
      measured: `${slowest.ratio.toFixed(2)} times \`node -e 0\` (${Math.round(timings.bare!.wall * 1000)} ms)`,
      target: `at most ${MOST} times`,
      holds: slowest.ratio <= MOST,
    },
  ];
}
