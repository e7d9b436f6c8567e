// Builds dist/, or with --check compares it with a fresh build. Names limit the build: `npm run bundle -- cli`.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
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
    // Minified because every job downloads all of dist/.
    await run('ncc', [
      'build',
      entry,
      '--transpile-only',
      '--minify',
      '--no-cache',
      '--license',
      'licenses.txt',
      '-o',
      out,
    ]);
  });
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
