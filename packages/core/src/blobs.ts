import type { Git } from './git.ts';
import { checkSize, type SizeLimit } from './limits.ts';

/** Texts by file. `objectOf` gives an id or `COMMIT:PATH`. Sizes come first, so that a file past the limit is never read. */
export async function readBlobs(
  git: Git,
  paths: readonly string[],
  objectOf: (file: string) => string | undefined,
  limit: SizeLimit,
): Promise<Map<string, string>> {
  const wanted = paths.flatMap((file) => {
    const object = objectOf(file);
    return object === undefined ? [] : { file, object, text: git.known.texts.get(object) };
  });
  for (const { file, text } of wanted) if (text) checkSize(file, Buffer.byteLength(text), limit);

  const unread = wanted.filter(({ text }) => text === undefined);
  const headers = (await catFile(git, '--batch-check=%(objectsize) %(objecttype)', unread)).toString().split('\n');
  const blobs = unread.filter(({ file }, index) => {
    const header = headers[index] ?? '';
    if (header.endsWith(' blob')) checkSize(file, parseInt(header), limit);
    return header.endsWith(' blob');
  });

  const contents = await catFile(git, '--batch=%(objectsize)', blobs);
  let position = 0;
  for (const blob of blobs) {
    const start = contents.indexOf(0x0a, position) + 1;
    const end = start + Number(contents.toString('latin1', position, start));
    blob.text = contents.toString('utf8', start, end);
    git.known.texts.keep(blob.object, blob.text);
    position = end + 1;
  }
  const texts = new Map<string, string>();
  for (const { file, text } of wanted) if (text !== undefined) texts.set(file, text);
  return texts;
}

async function catFile(git: Git, format: string, blobs: { object: string }[]): Promise<Buffer> {
  if (blobs.length === 0) return Buffer.of();
  return git.bytes(['cat-file', format, '--buffer'], { input: blobs.map(({ object }) => `${object}\n`).join('') });
}
