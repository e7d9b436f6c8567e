import type { Entry, Tree } from './objects.ts';
import type { GitRepository } from './repository.ts';
import { runGit } from './run.ts';

export interface ChangedFile {
  path: string;
  status: 'added' | 'removed' | 'modified' | 'renamed';
  sha: string;
  previousPath?: string;
}

function changedPaths(before: Tree, after: Tree): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => {
    const [a, b] = [before.get(path), after.get(path)];
    return a?.sha !== b?.sha || a?.mode !== b?.mode;
  });
}

/** What `git diff base...head` lists. Git is started only where there could be a rename. */
export function changedFiles(git: GitRepository, base: string, head: string): ChangedFile[] {
  const [from, to] = [git.mergeBase(base, head), git.commit(head)];
  const files = changedPaths(from.tree, to.tree)
    .sort()
    .map((path): ChangedFile => {
      const [before, after] = [from.tree.get(path), to.tree.get(path)];
      return { path, status: !before ? 'added' : !after ? 'removed' : 'modified', sha: (after ?? before)!.sha };
    });
  if (!['added', 'removed'].every((status) => files.some((file) => file.status === status))) return files;

  const args = ['diff-tree', '-r', '-z', '-M', '--name-status', '--diff-filter=R', from.sha, to.sha];
  const renames = [...runGit(git.directory, args).stdout.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)];
  const previous = new Map(renames.map(([, before, after]) => [after, before]));
  const gone = new Set(previous.values());
  return files
    .filter(({ path }) => !gone.has(path))
    .map((file) =>
      previous.has(file.path) ? { ...file, status: 'renamed', previousPath: previous.get(file.path) } : file,
    );
}

/** The files after merging, or `undefined` on a conflict. Git decides unless the sides changed different files. */
export function mergedTree(git: GitRepository, base: string, head: string): Tree | undefined {
  const [ancestor, ours, theirs] = [git.mergeBase(base, head).tree, git.commit(base).tree, git.commit(head).tree];
  const [changedHere, changedThere] = [changedPaths(ancestor, ours), changedPaths(ancestor, theirs)];
  const overlaps = (a: string, b: string) => a === b || a.startsWith(`${b}/`) || b.startsWith(`${a}/`);
  if (changedHere.some((a) => changedThere.some((b) => overlaps(a, b)))) return mergeWithGit(git, base, head);

  const tree = new Map(ours);
  for (const path of changedThere) {
    const entry = theirs.get(path);
    if (entry) tree.set(path, entry);
    else tree.delete(path);
  }
  return tree;
}

function mergeWithGit(git: GitRepository, base: string, head: string): Tree | undefined {
  const merged = runGit(git.directory, ['merge-tree', '--write-tree', base, head], [0, 1]);
  if (merged.status === 1) return undefined;
  const listing = runGit(git.directory, ['ls-tree', '-r', '-z', merged.stdout.trim()]).stdout;
  const rows = [...listing.matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g)];
  return new Map(rows.map(([, mode, sha, path]): [string, Entry] => [path!, { mode: mode!, sha: sha! }]));
}
