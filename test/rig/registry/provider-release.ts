import { createHash } from 'node:crypto';
import { chunksOf, type Content } from './content.ts';
import { registrySigner } from './signing.ts';

export interface ReleaseOptions {
  type: string;
  version: string;
  platforms: string[];
  badSignature: boolean;
  makeArchive(platform: string): Promise<Content>;
}

interface Archive {
  platform: string;
  filename: string;
  content: Content;
  shasum: string;
}

/** One version of a provider, in the terms of the registry protocol. Its zips are made when first asked for. */
export class ProviderRelease {
  readonly #options: ReleaseOptions;
  #archives: Promise<Archive[]> | undefined;

  constructor(options: ReleaseOptions) {
    this.#options = options;
  }

  /** Its entry in the list of versions. */
  listing(): object {
    const { version, platforms } = this.#options;
    return { version, protocols: ['5.0'], platforms: platforms.map(osAndArch) };
  }

  /** Makes the zips now. Terraform waits only ten seconds for the answer that holds their checksums. */
  async prepare(): Promise<void> {
    await this.#allArchives();
  }

  /** Where to find one platform's zip and how to verify it. The files are served below `url`. */
  async download(platform: string, url: string): Promise<object | undefined> {
    const archive = (await this.#allArchives()).find((candidate) => candidate.platform === platform);
    if (archive === undefined) return undefined;
    const { keyId, publicKey } = await registrySigner();
    return {
      protocols: ['5.0'],
      ...osAndArch(platform),
      filename: archive.filename,
      shasum: archive.shasum,
      download_url: `${url}/${archive.filename}`,
      shasums_url: `${url}/SHA256SUMS`,
      shasums_signature_url: `${url}/SHA256SUMS.sig`,
      signing_keys: { gpg_public_keys: [{ key_id: keyId, ascii_armor: publicKey }] },
    };
  }

  async file(name: string): Promise<Content | undefined> {
    const archives = await this.#allArchives();
    const sums = archives.map(({ shasum, filename }) => `${shasum}  ${filename}\n`).join('');
    if (name === 'SHA256SUMS') return Buffer.from(sums);
    if (name === 'SHA256SUMS.sig') return (await registrySigner()).sign(this.#options.badSignature ? 'other' : sums);
    return archives.find(({ filename }) => filename === name)?.content;
  }

  #allArchives(): Promise<Archive[]> {
    const { type, version, platforms, makeArchive } = this.#options;
    return (this.#archives ??= Promise.all(
      platforms.map(async (platform) => {
        const content = await makeArchive(platform);
        const filename = `terraform-provider-${type}_${version}_${platform}.zip`;
        return { platform, filename, content, shasum: await sha256(content) };
      }),
    ));
  }
}

async function sha256(content: Content): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(content)) hash.update(chunk);
  return hash.digest('hex');
}

function osAndArch(platform: string): { os?: string; arch?: string } {
  const [os, arch] = platform.split('_');
  return { os, arch };
}
