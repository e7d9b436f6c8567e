import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { JobContext } from '#core/job';

/** Inputs name files from the working directory, and trees name them from the repository's root. */
export function fromRoot(name: string, { directory, git }: JobContext): string {
  const absolute = path.resolve(realpathSync(directory), name);
  return path.relative(realpathSync(git.root), absolute).replaceAll(path.sep, '/') || '.';
}
