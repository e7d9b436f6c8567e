/** Tests make thousands of short runs of Node, of which its own start would be a quarter. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { IN_JEST } from './environment.ts';
import { writeFiles } from './files.ts';
import { tempDir } from './temp.ts';
import { cachedFile, toolPath } from './tools.ts';

// Optimizing the WebAssembly behind `fetch` and the HCL parser costs a short run more than it saves.
const BUDGET = 1_000_000_000;
const LATE_OPTIMIZING = `--wasm-tiering-budget=${BUDGET}`;

/** Flags for the pinned Node. */
export async function quickFlags(): Promise<string[]> {
  if (!IN_JEST) return [];
  return [LATE_OPTIMIZING, `--snapshot-blob=${await cachedFile(`node-${process.version}-${BUDGET}.blob`, snapshot)}`];
}

/** A folder for the PATH, which holds only a `node` with those flags. */
export async function quickNodeFolder(): Promise<string> {
  const words = [toolPath('main', 'node'), ...(await quickFlags())].map((word) => `'${word}'`);
  // Not sh, which drops variables with a hyphen in their name, as inputs have.
  return writeFiles(tempDir(), { node: { executable: `#!/bin/bash\nexec ${words.join(' ')} "$@"\n` } });
}

/** Node's own modules, compiled, and nothing of ours. Node's official builds have this inside; conda-forge's does not. */
async function snapshot(): Promise<Buffer> {
  const cwd = writeFiles(tempDir(), { 'empty.js': '' });
  const args = [LATE_OPTIMIZING, '--snapshot-blob=blob', '--build-snapshot', 'empty.js'];
  execFileSync(toolPath('main', 'node'), args, { cwd, env: {}, stdio: 'pipe' });
  return readFileSync(join(cwd, 'blob'));
}
