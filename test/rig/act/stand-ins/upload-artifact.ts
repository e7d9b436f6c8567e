import { cpSync, existsSync, globSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fail, input, variable } from './step.ts';

/** The folder that paths in the artifact are relative to: what the patterns share, up to the first wildcard. */
function rootOf(patterns: string[]): string {
  const [first = [], ...others] = patterns.map((pattern) => pattern.split(sep));
  const end = first.findIndex((part, index) => /[*?[]/.test(part) || others.some((other) => other[index] !== part));
  const shared = (end < 0 ? first : first.slice(0, end)).join(sep) || sep;
  return statSync(shared).isFile() ? dirname(shared) : shared;
}

const name = input('name');
const artifact = join(variable('STAND_IN_ARTIFACTS'), name);
const patterns = input('path')
  .split('\n')
  .map((line) => resolve(line.trim()));
if (!input('path')) fail('Input required and not supplied: path');
// A wildcard passes over hidden files, as the real action does by default.
const files = globSync(patterns.flatMap((pattern) => [pattern, join(pattern, '**')])).filter((path) =>
  statSync(path).isFile(),
);

if (files.length === 0) {
  const message = `No files were found with the provided path: ${input('path')}. No artifacts will be uploaded.`;
  if (input('if-no-files-found') === 'error') fail(message);
  if (input('if-no-files-found') === 'warn') console.log(`::warning::${message}`);
} else {
  if (/[":<>|*?\r\n\\/]/.test(name)) fail(`The artifact name is not valid: ${name}`);
  if (input('overwrite') === 'true') rmSync(artifact, { recursive: true, force: true });
  if (existsSync(artifact)) fail(`An artifact named ${name} already exists on the workflow run.`);
  const root = rootOf(patterns);
  for (const path of files.map((file) => relative(root, file))) {
    if (/[":<>|*?\r\n]/.test(path)) fail(`The path for one of the files in artifact is not valid: ${path}`);
    cpSync(join(root, path), join(artifact, path), { dereference: true });
  }
}
