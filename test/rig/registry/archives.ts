import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Zippable, zipSync } from 'fflate';
import { cachedFile, TOOLS } from '../tools.ts';

/** The platform on which a real provider can run, as Terraform names it. */
export const THIS_PLATFORM = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;

const UNIX = 3;
const EXECUTABLE = 0o100755 * 2 ** 16;

/** The same files give the same bytes. Not compressed: over loopback, inflating would cost more than it saves. */
export function zip(files: Record<string, string | Uint8Array>): Uint8Array {
  const entries: Zippable = {};
  for (const [path, content] of Object.entries(files)) {
    entries[path] = typeof content === 'string' ? Buffer.from(content) : content;
  }
  // A zip records local time, so a local date is the same in every time zone.
  return zipSync(entries, { level: 0, mtime: new Date(2020, 0, 1), os: UNIX, attrs: EXECUTABLE });
}

/** Enough for `init` and `providers lock`. Its bytes are noise that differs with each name, version and platform. */
export function stubArchive(type: string, version: string, platform: string, size: number): Uint8Array {
  const noise = createHash('shake128', { outputLength: size }).update(`${type} ${version} ${platform}`).digest();
  return zip({ [`terraform-provider-${type}_v${version}`]: noise });
}

/** The providers in scripts/tools.txt. */
export function realProviders(): { type: string; version: string }[] {
  return readdirSync(TOOLS).flatMap((folder) => {
    const [, type, version] = /^provider-([a-z]+)-(.+)$/.exec(folder) ?? [];
    return type && version ? { type, version } : [];
  });
}

export async function realArchive(type: string, version: string): Promise<Uint8Array> {
  const folder = join(TOOLS, `provider-${type}-${version}`);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const found = paths.find((path) => basename(path).startsWith(`terraform-provider-${type}_v`));
  if (found === undefined) throw new Error(`${folder} holds no provider. Remove it and run scripts/setup.`);
  const binary = join(folder, found);
  const name = `${type}_${version}_${statSync(binary).size}.zip`;
  return readFileSync(await cachedFile(name, async () => zip({ [basename(binary)]: readFileSync(binary) })));
}
