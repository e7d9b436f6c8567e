import type { Git } from './git.ts';
import { mergeBase, resolveCommit } from './history.ts';
import { commitTree, kindOfMode, workTree, type FileKind, type Tree } from './tree.ts';

/** A rename is a deletion and an addition, so that both sides count. */
export interface ChangedFile {
  path: string;
  /** Absent when the file was added. */
  before?: FileKind;
  /** Absent when the file was deleted. */
  after?: FileKind;
}

export interface Change {
  /** The commit that the change starts from. */
  base: string;
  files: ChangedFile[];
  before: Tree;
  after: Tree;
}

/** What `head` adds to `base`, as `git diff base...head` shows. With no `head`, the work tree as it is now. */
export async function changeSince(git: Git, base: string, head?: string): Promise<Change> {
  const tip = await resolveCommit(git, head ?? 'HEAD');
  const start = await mergeBase(git, await resolveCommit(git, base), tip);
  return changeBetween(git, start, head === undefined ? undefined : tip);
}

/** Compares two commits that are here, or one with the work tree. */
export async function changeBetween(git: Git, base: string, head?: string): Promise<Change> {
  const onDisk = workTree(git);
  const after = head ? commitTree(git, head) : onDisk;
  const options = ['--raw', '-z', '--no-renames', '--ignore-submodules=dirty'];
  const { modified, untracked } = head ? { modified: [], untracked: [] } : await onDisk.status();
  // When the index says it all, git need not look at every file again.
  const range = head ? [base, head] : modified.length === 0 ? ['--cached', base] : [base];
  const records = await git.records(['diff', ...options, ...range, '--']);

  const kind = (mode = ''): FileKind | undefined => (mode === '000000' ? undefined : kindOfMode(mode));
  const files = new Map<string, ChangedFile>();
  for (let index = 0; index < records.length; index += 2) {
    const [modes = '', path = ''] = records.slice(index, index + 2);
    const [before, after] = modes.slice(1).split(' ');
    files.set(path, { path, before: kind(before), after: kind(after) });
  }
  for (const path of untracked) files.set(path, { ...files.get(path), path, after: (await after.files()).get(path) });
  return { base, files: [...files.values()], before: commitTree(git, base), after };
}
