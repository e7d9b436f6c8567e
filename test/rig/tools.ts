import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT = join(dirname(fileURLToPath(import.meta.url)), '../..');
export const TOOLS = join(PROJECT_ROOT, '.tools');

/** A pinned program by its folder in scripts/tools.txt: `toolPath('kubectl-1.20.3', 'kubectl')`. */
export function toolPath(folder: string, program: string): string {
  const path = join(TOOLS, folder, 'bin', program);
  if (!existsSync(path)) throw new Error(`${path} is missing. List it in scripts/tools.txt and run scripts/setup.`);
  return path;
}

/** The path of a file in .tools/cache, made on first use. Workers may race: each renames a whole file into place. */
export async function cachedFile(
  name: string,
  make: () => Promise<Uint8Array | string | AsyncIterable<Uint8Array>>,
): Promise<string> {
  const path = join(TOOLS, 'cache', name);
  if (existsSync(path)) return path;
  const content = await make();
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.part`;
  await writeFile(draft, content);
  renameSync(draft, path);
  return path;
}
