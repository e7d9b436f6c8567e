import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { readText } from './files.ts';
import type { Git } from './git.ts';
import { checkSize, SOURCE_SIZE, type SizeLimit } from './limits.ts';

export type FileKind = 'file' | 'symlink' | 'submodule';

/** The files of a commit or of the work tree, named from the repository's root. */
export interface Tree {
  /** Absent for the work tree. */
  readonly commit?: string;
  files(): Promise<ReadonlyMap<string, FileKind>>;
  /** Texts by path, byte order mark included. A missing file is left out, and a symlink gives its target, as in git. */
  read(paths: readonly string[], limit?: SizeLimit): Promise<Map<string, string>>;
}

export async function readOne(tree: Tree, file: string, limit?: SizeLimit): Promise<string | undefined> {
  return (await tree.read([file], limit)).get(file);
}

export function kindOfMode(mode: string): FileKind {
  if (mode === '120000') return 'symlink';
  return mode === '160000' ? 'submodule' : 'file';
}

export function commitTree(git: Git, commit: string): Tree {
  const list = async (): Promise<Map<string, FileKind>> =>
    parseListing(await git.records(['ls-tree', '-r', '-z', commit]));
  let listing: Promise<Map<string, FileKind>> | undefined;
  return {
    commit,
    files: () => (listing ??= list()),
    read: (paths, limit = SOURCE_SIZE) => readBlobs(git, commit, paths, limit),
  };
}

/** Tracked files that still exist, and untracked ones that git does not ignore. */
export function workTree(git: Git): Tree {
  let listing: Promise<Map<string, FileKind>> | undefined;
  return {
    files: () => (listing ??= git.isRepository ? listWorkTree(git) : Promise.resolve(walk(git.root))),
    read(paths, limit = SOURCE_SIZE) {
      const texts = new Map<string, string>();
      for (const file of paths) {
        const absolute = path.join(git.root, file);
        const text = kindOnDisk(absolute) === 'symlink' ? readlinkSync(absolute) : readText(absolute, limit, file);
        if (text !== undefined) texts.set(file, text);
      }
      return Promise.resolve(texts);
    },
  };
}

/** Records of the form `MODE …<tab>PATH`, as both `ls-tree` and `ls-files --stage` print them. */
function parseListing(records: string[]): Map<string, FileKind> {
  return new Map(records.map((record) => [record.slice(record.indexOf('\t') + 1), kindOfMode(record.slice(0, 6))]));
}

async function listWorkTree(git: Git): Promise<Map<string, FileKind>> {
  const [tracked, touched] = await Promise.all([
    git.records(['ls-files', '-z', '--stage']),
    git.records(['ls-files', '-z', '--modified', '--others', '--exclude-standard', ...EXCLUDE_CACHES]),
  ]);
  const files = parseListing(tracked);
  for (const file of touched) {
    const kind = kindOnDisk(path.join(git.root, file));
    if (kind) files.set(file, kind);
    else if (files.get(file) !== 'submodule') files.delete(file);
  }
  return files;
}

const CACHE_FOLDERS = ['.git', '.terraform', '.terragrunt-cache', 'node_modules'];

/** Options for `git ls-files`: downloaded modules are no part of the tree, even where nobody has ignored them. */
export const EXCLUDE_CACHES = CACHE_FOLDERS.map((folder) => `--exclude=${folder}/`);

function walk(root: string, folder = '', files = new Map<string, FileKind>()): Map<string, FileKind> {
  for (const entry of readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const file = path.posix.join(folder, entry.name);
    if (!entry.isDirectory()) files.set(file, entry.isSymbolicLink() ? 'symlink' : 'file');
    else if (!CACHE_FOLDERS.includes(entry.name)) walk(root, file, files);
  }
  return files;
}

function kindOnDisk(file: string): FileKind | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return 'symlink';
  return stats?.isFile() ? 'file' : undefined;
}

/** Sizes first, so that a file past the limit is refused before it is read. */
async function readBlobs(
  git: Git,
  commit: string,
  paths: readonly string[],
  limit: SizeLimit,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  // `cat-file` takes one name on each line.
  const wanted = paths.filter((file) => !/[\r\n]/.test(file));
  if (wanted.length === 0) return texts;

  const input = wanted.map((file) => `${commit}:${file}\n`).join('');
  const headers = (await git.text(['cat-file', '--batch-check'], { input })).split('\n');
  const blobs = wanted.flatMap((file, index) => {
    const [header, id, size] = /^(\w+) blob (\d+)$/.exec(headers[index] ?? '') ?? [];
    return header && id ? [{ file, header, id, size: Number(size) }] : [];
  });
  if (blobs.length === 0) return texts;
  for (const { file, size } of blobs) checkSize(file, size, limit);

  const contents = await git.bytes(['cat-file', '--batch'], { input: blobs.map(({ id }) => `${id}\n`).join('') });
  let position = 0;
  for (const { file, header, size } of blobs) {
    const start = position + header.length + 1;
    texts.set(file, contents.toString('utf8', start, start + size));
    position = start + size + 1;
  }
  return texts;
}
