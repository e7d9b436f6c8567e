import { lstatSync, mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Git } from '#core/git';
import type { Environment } from '#core/process';
import { commitTree } from '#core/tree';
import { LOCK_FILE } from '../files/kinds.ts';

const NOT_SHARED = new Set([LOCK_FILE, '.git', '.terraform', '.terragrunt-cache']);

export interface BaseCopyOptions {
  commit: string;
  /** Whether uncommitted edits were made for the run, as by a workflow's earlier step, and are no part of the change. */
  shareEdits: boolean;
  env: Environment;
}

/**
 * Writes the base commit's files below `folder`, and returns their root. Whatever else a plan can read, such as local
 * state, var files and generated files, is linked from the work tree, so that the two plans differ by the change alone.
 */
export async function copyBase(
  git: Git,
  folder: string,
  { commit, shareEdits, env }: BaseCopyOptions,
): Promise<string> {
  const root = path.join(folder, path.basename(git.root));
  mkdirSync(root, { recursive: true });
  // Terragrunt asks git for the root.
  await new Git(root, true, { env }).text(['init', '--quiet', '--template=']);
  const ownIndex = { env: { GIT_INDEX_FILE: path.join(folder, '.index') } };
  await git.text(['read-tree', '--no-sparse-checkout', commit], ownIndex);
  await git.text(['checkout-index', '--all', `--prefix=${root}/`], ownIndex);

  const submodules = [...(await commitTree(git, commit).files())].filter(([, kind]) => kind === 'submodule');
  const states = await git.records(['ls-files', '-z', '--', '*.tfstate']);
  const edited = shareEdits ? await editsBesideChange(git, commit) : [];
  for (const file of [...submodules.map(([name]) => name), ...states, ...edited]) {
    if (!NOT_SHARED.has(path.basename(file)) && staysInside(root, file))
      rmSync(path.join(root, file), { recursive: true, force: true });
    link(git.root, root, file);
  }
  for (const file of await git.records(['ls-files', '-z', '--others', '--directory']))
    link(git.root, root, file.replace(/\/$/, ''));
  return realpathSync(root);
}

async function editsBesideChange(git: Git, base: string): Promise<string[]> {
  const differing = (...commits: string[]): Promise<string[]> =>
    git.records(['diff', '-z', '--name-only', '--no-renames', ...commits, '--']);
  const changed = new Set(await differing(base, 'HEAD'));
  return (await differing('HEAD')).filter((file) => !changed.has(file));
}

/** The base's own files win. A folder that both have is shared entry by entry. */
function link(workTree: string, root: string, file: string): void {
  const [source, target] = [path.join(workTree, file), path.join(root, file)];
  const original = lstatSync(source, { throwIfNoEntry: false });
  if (!original || NOT_SHARED.has(path.basename(file)) || !staysInside(root, file)) return;
  const present = lstatSync(target, { throwIfNoEntry: false });
  if (!present) {
    mkdirSync(path.dirname(target), { recursive: true });
    symlinkSync(source, target);
  } else if (present.isDirectory() && original.isDirectory()) {
    for (const name of readdirSync(source)) link(workTree, root, path.join(file, name));
  }
}

/** The base may have a file or a symlink where the head has a folder, and we must not write through that. */
function staysInside(root: string, file: string): boolean {
  const parent = path.dirname(file);
  if (parent === '.') return true;
  return (
    staysInside(root, parent) && (lstatSync(path.join(root, parent), { throwIfNoEntry: false })?.isDirectory() ?? true)
  );
}
