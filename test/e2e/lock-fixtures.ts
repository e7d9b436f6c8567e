import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '#test/rig/environment';
import { type Files, writeFiles } from '#test/rig/files';
import { succeeded } from '#test/rig/process';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';

export const LOCK = '.terraform.lock.hcl';
export const BACKEND = 'terraform {\n  backend "http" {}\n}\n';

/** `requiring({ 'acme/cloud': '~> 1.0' })` */
export function requiring(providers: Record<string, string>): string {
  const entries = Object.entries(providers).map(
    ([source, version]) => `    ${source.split('/').at(-1)} = { source = "${source}", version = "${version}" }\n`,
  );
  return `terraform {\n  required_providers {\n${entries.join('')}  }\n}\n`;
}

export interface OwnLockOptions {
  tool?: string;
  platforms?: string[];
}

/** Runs `init -upgrade` and `providers lock` in a root, as a person would, and returns its lock file. */
export async function lockInPlace(root: string, env: Env, { tool, platforms = [] }: OwnLockOptions = {}) {
  succeeded(await terraform(root, ['init', '-upgrade', '-backend=false'], env, tool));
  const flags = platforms.map((platform) => `-platform=${platform}`);
  if (flags.length > 0) succeeded(await terraform(root, ['providers', 'lock', ...flags], env, tool));
  return readFileSync(join(root, LOCK), 'utf8');
}

/** The lock file that the real program writes for a root made of these files. */
export function ownLock(files: Files, env: Env, options?: OwnLockOptions): Promise<string> {
  return lockInPlace(writeFiles(tempDir(), files), env, options);
}

export function blockOf(lock: string, type: string): string {
  const block = new RegExp(`provider "[^"]+/${type}" \\{[^}]+\\}`).exec(lock)?.[0];
  if (!block) throw new Error(`${type} is not locked in:\n${lock}`);
  return block;
}
