import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { proxyEnv } from '../environment.ts';
import { writeFiles } from '../files.ts';
import { onCleanUp, tempDir } from '../temp.ts';
import { realArchive, realProviders, stubArchive, THIS_PLATFORM, zip } from './archives.ts';
import { answerModule, answerProvider, Catalog, DEFAULT_HOSTS, type Reply } from './catalog.ts';
import { chunksOf, sizeOf, type Content } from './content.ts';
import { ProviderRelease } from './provider-release.ts';

export { THIS_PLATFORM };

/** Holds only what is published under its name, and demands the credentials in the CLI config of `registry.env`. */
export const PRIVATE_HOST = 'registry.example.com';
const PRIVATE_TOKEN = 'private-registry-token';

export const PLATFORMS = ['darwin_amd64', 'darwin_arm64', 'linux_amd64', 'linux_arm64', 'windows_amd64'];

const SMALL_STUB = 64;

export interface StubOptions {
  platforms?: string[];
  /** Bytes in each platform's zip, near enough. */
  size?: number;
  badSignature?: boolean;
}

export interface Traffic {
  requests: number;
  /** Zips sent, of providers and modules. */
  downloads: number;
  bytes: number;
  /** The file name of each provider zip sent, and `NAMESPACE/NAME/SYSTEM/VERSION` for each module. */
  downloaded: string[];
  /** What programs tried to reach beyond loopback. */
  blocked: string[];
}

const noTraffic = (): Traffic => ({ requests: 0, downloads: 0, bytes: 0, downloaded: [], blocked: [] });

/**
 * A provider and module registry on loopback, which stops by itself at clean-up. It starts with every real provider of
 * scripts/tools.txt as `hashicorp/TYPE`, unless `empty`.
 */
export async function startRegistry({ empty = false } = {}): Promise<Registry> {
  const registry = new Registry();
  await registry.listen();
  if (!empty)
    for (const { type, version } of realProviders()) registry.publishRealProvider(`hashicorp/${type}`, version);
  return registry;
}

export class Registry {
  url = '';
  /** Points Terraform and OpenTofu here, and makes this server the proxy that refuses everything else. */
  env: Record<string, string> = {};
  traffic = noTraffic();

  readonly #providers = new Catalog<ProviderRelease>();
  readonly #modules = new Catalog<Uint8Array>();
  readonly #server = createServer((request, response) => void this.#serve(request, response));

  async listen(): Promise<void> {
    this.#server.on('connect', (request, socket) => {
      this.traffic.blocked.push(request.url ?? '');
      socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.#server.unref();
    onCleanUp(() => this.close());
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    const dir = writeFiles(tempDir(), { 'cli.tfrc': cliConfig(this.url) });
    this.env = { TF_CLI_CONFIG_FILE: join(dir, 'cli.tfrc'), CHECKPOINT_DISABLE: '1', ...proxyEnv(this.url) };
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** Returns the traffic so far and counts from zero again. */
  resetTraffic(): Traffic {
    const traffic = this.traffic;
    this.traffic = noTraffic();
    return traffic;
  }

  /** Stubs, which can be installed and locked but not run: `publishProvider('hashicorp/aws', ['5.0.0', '5.1.0'])`. */
  publishProvider(address: string, versions: string | string[], options: StubOptions = {}): void {
    const { platforms = PLATFORMS, size = SMALL_STUB, badSignature = false } = options;
    const type = typeOf(address);
    for (const version of [versions].flat()) {
      const makeArchive = async (platform: string): Promise<Uint8Array> => stubArchive(type, version, platform, size);
      this.#providers.publish(
        address,
        version,
        new ProviderRelease({ type, version, platforms, badSignature, makeArchive }),
      );
    }
  }

  /** The provider in a folder of .tools/. Platforms other than this machine's never run, so they get small stubs. */
  publishRealProvider(
    address: string,
    version: string,
    folder = `provider-${typeOf(address)}-${version}`,
  ): ProviderRelease {
    const type = typeOf(address);
    const makeArchive = async (platform: string): Promise<Content> =>
      platform === THIS_PLATFORM
        ? realArchive(type, version, folder)
        : stubArchive(type, version, platform, SMALL_STUB);
    const release = new ProviderRelease({ type, version, platforms: PLATFORMS, badSignature: false, makeArchive });
    this.#providers.publish(address, version, release);
    return release;
  }

  /** `publishModule('acme/network/aws', '1.0.0', { 'main.tf': '…' })` */
  publishModule(address: string, version: string, files: Record<string, string>): void {
    this.#modules.publish(address, version, zip(files));
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const {
      status,
      headers,
      body = new Uint8Array(),
    } = await this.#answer(request).catch((error: unknown): Reply => ({
      status: 500,
      body: Buffer.from(String(error)),
    }));
    response.writeHead(status, { ...headers, 'content-length': sizeOf(body) });
    // A program may be stopped in the middle of a download.
    await pipeline(chunksOf(body), response).catch(() => undefined);
  }

  async #answer({ url = '', method, headers }: IncomingMessage): Promise<Reply> {
    // A request to a proxy names a whole URL.
    if (!url.startsWith('/')) {
      this.traffic.blocked.push(url);
      return { status: 403 };
    }
    this.traffic.requests++;
    const [, service, ...path] = new URL(url, this.url).pathname.split('/');
    // Terraform sends credentials to the API, not to the files that it points to.
    const isApi = path.includes('versions') || path.includes('download');
    if (path[0] === PRIVATE_HOST && isApi && headers.authorization !== `Bearer ${PRIVATE_TOKEN}`)
      return { status: 401 };

    const base = `${this.url}/${service}`;
    const isModule = service === 'modules';
    const reply = isModule
      ? answerModule(this.#modules, path, base)
      : await answerProvider(this.#providers, path, base);
    if (method === 'GET' && reply.body)
      this.#count(isModule ? path.slice(1, 5).join('/') : path.at(-1), url, reply.body);
    return reply;
  }

  #count(name = '', url: string, body: Content): void {
    this.traffic.bytes += sizeOf(body);
    if (!url.endsWith('.zip')) return;
    this.traffic.downloads++;
    this.traffic.downloaded.push(name);
  }
}

function typeOf(address: string): string {
  return address.slice(address.lastIndexOf('/') + 1).toLowerCase();
}

function cliConfig(url: string): string {
  const hosts = [...DEFAULT_HOSTS, PRIVATE_HOST].map(
    (host) => `host "${host}" {
  services = {
    "providers.v1" = "${url}/providers/${host}/"
    "modules.v1"   = "${url}/modules/${host}/"
  }
}
`,
  );
  return `${hosts.join('')}credentials "${PRIVATE_HOST}" {\n  token = "${PRIVATE_TOKEN}"\n}\n`;
}
