import { cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Git } from '#core/git';
import { workTree, type Tree } from '#core/tree';
import { scratchFolder, type ScratchContext } from '../run/scratch.ts';

/** The files below any folder. */
export function folderTree(folder: string): Tree {
  return workTree(new Git(folder, false, { env: {} }));
}

/** Puts a tree's files into a scratch folder, where programs may run without touching the checkout. */
export async function copyOfTree(context: ScratchContext, tree: Tree, git: Git): Promise<string> {
  const copy = scratchFolder(context);
  if (tree.commit) {
    const env = { GIT_INDEX_FILE: path.join(scratchFolder(context), 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
    await git.bytes(['read-tree', '--no-sparse-checkout', tree.commit], { env });
    await git.bytes(['checkout-index', '--all', `--prefix=${copy}/`], { env });
  }
  for (const [file, kind] of await tree.files()) {
    const [original, target] = [path.join(git.root, file), path.join(copy, file)];
    if (kind === 'submodule') {
      // Only the checkout has a submodule's files.
      rmSync(target, { recursive: true, force: true });
      mkdirSync(path.dirname(target), { recursive: true });
      symlinkSync(original, target);
    } else if (!tree.commit) cpSync(original, target, { verbatimSymlinks: true });
  }
  // Terragrunt's `get_repo_root()` asks git.
  await git.attempt(['init', '--quiet', copy]);
  return copy;
}
