import { expect, test } from '@jest/globals';
import { emptyLockFile, parseLockFile, withProviders } from './lock-file.ts';

const provider = (name: string, version = '1.0.0') => ({
  address: `registry.terraform.io/${name}`,
  version,
  constraints: '',
  hashes: ['h1:a'],
});
const lockOf = (...providers: ReturnType<typeof provider>[]) => withProviders(emptyLockFile('terraform'), providers);

test.each([
  ['a clean file', (text: string) => text],
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text: string) => `\uFEFF${text}`],
  ['no final newline', (text: string) => text.trimEnd()],
  ['no header', (text: string) => text.slice(text.indexOf('provider'))],
  ['a comment beyond ASCII', (text: string) => `# größer 🔒\n${text}`],
])('blocks are replaced and added in order, with %s', async (_name, saved) => {
  const old = await parseLockFile(saved(lockOf(provider('acme/b'), provider('acme/d'))), 'lock.hcl');
  const changes = [provider('acme-labs/a'), provider('acme/c'), provider('acme/b', '2.0.0'), provider('acme/a')];
  const text = withProviders(old, changes);
  expect(text).toBe(saved(lockOf(...changes, provider('acme/d'))));
  expect(text.match(/acme[\w/-]+/g)).toEqual(['acme/a', 'acme/b', 'acme/c', 'acme/d', 'acme-labs/a']);
});

test.each([
  ['# This file is maintained automatically by "tofu init".\n', 'tofu'],
  ['provider "registry.opentofu.org/a/b" { version = "1.0.0" }', 'tofu'],
  ['provider "registry.terraform.io/a/b" { version = "1.0.0" }', 'terraform'],
  ['provider "registry.example.com/a/b" { version = "1.0.0" }', undefined],
])('the writer of %j is %s', async (text, writer) => {
  expect((await parseLockFile(text, 'lock.hcl')).writer).toBe(writer);
});

test.each([
  ['\nprovider "aws" {}', /lock.hcl:2: .*needs an address/],
  ['provider "a/b/c" {}', /lock.hcl:1: .*needs a version/],
  ['provider "a/b/c" {\nversion = "1.0.0"\nhashes = "x"\n}', /needs a list/],
  ['provider "a/b/c" { version = "1.0.0" }\n'.repeat(2), /lock.hcl:2: a\/b\/c is locked twice/],
  ['<<<<<<< HEAD\n', /^lock.hcl:1: /],
])('%j is refused', async (text, message) => {
  await expect(parseLockFile(text, 'lock.hcl')).rejects.toThrow(message);
});
