import { cpSync, globSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, input, setOutput, variable } from './step.ts';

const store = variable('STAND_IN_ARTIFACTS');
const destination = resolve(variable('GITHUB_WORKSPACE'), input('path'));
const name = input('name');

if (name && !readdirSync(store).includes(name)) fail(`Artifact not found for name: ${name}`);
// A pattern that matches nothing is no error, and makes no folder.
for (const artifact of name ? [name] : globSync(input('pattern') || '*', { cwd: store })) {
  const inOwnFolder = !name && input('merge-multiple') !== 'true';
  cpSync(join(store, artifact), inOwnFolder ? join(destination, artifact) : destination, { recursive: true });
}
setOutput('download-path', destination);
