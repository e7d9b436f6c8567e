/** Helpers for the benchmarks in test/bench. They read /proc, so they need Linux. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from './environment.ts';
import { writeFiles } from './files.ts';
import { tempDir } from './temp.ts';

/** A line of the benchmark table. A benchmark's default export is `() => Promise<BenchRow[]>`. */
export interface BenchRow {
  work: string;
  measured: string;
  target: string;
  holds: boolean;
}

/** In seconds. CPU time covers this process and all its descendants that have ended. */
export interface Timing {
  wall: number;
  cpu: number;
}

const TICKS_PER_SECOND = 100;

function cpuSeconds(): number {
  // After the command's name, the 12th to 15th fields are utime, stime, cutime and cstime.
  const fields = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

export async function timed<Value>(work: () => Value | Promise<Value>): Promise<Timing & { value: Value }> {
  const [startWall, startCpu] = [performance.now(), cpuSeconds()];
  const value = await work();
  return { wall: (performance.now() - startWall) / 1000, cpu: cpuSeconds() - startCpu, value };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The median timing of each contender. They take turns, so that a busy spell slows them alike. `reset` is not timed. */
export async function interleaved<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds = 5, reset }: { rounds?: number; reset?: (next: Name) => unknown } = {},
): Promise<Record<Name, Timing>> {
  const runs = (Object.keys(contenders) as Name[]).map((name) => ({ name, timings: [] as Timing[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, timings } of runs) {
      await reset?.(name);
      timings.push(await timed(contenders[name]));
    }
  }
  const medians = runs.map(({ name, timings }) => [
    name,
    { wall: median(timings.map(({ wall }) => wall)), cpu: median(timings.map(({ cpu }) => cpu)) },
  ]);
  return Object.fromEntries(medians) as Record<Name, Timing>;
}

// Not getrusage: on Linux a child starts with its parent's peak.
const RECORD_PEAK = `const fs = require('node:fs');
process.on('exit', () => fs.appendFileSync(__dirname + '/status', fs.readFileSync('/proc/self/status')));
`;

/** The most memory, in MiB, that a Node process held when started with the given variables: `peakRss((env) => runCommand(args, { cwd, env }))`. */
export async function peakRss<Value>(work: (env: Env) => Promise<Value>): Promise<{ mebibytes: number; value: Value }> {
  const dir = writeFiles(tempDir(), { 'record.cjs': RECORD_PEAK });
  const value = await work({ NODE_OPTIONS: `--require "${join(dir, 'record.cjs')}"` });
  const peaks = [...readFileSync(join(dir, 'status'), 'utf8').matchAll(/^VmHWM:\s*(\d+) kB/gm)];
  return { mebibytes: Math.max(...peaks.map(([, kibibytes]) => Number(kibibytes))) / 1024, value };
}
