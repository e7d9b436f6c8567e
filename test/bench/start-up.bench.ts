import { join } from 'node:path';
import { cleanEnv } from '#test/rig/environment';
import { interleaved, type BenchRow } from '#test/rig/measure';
import { run, succeeded } from '#test/rig/process';
import { Repo } from '#test/rig/repo';
import { PROJECT_ROOT } from '#test/rig/tools';

const MOST = 3;

/** The jobs that can finish with no input, no token and no state. */
const RUNS: Record<string, string[]> = {
  cli: ['states'],
  'list-states': [],
  'terraform-lock-upgrade': [],
  'terraform-plan': [],
  'version-file-guard': [],
};

/** Each bundle does its whole job in an empty repository. */
export default async function startUp(): Promise<BenchRow[]> {
  const [cwd, env] = [Repo.create().dir, await cleanEnv()];
  const node = (args: string[]) => async () => succeeded(await run(process.execPath, args, { cwd, env }));
  const bundles = Object.entries(RUNS).map(([name, args]) => [
    name,
    node([join(PROJECT_ROOT, 'dist', name, 'index.js'), ...args]),
  ]);
  const timings = await interleaved<string>(
    { ...Object.fromEntries(bundles), bare: node(['-e', '0']) },
    { rounds: 31 },
  );
  const ratios = Object.keys(RUNS).map((name) => ({ name, ratio: timings[name]!.wall / timings.bare!.wall }));
  console.error(ratios.map(({ name, ratio }) => `${name} ${ratio.toFixed(2)}`).join(', '));
  const slowest = ratios.reduce((most, other) => (other.ratio > most.ratio ? other : most));
  return [
    {
      work: `The slowest run in an empty repository (${slowest.name})`,
      measured: `${slowest.ratio.toFixed(2)} times \`node -e 0\` (Node ${process.version}, ${Math.round(timings.bare!.wall * 1000)} ms)`,
      target: `at most ${MOST} times`,
      holds: slowest.ratio <= MOST,
    },
  ];
}
