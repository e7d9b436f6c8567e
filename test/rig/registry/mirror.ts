import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Env } from '../environment.ts';
import { onCleanUp, tempDir } from '../temp.ts';
import { toolPath } from '../tools.ts';

const SELF_SIGNED =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1';

/** Serves what `providers mirror` wrote as a network mirror. Those must use TLS, and `env` trusts this one. */
export async function serveMirror(folder: string): Promise<{ url: string; env: Env }> {
  const cwd = tempDir();
  execFileSync(toolPath('main', 'openssl'), SELF_SIGNED.split(' '), { cwd, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const server = createServer({ key, cert }, ({ url = '' }, response) => {
    readFile(join(folder, url), (error, body) => {
      response.writeHead(error ? 404 : 200, { 'content-type': 'application/json' }).end(body);
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `https://127.0.0.1:${port}/`, env: { SSL_CERT_FILE: join(cwd, 'cert') } };
}
