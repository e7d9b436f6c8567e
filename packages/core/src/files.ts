import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { hasCode } from './errors.ts';
import { checkSize, SOURCE_SIZE, type SizeLimit } from './limits.ts';

/** A file's text, byte order mark included, or undefined if there is no such file. `name` is for messages. */
export function readText(file: string, limit: SizeLimit = SOURCE_SIZE, name: string = file): string | undefined {
  try {
    checkSize(name, statSync(file).size, limit);
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

/** What a symlink points to, or undefined if there is no such link. */
export function linkTarget(file: string): string | undefined {
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined;
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

/** A reader, or a killed run, sees the old file or the new one and never half of it. */
export function writeAtomically(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  const draft = path.join(path.dirname(file), `.${randomUUID()}.tmp`);
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  writeFileSync(draft, text, { mode });
  // The umask has had its say in the new file's.
  if (mode !== undefined) chmodSync(draft, mode);
  renameSync(draft, file);
}

/** Lends a folder that only this user can read, and removes it afterwards. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(path.join(tmpdir(), 'steadystate-'));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
