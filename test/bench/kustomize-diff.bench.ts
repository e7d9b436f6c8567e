import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnv } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { interleaved, type BenchRow } from '#test/rig/measure';
import { run, succeeded } from '#test/rig/process';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { PROJECT_ROOT } from '#test/rig/tools';
import { peer } from './peers.ts';

const COUNT = 200;
// The quickest builder on both sides, since slow builds would hide our own work.
const BUILD = 'kustomize build';

export default async function (): Promise<BenchRow[]> {
  const overlays = Array.from({ length: COUNT }, (_, index) => [
    `overlays/team-${index}/kustomization.yaml`,
    `namespace: team-${index}\nresources: [../../base]\n`,
  ]);
  const cwd = writeFiles(tempDir(), Object.fromEntries(overlays));
  cpSync(join(PROJECT_ROOT, 'examples/kustomize/base'), join(cwd, 'base'), { recursive: true });
  const script = `set -e; for dir in overlays/*; do ${BUILD} "$dir"; ${BUILD} "$dir"; done > /dev/null`;
  const env = await cleanEnv();

  async function compare(): Promise<void> {
    const args = ['kustomize-diff', '--old', BUILD, '--new', BUILD, '--json'];
    const { json } = succeeded(await runCommand<{ results: unknown[] }>(args, { cwd }));
    if (json.results.length !== COUNT) throw new Error(`It compared ${json.results.length} kustomizations.`);
  }
  const loop = async () => succeeded(await run('bash', ['-c', script], { cwd, env }));
  const timings = await interleaved({ compare, loop }, { rounds: 3 });

  const ratio = timings.compare.wall / timings.loop.wall;
  return [
    {
      work: `Compare ${COUNT} kustomizations, against a shell loop that only builds them twice with ${peer('kustomize')}`,
      measured: `${ratio.toFixed(2)}x (${timings.compare.wall.toFixed(1)} s against ${timings.loop.wall.toFixed(1)} s)`,
      target: 'under 1x',
      holds: ratio < 1,
    },
  ];
}
