import type { Git } from './git.ts';
import { checkSize, type SizeLimit } from './limits.ts';

/** Texts by file. `objectOf` gives an id or `COMMIT:PATH`. Sizes come first, so that a file past the limit is never read. */
export async function readBlobs(
  git: Git,
  paths: readonly string[],
  objectOf: (file: string) => string | undefined,
  limit: SizeLimit,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const catFile = async (format: string, files: string[]): Promise<Buffer> =>
    files.length === 0
      ? Buffer.of()
      : git.bytes(['cat-file', format, '--buffer'], { input: `${files.map(objectOf).join('\n')}\n` });

  const named = paths.filter((file) => objectOf(file) !== undefined);
  const headers = (await catFile('--batch-check=%(objectsize) %(objecttype)', named)).toString().split('\n');
  const blobs = named.filter((file, index) => {
    const header = headers[index] ?? '';
    if (header.endsWith(' blob')) checkSize(file, parseInt(header), limit);
    return header.endsWith(' blob');
  });

  const contents = await catFile('--batch=%(objectsize)', blobs);
  let position = 0;
  for (const file of blobs) {
    const start = contents.indexOf(0x0a, position) + 1;
    const end = start + Number(contents.toString('latin1', position, start));
    texts.set(file, contents.toString('utf8', start, end));
    position = end + 1;
  }
  return texts;
}
