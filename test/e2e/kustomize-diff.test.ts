import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { writeFiles, type Files } from '#test/rig/files';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { CASES, kubectl, KUSTOMIZE } from './kustomize-support.ts';

interface Json {
  results: { path: string; verdict: string; differences: string[]; error?: string }[];
  skipped: { name: string; reason: string }[];
}

const folder = (files: Files) => writeFiles(tempDir(), files);
const diff = (cwd: string, before: string, after: string, ...args: string[]) =>
  runCommand<Json>(['kustomize-diff', '--old', before, '--new', after, '--json', ...args], { cwd });

test('a patch that is silently ignored is a difference, and folding and Japanese text are not', async () => {
  const run = await diff(folder(CASES), kubectl('1.20.3'), KUSTOMIZE, 'ports', 'cjk/', './folded/kustomization.yaml');
  expect(run.json.results).toEqual([
    { path: 'cjk', verdict: 'same', differences: [] },
    { path: 'folded', verdict: 'same', differences: [] },
    {
      path: 'ports',
      verdict: 'different',
      differences: ['Service/web: port 80: targetPort changed from 9090 to 8080', 'Service/web: port 443 was added'],
    },
  ]);
  expect(run.exitCode).toBe(2);
});

test('a null that is now kept is a difference', async () => {
  const run = await diff(folder(CASES), kubectl('1.22.4'), KUSTOMIZE, 'null-*');
  expect(run.json.results).toMatchObject([{ path: 'null-timestamp', verdict: 'different' }]);
  expect(run.json.results[0]!.differences).toContain('Deployment/app: metadata.creationTimestamp was added (null)');
});

test('a crash is an error with its cause', async () => {
  const run = await diff(folder(CASES), kubectl('1.20.3'), kubectl('1.21.2'), 'cjk');
  const error = 'The new build failed: panic: runtime error: index out of range [13] with length 13';
  expect(run.json.results).toEqual([{ path: 'cjk', verdict: 'error', differences: [], error }]);
  expect(run.exitCode).toBe(1);
});

test('finds what nothing else includes, and lets no cycle, empty or broken kustomization hide', async () => {
  const cwd = folder({
    'base/kustomization.yml': 'configMapGenerator: [{name: a}]',
    'extra/Kustomization': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnamePrefix: x-',
    '-an app/kustomization.yaml': '\uFEFFresources:\r\n- ../link/\r\ncomponents: [../extra]\r\n',
    link: { symlink: 'base' },
    'loop/a/kustomization.yaml': 'resources: [../b]',
    'loop/b/kustomization.yaml': 'resources: [../a]',
    'empty/kustomization.yaml': 'resources: []',
    'broken/kustomization.yaml': 'resources: [',
    'old/kustomization.yaml': 'resources: []',
  });
  const { json } = await diff(cwd, KUSTOMIZE, KUSTOMIZE, '!old');
  expect(json.results).toMatchObject([
    { path: '-an app', verdict: 'same' },
    { path: 'broken', error: expect.stringContaining('yaml: line 1') },
    { path: 'empty', error: 'Each build rendered nothing.' },
    { path: 'loop/a', error: expect.stringContaining('cycle detected') },
  ]);
  expect(json.skipped).toEqual([
    { name: 'base', reason: 'It is included by -an app.' },
    { name: 'extra', reason: expect.stringContaining('component') },
    { name: 'loop/b', reason: 'It is included by loop/a.' },
  ]);
});

test('a Secret reaches no log, output or summary, and a token reaches no build', async () => {
  const secret = 'apiVersion: v1\nkind: Secret\n';
  const cwd = folder({
    'literal/kustomization.yaml': 'secretGenerator: [{name: a, literals: [canary]}]',
    'nameless/kustomization.yaml': 'bases: [inner]',
    'nameless/inner/kustomization.yaml': 'Resources: [s.yaml]',
    'nameless/inner/s.yaml': `${secret}stringData: {a: canary}`,
    'alias/kustomization.yaml': 'resources: [s.yaml]',
    'alias/s.yaml': `${secret}metadata: {name: a}\nstringData: {a: *canary}`,
    'changed/kustomization.yaml': 'resources: [s.yaml]',
    'changed/s.yaml': `${secret}metadata: {name: a, annotations: {copy: canary}}\nstringData: {a: canary}`,
    next: { executable: '#!/bin/bash\nset -o pipefail\nenv > seen\nkustomize build "$1" | sed s/canary/canary-2/\n' },
  });
  const inputs = { old: kubectl('1.20.3'), new: './next', output: 'kept' };
  const run = await runAction('kustomize-upgrade-diff', { cwd, inputs, token: 'workflow-token' });

  expect(JSON.stringify(run)).not.toContain('canary');
  expect(run.outputs).toMatchObject({
    verdict: 'error',
    different: '["changed"]',
    errors: '["alias","literal","nameless"]',
  });
  for (const text of [
    '| `changed` | different | 2 |',
    'stringData.a changed',
    'invalid literal source',
    'missing metadata.name',
  ]) {
    expect(run.summary).toContain(text);
  }
  expect(readFileSync(join(cwd, 'seen'), 'utf8')).not.toContain('workflow-token');
  expect(readFileSync(join(cwd, 'kept/changed/new.yaml'), 'utf8')).toContain('canary-2');
  expect(readFileSync(join(cwd, 'kept/nameless/old.log'), 'utf8')).toContain('canary');
  expect(statSync(join(cwd, 'kept/changed/old.yaml')).mode & 0o077).toBe(0);
  expect(run.stdout).toContain('::warning::The files in kept hold Secrets');
  expect(run.exitCode).toBe(1);
});

test('a build that hangs is stopped', async () => {
  const cwd = folder({ ...CASES, hang: { executable: '#!/bin/sh\nexec sleep 600\n' } });
  const { json } = await diff(cwd, './hang', './hang', 'folded', '--timeout', '0.2s');
  expect(json.results[0]!.error).toBe('Each build was stopped after 0.2s. Raise "timeout".');
});

test('a timeout of 0 sets no limit, as for a plan', async () => {
  const { json } = await diff(folder(CASES), KUSTOMIZE, KUSTOMIZE, 'folded', '--timeout', '0');
  expect(json.results).toMatchObject([{ verdict: 'same' }]);
});

test('a build that prints without end is stopped', async () => {
  const cwd = folder({ ...CASES, flood: { executable: '#!/bin/sh\nexec cat /dev/zero\n' } });
  const { json } = await diff(cwd, KUSTOMIZE, './flood', 'folded');
  expect(json.results[0]!.error).toMatch(/^The new build was stopped.* 64 MiB/);
});

test.each([
  [['--new', 'kustomise build'], 'Input "new": Could not start "kustomise". Install it and put it on the PATH.'],
  [['prots'], 'There is no kustomization in "prots". Did you mean "ports"?'],
  [['--set-version', 'v5'], 'Input "set-version" needs "applications": name the Applications to edit.'],
  [['ports', '--applications', '.'], 'Give "paths" or "applications", not both.'],
  [['--applications', 'ports'], 'There is no Argo CD Application in "ports".'],
])('%j gets one message', async (args, message) => {
  const run = await diff(folder(CASES), KUSTOMIZE, KUSTOMIZE, ...args);
  expect(run).toMatchObject({ exitCode: 1, stdout: '', stderr: `error: ${message}\n` });
});
