import { cpSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { cleanEnv, TOOL_PATH } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { run, succeeded } from '#test/rig/process';
import { Repo } from '#test/rig/repo';
import { tempDir } from '#test/rig/temp';
import { PROJECT_ROOT, toolPath } from '#test/rig/tools';

// Offline: the package must need nothing else, and no build.
const npm = async (cwd: string, ...args: string[]) =>
  succeeded(await run('npm', [...args, '--offline'], { cwd, env: await cleanEnv() }));

async function packed(): Promise<string> {
  const folder = tempDir();
  await npm(PROJECT_ROOT, 'pack', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]!);
}

async function gitUrl(): Promise<string> {
  const repo = Repo.create();
  for (const name of ['package.json', 'package-lock.json', '.gitattributes', 'dist/cli']) {
    cpSync(join(PROJECT_ROOT, name), join(repo.dir, name), { recursive: true });
  }
  repo.commit();
  return `git+file://${repo.dir}`;
}

test.each([
  ['npm pack', packed],
  ['a git URL', gitUrl],
])('the command installs from %s, and runs on Node 20 and 24', async (_, source) => {
  const prefix = writeFiles(tempDir(), { 'package.json': '{}' });
  await npm(prefix, 'install', await source());
  const cwd = writeFiles(tempDir(), { 'api/main.tf': 'terraform {\n  backend "local" {}\n}\n' });

  for (const node of [toolPath('node-20', 'node'), toolPath('main', 'node')]) {
    const env = { ...(await cleanEnv()), PATH: dirname(node) + delimiter + TOOL_PATH };
    const result = await run(join(prefix, 'node_modules/.bin/steadystate'), ['sweep', '--json'], { cwd, env });
    expect(JSON.parse(succeeded(result).stdout)).toMatchObject({ reports: [{ state: 'api', verdict: 'no-changes' }] });
  }
});
