import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { writeFiles } from '../files.ts';
import { succeeded } from '../process.ts';
import { tempDir } from '../temp.ts';
import { apply, terraform } from '../terraform.ts';
import { toolPath } from '../tools.ts';
import { PLATFORMS, PRIVATE_HOST, type Registry, startRegistry, THIS_PLATFORM } from './registry.ts';

let registry: Registry;
beforeAll(async () => void (registry = await startRegistry()));
beforeEach(() => void registry.resetTraffic());

const requiring = (source: string) => `terraform {\n  required_providers {\n    p = { source = "${source}" }\n  }\n}\n`;
const root = (text: string) => writeFiles(tempDir(), { 'main.tf': text });
const lockOf = (dir: string) => readFileSync(join(dir, '.terraform.lock.hcl'), 'utf8');

test.each(['terraform', 'tofu'])('%s applies a module with the real provider', async (tool) => {
  registry.publishModule('acme/note/local', '1.0.0', {
    'main.tf': 'resource "local_file" "note" {\n  filename = "note.txt"\n  content = "hello"\n}\n',
  });
  const dir = root('module "note" {\n  source = "acme/note/local"\n  version = "~> 1.0"\n}\n');

  await apply(dir, registry.env, { tool });

  expect(readFileSync(join(dir, 'note.txt'), 'utf8')).toBe('hello');
  expect(existsSync(join(dir, '.terraform'))).toBe(false);
  expect(registry.traffic).toMatchObject({
    downloaded: ['acme/note/local/1.0.0', `terraform-provider-local_2.9.0_${THIS_PLATFORM}.zip`],
    blocked: [],
  });
});

test('a version published later locks with a hash of its own for each platform', async () => {
  registry.publishProvider('acme/big', '1.0.0');
  const dir = root(requiring('acme/big'));
  succeeded(await terraform(dir, ['init'], registry.env, toolPath('terraform-1.5.7', 'terraform')));
  expect(lockOf(dir)).toContain('"1.0.0"');

  registry.publishProvider('acme/big', '1.1.0', { size: 100_000 });
  registry.resetTraffic();
  writeFiles(dir, { '.terraform.lock.hcl': null });
  succeeded(
    await terraform(dir, ['providers', 'lock', '-platform=linux_arm64', '-platform=darwin_arm64'], registry.env),
  );

  expect(lockOf(dir)).toContain('"1.1.0"');
  expect(lockOf(dir).match(/h1:/g)).toHaveLength(2);
  expect(lockOf(dir).match(/zh:/g)).toHaveLength(PLATFORMS.length);
  expect(registry.traffic.downloads).toBe(2);
  expect(registry.traffic.bytes / 100_000).toBeCloseTo(2, 0);
});

test('the private host wants credentials and shares nothing with the public ones', async () => {
  registry.publishProvider(`${PRIVATE_HOST}/acme/inner`, '1.0.0');

  succeeded(await terraform(root(requiring(`${PRIVATE_HOST}/acme/inner`)), ['init'], registry.env));

  expect((await fetch(`${registry.url}/providers/${PRIVATE_HOST}/acme/inner/versions`)).status).toBe(401);
  expect((await fetch(`${registry.url}/providers/registry.terraform.io/acme/inner/versions`)).status).toBe(404);
});

test('Terraform checks the signature', async () => {
  registry.publishProvider('acme/forged', '1.0.0', { badSignature: true });
  const { exitCode, stderr } = await terraform(root(requiring('acme/forged')), ['init'], registry.env);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/signature/);
});

test('the proxy refuses and records a tunnel', async () => {
  const target = new URL(registry.url).host;
  const tunnel = request(registry.env.HTTPS_PROXY!, { method: 'CONNECT', path: target }).end();
  const [response, socket] = await once(tunnel, 'connect');
  socket.destroy();
  expect(response.statusCode).toBe(403);
  expect(registry.traffic.blocked).toEqual([target]);
});
