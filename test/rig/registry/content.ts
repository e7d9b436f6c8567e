import { createReadStream, statSync } from 'node:fs';

/** Bytes, or a file that stays on disk: a real provider can take over a gigabyte. */
export type Content = Uint8Array | { path: string };

const CHUNK = 2 ** 20;

export function sizeOf(content: Content): number {
  return 'path' in content ? statSync(content.path).size : content.length;
}

export async function* chunksOf(content: Content): AsyncGenerator<Uint8Array> {
  yield* 'path' in content ? createReadStream(content.path, { highWaterMark: CHUNK }) : [content];
}
