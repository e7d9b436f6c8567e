import { cpSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import type { Git } from '#core/git';
import type { PathMatcher } from '#core/globs';
import { childOf } from '#core/paths';
import type { Tree } from '#core/tree';
import { LOCK_FILE } from '../files/kinds.ts';
import { NO_REPOSITORY } from './environment.ts';

const NOT_SHARED = new Set([LOCK_FILE, '.git', '.terraform', '.terragrunt-cache']);

/** Writes a tree's files into a folder, where programs may run without touching the checkout. */
export async function copyTree(git: Git, tree: Tree, copy: string): Promise<void> {
  // Terragrunt's `get_repo_root()` asks git.
  await git.attempt(['init', '--quiet', '--template=', copy], { env: NO_REPOSITORY });
  if (tree.commit) {
    const ownIndex = { env: { GIT_INDEX_FILE: path.join(copy, '.git', 'copied-index') } };
    await git.text(['read-tree', '--no-sparse-checkout', tree.commit], ownIndex);
    await git.text(['checkout-index', '--all', `--prefix=${copy}/`], ownIndex);
  }
  for (const [file, kind] of await tree.files()) {
    // Only the checkout has a submodule's files.
    if (kind === 'submodule') replaceWithLink(git.root, copy, file);
    else if (!tree.commit) cpSync(path.join(git.root, file), path.join(copy, file), { verbatimSymlinks: true });
  }
}

/** Makes the copy read a file or folder of the work tree, in place of its own. */
export function replaceWithLink(workTree: string, copy: string, file: string): void {
  if (!NOT_SHARED.has(path.basename(file)) && staysInside(copy, file))
    rmSync(path.join(copy, file), { recursive: true, force: true });
  linkMissing(workTree, copy, file);
}

/** The copy's own files win. A folder that both have is shared entry by entry, but for what `skip` names. */
export function linkMissing(workTree: string, copy: string, file: string, skip?: PathMatcher): void {
  const [source, target] = [path.join(workTree, file), path.join(copy, file)];
  const original = lstatSync(source, { throwIfNoEntry: false });
  if (!original || NOT_SHARED.has(path.basename(file)) || skip?.(file) || !staysInside(copy, file)) return;
  const present = lstatSync(target, { throwIfNoEntry: false });
  if (!present) {
    mkdirSync(path.dirname(target), { recursive: true });
    symlinkSync(source, target);
  } else if (present.isDirectory() && original.isDirectory()) {
    for (const name of readdirSync(source)) linkMissing(workTree, copy, childOf(file, name), skip);
  }
}

/** The copy may have a file or a symlink where the work tree has a folder, and we must not write through that. */
function staysInside(root: string, file: string): boolean {
  const parent = path.dirname(file);
  if (parent === '.') return true;
  return (
    staysInside(root, parent) && (lstatSync(path.join(root, parent), { throwIfNoEntry: false })?.isDirectory() ?? true)
  );
}
