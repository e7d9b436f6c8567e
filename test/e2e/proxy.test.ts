import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { afterEach, expect, test } from '@jest/globals';
import { writeReport } from '#terraform/plan/report-files';
import { serve } from '#test/rig/eks/server';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { runAction } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';
import { toolPath } from '#test/rig/tools';
import { change, reportOf } from '#test/rig/triage';

// Loopback addresses are never sent to a proxy, so the server needs a name. Only the proxy knows it.
const HOST = 'github.example.test';

// Should a request pass the proxy by, it fails before any name is looked up.
const NO_LOOKUPS = `require('node:dns').lookup = (name) => { throw new Error('Looked up ' + name); };`;

/** A proxy that ends every tunnel itself, with a certificate for HOST, and hands its bytes to the stand-in. */
async function proxyTo(github: FakeGitHub) {
  const folder = writeFiles(tempDir(), { 'no-lookups.cjs': NO_LOOKUPS });
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = `req -x509 -newkey ed25519 -nodes -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`.split(' ');
  execFileSync(toolPath('main', 'openssl'), [...request, '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const tls = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) => {
    const standIn = connect(Number(new URL(github.url).port), '127.0.0.1');
    socket.pipe(standIn).pipe(socket);
    for (const end of [socket, standIn]) end.on('error', () => end.destroy());
  });

  const tunnels = new Set<string>();
  const { url, server } = await serve((_, response) => response.writeHead(405).end());
  server.on('connect', ({ url: target }, socket) => {
    tunnels.add(target!);
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    tls.emit('connection', socket);
  });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(folder, 'no-lookups.cjs'))}`;
  return { tunnels, env: { HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: cert, NODE_OPTIONS } };
}

let github: FakeGitHub;
afterEach(() => github.stop());

test('REST and GraphQL reach an Enterprise Server through HTTPS_PROXY', async () => {
  github = await FakeGitHub.start({ files: { 'api/main.tf': 'terraform {\n  backend "s3" {}\n}\n' } });
  const pull = github.openPullRequest({ files: { 'api/versions.tf': '' } });
  const reports = tempDir();
  writeReport(reports, reportOf('api', [change()], { commit: pull.headSha, base: [change()] }));

  const proxy = await proxyTo(github);
  const { outputs } = await runAction('drift-triage', {
    github,
    cwd: github.checkout(pull),
    event: github.pullRequestEvent(pull),
    inputs: { reports },
    env: {
      ...proxy.env,
      GITHUB_SERVER_URL: `https://${HOST}`,
      GITHUB_API_URL: `https://${HOST}/api/v3`,
      GITHUB_GRAPHQL_URL: `https://${HOST}/api/graphql`,
    },
  });
  expect([outputs['pull-request'], [...proxy.tunnels]]).toEqual(['closed', [`${HOST}:443`]]);
  expect(github.calls.map(({ name }) => name)).toContain('query viewer');
  expect(github.issues()[0]!.body).toContain(`(https://${HOST}/${github.repository}/commit/`);
});
