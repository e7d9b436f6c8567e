import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from './files.ts';
import type { Git } from './git.ts';
import { commitTree, type CommitTree } from './tree.ts';

/**
 * Lends the tracked files as they are on disk now, as `git commit --all` would store them. Later edits do not show.
 * The repository's own index and objects are left alone.
 */
export function withTrackedFiles<Result>(git: Git, use: (tree: CommitTree) => Promise<Result>): Promise<Result> {
  return withScratchFolder(async (scratch) => {
    const paths = await git.text(['rev-parse', '--git-path', 'index', '--git-path', 'objects']);
    const [index = '', objects = ''] = paths.split('\n').map((name) => path.resolve(git.root, name));
    const copy = path.join(scratch, 'index');
    // Git tells by the index's own time which files may have changed in the moment that it was written.
    if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true });
    const apart = git.withEnvironment({
      GIT_INDEX_FILE: copy,
      GIT_OBJECT_DIRECTORY: scratch,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    });
    await watchAllFiles(apart);
    await apart.text(['-c', 'core.safecrlf=false', 'add', '--update']);
    return use(commitTree(apart, await apart.text(['write-tree', '--missing-ok'])));
  });
}

/** People hide their edits from git with these two flags. A file that a sparse checkout left out keeps its own. */
async function watchAllFiles(git: Git): Promise<void> {
  const hidden = (await git.records(['ls-files', '-z', '-v']))
    .filter((record) => !record.startsWith('H'))
    .map((record) => record.slice(2))
    .filter((file) => existsSync(path.join(git.root, file)));
  if (hidden.length === 0) return;
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) {
    await git.text(['update-index', flag, '-z', '--stdin'], { input: `${hidden.join('\0')}\0` });
  }
}
