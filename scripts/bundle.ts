// Builds dist/, or with --check compares it with a fresh build. Names limit the build: `npm run bundle -- cli`.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { transform } from 'esbuild';
import pLimit from 'p-limit';
import { withScratchFolder } from '#core/files';

const run = promisify(execFile);
const { values, positionals } = parseArgs({
  options: { check: { type: 'boolean' }, out: { type: 'string', default: 'dist' } },
  allowPositionals: true,
});

const entries = new Map(readdirSync('actions').map((name) => [name, `actions/${name}/src/main.ts`]));
entries.set('cli', 'packages/cli/src/main.ts');

async function build(folder: string): Promise<void> {
  const wanted = [...entries].filter(([name]) => positionals.length === 0 || positionals.includes(name));
  await pLimit(availableParallelism()).map(wanted, async ([name, entry]) => {
    const out = path.join(folder, name);
    if (existsSync(out)) rmSync(out, { recursive: true });
    await run('ncc', ['build', entry, '--transpile-only', '--no-cache', '--license', 'licenses.txt', '-o', out]);
    for (const file of readdirSync(out).filter((each) => each.endsWith('.js'))) await minify(path.join(out, file));
  });
}

/** Every job downloads all of dist/. ncc's own minifier passes over chunks, and is slower. */
async function minify(file: string): Promise<void> {
  const options = { minify: true, format: 'esm', target: 'node20', legalComments: 'none' } as const;
  writeFileSync(file, (await transform(readFileSync(file), options)).code);
}

if (values.check) {
  await withScratchFolder(async (fresh) => {
    await build(fresh);
    await run('git', ['diff', '--no-index', '--quiet', 'dist', fresh]).catch(() => {
      console.error('dist/ differs from a fresh build. Run `npm run bundle` and commit the result.');
      process.exitCode = 1;
    });
  });
} else {
  await build(values.out);
}
