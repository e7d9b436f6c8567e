import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import { onCleanUp, tempDir } from './temp.ts';
import { TOOLS } from './tools.ts';

/** `undefined` removes a variable that the rig would set. */
export type Env = Record<string, string | undefined>;

/** The pinned programs first, then the machine's. */
export const TOOL_PATH = [join(TOOLS, 'main/bin'), process.env.PATH].join(delimiter);

/** Keeps git from the settings of the machine and of its user. */
export const ISOLATED_GIT = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' };

/** Sends whatever is not for loopback to `proxy`. */
export function proxyEnv(proxy: string): Record<string, string> {
  const loopback = '127.0.0.1,localhost';
  return { HTTPS_PROXY: proxy, HTTP_PROXY: proxy, NO_PROXY: loopback };
}

let closed: Promise<string> | undefined;

/** A loopback address that refuses every connection. */
export function closedUrl(): Promise<string> {
  return (closed ??= holdClosedPort());
}

// A port that is merely free could go to another test's server. The near end of a connection is ours, and never listens.
async function holdClosedPort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const near = connect({ host: '127.0.0.1', port: (server.address() as AddressInfo).port, localAddress: '127.0.0.1' });
  const [[far]] = (await Promise.all([once(server, 'connection'), once(near, 'connect')])) as [[Socket], unknown];
  server.close();
  for (const end of [near, far]) {
    end.unref();
    onCleanUp(() => end.destroy());
  }
  return `http://127.0.0.1:${near.localPort}`;
}

/** Whether jest runs this, and not a benchmark or the demo, whose programs run as users' do. */
export const IN_JEST = process.env.JEST_WORKER_ID !== undefined;

let folders: { HOME: string; TMPDIR: string } | undefined;

/** What every process of the rig starts from: the PATH, an empty home, no credentials and no way off this machine. */
export async function cleanEnv(): Promise<Env> {
  folders ??= { HOME: tempDir(), TMPDIR: tempDir() };
  return {
    PATH: TOOL_PATH,
    ...folders,
    ...ISOLATED_GIT,
    ...proxyEnv(await closedUrl()),
    CHECKPOINT_DISABLE: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    // Terraform and its kin spend a sixth of a short run on collecting garbage.
    ...(IN_JEST && { GOGC: '400' }),
  };
}
