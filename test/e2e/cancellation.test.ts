import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { TOOL_PATH } from '#test/rig/environment';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { startAction } from '#test/rig/run-action';

let github: FakeGitHub;
const server = createServer();
beforeEach(async () => void (github = await FakeGitHub.start()));
afterEach(async () => {
  server.removeAllListeners('request').close().closeAllConnections();
  await github.stop();
});

/** A server that never finishes its reply. */
async function stalling(begin: RequestListener = () => {}) {
  await once(server.on('request', begin).listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked: once(server, 'request') };
}

const halfAReply: RequestListener = (_, response) => {
  response.writeHead(200, { 'content-type': 'application/json' }).write('{');
};

test.each([
  ['SIGINT', 'before', undefined],
  ['SIGTERM', 'before', undefined],
  ['SIGINT', 'in the middle of', halfAReply],
] as const)('%s ends a job while GitHub stalls %s its reply', async (signal, _, begin) => {
  const { url, asked } = await stalling(begin);
  const step = await startAction('drift-triage', { github, cwd: github.checkout(), env: { GITHUB_API_URL: url } });
  await asked;
  step.signal(signal);
  expect(await step.result).toMatchObject({ exitCode: 1, annotations: [{ level: 'error', message: 'Cancelled.' }] });
});

test('a signal ends a job while a fetch by git stalls', async () => {
  const { url, asked } = await stalling();
  const pull = github.openPullRequest({ files: { 'api/main.tf': '' } });
  const cwd = github.checkout(pull);
  execFileSync('git', ['remote', 'set-url', 'origin', url], { cwd, env: { PATH: TOOL_PATH } });
  const step = await startAction('drift-triage', { github, cwd, event: github.pullRequestEvent(pull) });
  await asked;
  step.signal('SIGTERM');
  expect(await step.result).toMatchObject({ exitCode: 1, annotations: [{ message: 'Cancelled.' }] });
});
