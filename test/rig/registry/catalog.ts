import type { Content } from './content.ts';
import type { ProviderRelease } from './provider-release.ts';

export const DEFAULT_HOSTS = ['registry.terraform.io', 'registry.opentofu.org'];

/** What has been published, by address and version. An address with no host is on both default hosts. */
export class Catalog<Release> {
  readonly #addresses = new Map<string, Map<string, Release>>();

  publish(address: string, version: string, release: Release): void {
    const hasHost = address.split('/')[0]?.includes('.');
    for (const qualified of hasHost ? [address] : DEFAULT_HOSTS.map((host) => `${host}/${address}`)) {
      const key = qualified.toLowerCase();
      this.#addresses.set(key, (this.#addresses.get(key) ?? new Map<string, Release>()).set(version, release));
    }
  }

  versions(...address: string[]): Map<string, Release> | undefined {
    return this.#addresses.get(address.join('/').toLowerCase());
  }
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: Content;
}

export const NOT_FOUND: Reply = { status: 404 };

function json(value: object | undefined): Reply {
  if (value === undefined) return NOT_FOUND;
  return { status: 200, headers: { 'content-type': 'application/json' }, body: Buffer.from(JSON.stringify(value)) };
}

function file(body: Content | undefined): Reply {
  return body === undefined ? NOT_FOUND : { status: 200, body };
}

/** The provider registry protocol. `path` starts with the host; `base` is the URL that it follows. */
export async function answerProvider(catalog: Catalog<ProviderRelease>, path: string[], base: string): Promise<Reply> {
  const versions = catalog.versions(...path.slice(0, 3));
  const [version = '', name = '', ...platform] = path.slice(3);
  if (version === 'versions') return json(versions && { versions: [...versions.values()].map((one) => one.listing()) });
  const release = versions?.get(version);
  if (name !== 'download') return file(await release?.file(name));
  return json(await release?.download(platform.join('_'), [base, ...path.slice(0, 4)].join('/')));
}

/** The module registry protocol, with the same parameters. */
export function answerModule(catalog: Catalog<Uint8Array>, path: string[], base: string): Reply {
  const versions = catalog.versions(...path.slice(0, 4));
  const [version = '', name] = path.slice(4);
  if (version === 'versions') {
    return json(versions && { modules: [{ versions: [...versions.keys()].map((one) => ({ version: one })) }] });
  }
  const archive = versions?.get(version);
  if (archive === undefined || name !== 'download') return file(archive);
  return { status: 204, headers: { 'x-terraform-get': [base, ...path.slice(0, 5), 'module.zip'].join('/') } };
}
