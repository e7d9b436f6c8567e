import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Contents by relative path. `null` removes a file or a folder. */
export type Files = Record<string, string | Uint8Array | { symlink: string } | { executable: string } | null>;

/** Returns `dir`, so that `writeFiles(tempDir(), files)` is a whole fixture. */
export function writeFiles(dir: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    // Removing first replaces a symlink instead of writing through it.
    rmSync(path, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === 'string' || ArrayBuffer.isView(content)) writeFileSync(path, content);
    else if ('symlink' in content) symlinkSync(content.symlink, path);
    else writeFileSync(path, content.executable, { mode: 0o755 });
  }
  return dir;
}
