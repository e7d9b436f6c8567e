import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { Zip, zipSync, type ZipInputFile, type Zippable } from 'fflate';
import { cachedFile, TOOLS } from '../tools.ts';
import { chunksOf, type Content } from './content.ts';

/** The platform on which a real provider can run, as Terraform names it. */
export const THIS_PLATFORM = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;

const UNIX = 3;
const EXECUTABLE = 0o100755 * 2 ** 16;
// A zip records local time, so a local date is the same in every time zone.
const ATTRIBUTES = { mtime: new Date(2020, 0, 1), os: UNIX, attrs: EXECUTABLE };

/** The same files give the same bytes. Not compressed: over loopback, inflating would cost more than it saves. */
export function zip(files: Record<string, string | Uint8Array>): Uint8Array {
  const entries: Zippable = {};
  for (const [path, content] of Object.entries(files)) {
    entries[path] = typeof content === 'string' ? Buffer.from(content) : content;
  }
  return zipSync(entries, { level: 0, ...ATTRIBUTES });
}

/** A zip of one file, which is never in memory as a whole. */
async function* zipOfFile(path: string): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  // Not fflate's ZipPassThrough, whose checksum is far slower than Node's.
  const entry: ZipInputFile = { filename: basename(path), size: 0, crc: 0, compression: 0, ...ATTRIBUTES };
  archive.add(entry);
  for await (const chunk of chunksOf({ path }) as AsyncIterable<Uint8Array<ArrayBuffer>>) {
    entry.size += chunk.length;
    entry.crc = crc32(chunk, entry.crc);
    entry.ondata!(null, chunk, false);
    yield* ready.splice(0);
  }
  entry.ondata!(null, new Uint8Array(), true);
  archive.end();
  yield* ready;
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

export async function realArchive(type: string, version: string, toolsFolder: string): Promise<Content> {
  const folder = join(TOOLS, toolsFolder);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const found = paths.find((path) => basename(path).startsWith(`terraform-provider-${type}_v`));
  if (found === undefined) throw new Error(`${folder} holds no provider. Remove it and run scripts/setup.`);
  const binary = join(folder, found);
  const name = `${type}_${version}_${statSync(binary).size}.zip`;
  return { path: await cachedFile(name, async () => zipOfFile(binary)) };
}
