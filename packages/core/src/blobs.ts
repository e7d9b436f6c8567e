import type { Git } from './git.ts';
import { checkSize, type SizeLimit } from './limits.ts';

/** Texts by file, for objects named by id or as `COMMIT:PATH`. Sizes come first, so that a file past the limit is never read. */
export async function readBlobs(
  git: Git,
  wanted: readonly { file: string; object: string }[],
  limit: SizeLimit,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (wanted.length === 0) return texts;

  const input = wanted.map(({ object }) => `${object}\n`).join('');
  const headers = (await git.text(['cat-file', '--batch-check', '--buffer'], { input })).split('\n');
  const blobs = wanted.flatMap(({ file }, index) => {
    const [header, id, size] = /^(\w+) blob (\d+)$/.exec(headers[index] ?? '') ?? [];
    return header && id ? [{ file, header, id, size: Number(size) }] : [];
  });
  if (blobs.length === 0) return texts;
  for (const { file, size } of blobs) checkSize(file, size, limit);

  const ids = blobs.map(({ id }) => `${id}\n`).join('');
  const contents = await git.bytes(['cat-file', '--batch', '--buffer'], { input: ids });
  let position = 0;
  for (const { file, header, size } of blobs) {
    const start = position + header.length + 1;
    texts.set(file, contents.toString('utf8', start, start + size));
    position = start + size + 1;
  }
  return texts;
}
