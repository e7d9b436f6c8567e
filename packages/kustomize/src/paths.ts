import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { hasCode } from '#core/errors';
import { globMatcher, splitNegated, withContents, type PathMatcher } from '#core/globs';
import type { JobContext } from '#core/job';
import { relativePath } from '#core/paths';

export interface Entry {
  /** From the root, with symlinks resolved. */
  path: string;
  isFolder: boolean;
}

/** What is on disk at a path from the root. kustomize reads the disk, ignored files and all. */
export function entryAt(root: string, ...parts: string[]): Entry | undefined {
  try {
    const real = realpathSync.native(path.resolve(root, ...parts));
    return { path: relativePath(realpathSync.native(root), real), isFolder: statSync(real).isDirectory() };
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE')) return undefined;
    throw error;
  }
}

/** Matches what a glob, typed in the working directory, names or has beneath it. */
export function typedGlob(glob: string, { directory, git }: JobContext): PathMatcher {
  const matches = globMatcher(withContents(glob));
  const start = entryAt(git.root, directory)?.path ?? '.';
  return (file) => matches(path.posix.relative(start, file));
}

/** Splits a list input into what it asks for, and what its `!` patterns take away. */
export function splitExclusions(typed: readonly string[], context: JobContext): [string[], PathMatcher] {
  const { wanted, unwanted } = splitNegated(typed);
  const exclusions = unwanted.map((item) => typedGlob(item, context));
  return [wanted.length > 0 ? wanted : ['.'], (file) => exclusions.some((matches) => matches(file))];
}
