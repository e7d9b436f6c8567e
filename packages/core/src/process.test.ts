import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { isRunning } from '#test/rig/is-running';
import { waitUntil } from '#test/rig/process';
import { tempDir } from '#test/rig/temp';
import { MissingProgramError, runProcess } from './process.ts';

const env = { PATH: process.env.PATH };

test('returns the exit code and both streams, with no stdin to wait for', async () => {
  const result = await runProcess('sh', ['-c', 'cat; echo out; echo err >&2; exit 3'], { cwd: tempDir(), env });
  expect(result).toEqual({ exitCode: 3, stdout: 'out\n', stderr: 'err\n' });
});

test("keeps our inputs and the runner's files from the child", async () => {
  const hidden = [
    'INPUT_GITHUB-TOKEN',
    'STEADYSTATE_APPROVE_TOKEN',
    'ACTIONS_RUNTIME_TOKEN',
    'GITHUB_OUTPUT',
    'GITHUB_ENV',
  ];
  const given = { ...env, ...Object.fromEntries(hidden.map((name) => [name, 'hidden'])), AWS_PROFILE: 'plan' };
  const { stdout } = await runProcess('env', [], { cwd: tempDir(), env: given });
  expect(stdout).toContain('AWS_PROFILE=plan');
  expect(stdout).not.toContain('hidden');
});

test('names a program that is missing', async () => {
  await expect(runProcess('no-such-program', [], { cwd: tempDir(), env })).rejects.toThrow(MissingProgramError);
});

test('stops a program whose output passes the limit', async () => {
  const outputLimit = { bytes: 1000, label: 'a little' };
  await expect(runProcess('yes', [], { cwd: tempDir(), env, outputLimit })).rejects.toThrow('larger than a little');
});

test('ends a program and its children even if they ignore the interrupt', async () => {
  const cwd = tempDir();
  const controller = new AbortController();
  const script = 'trap "" INT; sleep 300 & echo $! > draft; mv draft pid; wait';
  const running = runProcess('sh', ['-c', script], { cwd, env, signal: controller.signal });
  await waitUntil(() => existsSync(join(cwd, 'pid')));
  const child = Number(readFileSync(join(cwd, 'pid'), 'utf8'));
  expect(isRunning(child)).toBe(true);

  controller.abort(new Error('Enough.'));

  await expect(running).rejects.toThrow('Enough.');
  await waitUntil(() => !isRunning(child), 5000);
});
