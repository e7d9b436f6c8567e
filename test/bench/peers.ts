import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '#test/rig/tools';

/** A program that a benchmark is measured against, with its pinned version: "terragrunt 1.0.6". */
export function peer(name: string): string {
  const pins = readFileSync(join(PROJECT_ROOT, 'scripts/tools.txt'), 'utf8');
  const version = new RegExp(`^main .*\\b${name}=(\\S+)`, 'm').exec(pins)?.[1];
  if (!version) throw new Error(`${name} is not pinned.`);
  return `${name} ${version}`;
}
