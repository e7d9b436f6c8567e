// Runs the tests from source, and prints how many lines of code they ran: in jest, or in the processes that it starts.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { groupBy } from '#core/collections';

const PROCESSES = `${process.cwd()}/coverage/raw`;
const run = (program: string, args: string[], env = {}): number =>
  spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, ...env } }).status ?? 1;

rmSync('coverage', { recursive: true, force: true });
const inJest = [
  '--coverage',
  '--coverageProvider=v8',
  '--coverageReporters=lcovonly',
  '--coverageDirectory=coverage/jest',
];
const env = { STEADYSTATE_FROM_SOURCE: '1', STEADYSTATE_COVERAGE: PROCESSES };
process.exitCode = run('npm', ['test', '--', ...inJest, ...process.argv.slice(2)], env);
const sources = ['--all', '--include=packages/**/*.ts', '--exclude=**/*.test.ts', '--exclude=**/*.d.cts'];
run('c8', [
  'report',
  `--temp-directory=${PROCESSES}`,
  '--merge-async',
  '--reporter=lcovonly',
  '-o',
  'coverage/processes',
  ...sources,
]);

/** By `FILE:LINE`, whether either ran it. V8 counts blank lines and comments too, which are left out here. */
const lines = new Map<string, boolean>();
for (const report of ['jest', 'processes']) {
  const records = readFileSync(`coverage/${report}/lcov.info`, 'utf8').matchAll(
    /^SF:(packages\/.*\.ts)\n([^]*?)^end_of_record/gm,
  );
  for (const [, file = '', counts = ''] of records) {
    const text = readFileSync(file, 'utf8').split('\n');
    for (const [, line = '', hits] of counts.matchAll(/^DA:(\d+),(\d+)/gm)) {
      const place = `${file}:${line}`;
      if (!/^\s*($|\/?\*|\/\/)/.test(text[Number(line) - 1] ?? ''))
        lines.set(place, hits !== '0' || lines.get(place) === true);
    }
  }
}

const missed = [...lines.keys()].filter((place) => !lines.get(place)).map((place) => place.split(':'));
for (const [file, places] of groupBy(missed, ([file]) => file))
  console.log(`${file}: ${places.map(([, line]) => line).join(' ')}`);
const groups = new Map([...groupBy(lines, ([place]) => place.split('/')[1]), ['all', [...lines]]]);
const share = (all: [string, boolean][]): string =>
  ((100 * all.filter(([, ran]) => ran).length) / all.length).toFixed(1);
console.table([...groups].map(([name, all]) => ({ name, lines: all.length, 'run, %': share(all) })));
