import { posix } from 'node:path';
import type { Location } from '#core/errors';
import { isLocalSource } from '../files/kinds.ts';
import { UNKNOWN } from '../hcl/evaluate.ts';
import { localSourcePath } from './load.ts';
import { pathInCheckout } from './reads.ts';

/** A source that leads to a directory on this machine, or may. */
export interface Call extends Required<Location> {
  /** The path in it, with `UNKNOWN` for each part that only a run could tell. */
  target: string;
  /** What in a Terragrunt file writes the call, or may. */
  writer?: 'generate block' | 'hook';
}

/** The path in a module's source. Undefined for a remote one. */
export function targetOf(source: string): string | undefined {
  if (isLocalSource(source)) return source;
  const [, git, file, path = '', query = ''] = /^(git::)?(file::|file:\/\/)?([^?]*)(.*)$/s.exec(source) ?? [];
  // A clone of the checkout has its code too, unless it is of another commit.
  if (git && (/[?&]ref=/.test(query) || (!file && path.startsWith(UNKNOWN)))) return undefined;
  return file || /^[./]/.test(path) || path.startsWith(UNKNOWN) ? path : undefined;
}

/** Where a known target leads, before any symlink is followed. Undefined if that is not known to be in the checkout. */
export function pathOf(target: string, from: string): string | undefined {
  const written = target.startsWith('/') ? pathInCheckout(target) : localSourcePath(from, target);
  const path = written === undefined ? '..' : posix.normalize(written).replace(/\/$/, '');
  return path === '..' || path.startsWith('../') ? undefined : path;
}

/** The folder that the known start of a computed target names. */
export function folderOf(target: string, from: string): string | undefined {
  const unknownAt = target.indexOf(UNKNOWN);
  if (unknownAt <= 0) return undefined;
  return pathOf(target.slice(0, target.lastIndexOf('/', unknownAt) + 1), from);
}
