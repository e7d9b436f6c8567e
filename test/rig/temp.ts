import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const cleanUps: (() => void)[] = [];

/** Runs after the current test file, or at process exit outside jest. Synchronous, since nothing is awaited at exit. */
export function onCleanUp(task: () => void): void {
  cleanUps.push(task);
}

/** Newest first, so that processes and servers end before their folders go. */
export function cleanUp(): void {
  for (const task of cleanUps.splice(0).reverse()) task();
}

process.once('exit', cleanUp);

/** A new empty folder that is removed at clean-up. Its path holds no symlink. */
export function tempDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'steadystate-')));
  onCleanUp(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}
