import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { readBlobs } from './blobs.ts';
import type { FileEdit } from './edits.ts';
import { hasCode } from './errors.ts';
import { readText } from './files.ts';
import { Git } from './git.ts';
import { SOURCE_SIZE, type SizeLimit } from './limits.ts';
import { once } from './memoized.ts';

export type FileKind = 'file' | 'symlink' | 'submodule';

/** The files of a commit or of the work tree, named from the repository's root. */
export interface Tree {
  /** Absent for the work tree. */
  readonly commit?: string;
  files(): Promise<ReadonlyMap<string, FileKind>>;
  /** Texts by path, byte order mark included. A missing file is left out, and a symlink gives its target, as in git. */
  read(paths: readonly string[], limit?: SizeLimit): Promise<Map<string, string>>;
}

export interface CommitTree extends Tree {
  readonly commit: string;
  /** Git's id of each file's content. For a submodule, its commit. */
  objectIds(): Promise<ReadonlyMap<string, string>>;
}

export interface WorkTree extends Tree {
  /** How it differs from git's index. */
  status(): Promise<{ modified: string[]; untracked: string[] }>;
}

interface Listing {
  kinds: Map<string, FileKind>;
  /** The ids of the files whose content git has. */
  blobs: Map<string, string>;
  modified: string[];
  untracked: string[];
}

// Below this, starting git costs more than it saves.
const MANY_FILES = 200;

export async function readOne(tree: Tree, file: string, limit?: SizeLimit): Promise<string | undefined> {
  return (await tree.read([file], limit)).get(file);
}

/** Git's copies of a work tree's unmodified files. Kept apart, so that a tree made from another does not inherit them. */
const storedTexts = new WeakMap<Tree, (paths: readonly string[]) => Promise<Map<string, string>>>();

/** A faster `read` for thousands of files. Line endings may be those that git stores, so never write these texts back. */
export async function readMany(tree: Tree, paths: readonly string[]): Promise<Map<string, string>> {
  const texts = paths.length < MANY_FILES ? undefined : await storedTexts.get(tree)?.(paths);
  if (!texts) return tree.read(paths);
  for (const [file, text] of await tree.read(paths.filter((file) => !texts.has(file)))) texts.set(file, text);
  return texts;
}

/** The same tree with these files read in one go. A commit's tree starts git for every read. */
export async function withFilesRead<Some extends Tree>(tree: Some, files: readonly string[]): Promise<Some> {
  if (!tree.commit) return tree;
  const texts = await tree.read(files);
  const read: Tree['read'] = async (paths, limit) =>
    paths.every((file) => texts.has(file))
      ? new Map(paths.map((file) => [file, texts.get(file) ?? '']))
      : tree.read(paths, limit);
  return { ...tree, read };
}

export function kindOfMode(mode: string): FileKind {
  if (mode === '120000') return 'symlink';
  return mode === '160000' ? 'submodule' : 'file';
}

/** `commit` may also be the id of a tree. */
export function commitTree(git: Git, commit: string): CommitTree {
  let listing: Promise<Listing> | undefined;
  const list = (): Promise<Listing> => (listing ??= listCommit(git, commit));
  return {
    commit,
    files: async () => (await list()).kinds,
    objectIds: async () => (await list()).blobs,
    async read(paths, limit = SOURCE_SIZE) {
      // `cat-file` takes one name on each line, and finds an id much faster than a path.
      if (!listing && paths.length < MANY_FILES && !paths.some((file) => /[\r\n]/.test(file))) {
        return readBlobs(git, paths, (file) => `${commit}:${file}`, limit);
      }
      return readListed(git, paths, await list(), limit);
    },
  };
}

/** Tracked files that still exist, and untracked ones that git does not ignore. */
export function workTree(git: Git): WorkTree {
  const list = once(async () => (git.isRepository ? listWorkTree(git) : { ...emptyListing(), kinds: walk(git.root) }));
  const tree: WorkTree = {
    files: async () => (await list()).kinds,
    status: list,
    read: (paths, limit) => Promise.resolve().then(() => readFromDisk(git.root, paths, limit)),
  };
  storedTexts.set(tree, async (paths) => readListed(git, paths, await list(), SOURCE_SIZE));
  return tree;
}

/** The tree as it would be after the edits, which may add files. */
export function withEdits(tree: Tree, edits: readonly FileEdit[]): Tree {
  return {
    async files() {
      const kinds = new Map(await tree.files());
      for (const edit of edits) if (!kinds.has(edit.path)) kinds.set(edit.path, 'file');
      return kinds;
    },
    async read(paths, limit) {
      const texts = await tree.read(paths, limit);
      for (const edit of edits) if (paths.includes(edit.path)) texts.set(edit.path, edit.text);
      return texts;
    },
  };
}

function emptyListing(): Listing {
  return { kinds: new Map(), blobs: new Map(), modified: [], untracked: [] };
}

function readListed(
  git: Git,
  paths: readonly string[],
  { blobs }: Listing,
  limit: SizeLimit,
): Promise<Map<string, string>> {
  return readBlobs(git, paths, (file) => blobs.get(file), limit);
}

/** Records are `MODE TYPE ID<tab>PATH`. */
async function listCommit(git: Git, commit: string): Promise<Listing> {
  const listing = emptyListing();
  const records = git.known.listings.get(commit) ?? (await git.bytes(['ls-tree', '-r', '-z', commit])).toString();
  git.known.listings.keep(commit, records);
  for (const record of records.split('\0').slice(0, -1)) {
    const tab = record.indexOf('\t');
    const file = record.slice(tab + 1);
    listing.kinds.set(file, kindOfMode(record.slice(0, 6)));
    listing.blobs.set(file, record.slice(record.lastIndexOf(' ', tab) + 1, tab));
  }
  return listing;
}

const CACHE_FOLDERS = ['.git', '.terraform', '.terragrunt-cache', 'node_modules'];

/** Options for `git ls-files`: downloaded modules are no part of the tree, even where nobody has ignored them. */
const EXCLUDE_CACHES = CACHE_FOLDERS.map((folder) => `--exclude=${folder}/`);

/** Records of the index are `TAG MODE ID STAGE<tab>PATH`. Git watches a file only if its tag is H. */
async function listWorkTree(git: Git): Promise<Listing> {
  const [tracked, modified, untracked] = await Promise.all([
    git.records(['ls-files', '-z', '--stage', '-v']),
    git.records(['diff-files', '-z', '--name-only', '--ignore-submodules=dirty']),
    git.records(['ls-files', '-z', '--others', '--exclude-standard', ...EXCLUDE_CACHES]),
  ]);
  const { kinds, blobs } = emptyListing();
  const attributeFiles: string[] = [];
  for (const record of tracked) {
    const tab = record.indexOf('\t');
    const file = record.slice(tab + 1);
    kinds.set(file, kindOfMode(record.slice(2, 8)));
    if (record.startsWith('H')) blobs.set(file, record.slice(9, tab - 2));
    if (file.endsWith('.gitattributes')) attributeFiles.push(file);
  }
  for (const file of [...modified, ...untracked]) {
    const kind = kindOnDisk(path.join(git.root, file));
    blobs.delete(file);
    if (kind) kinds.set(file, kind);
    else if (kinds.get(file) !== 'submodule') kinds.delete(file);
  }
  // What a filter such as git-crypt stores is not what Terraform reads.
  if ([...readFromDisk(git.root, attributeFiles).values()].some((text) => text.includes('filter='))) blobs.clear();
  return { kinds, blobs, modified, untracked: untracked.filter((file) => kinds.has(file)) };
}

function readFromDisk(root: string, paths: readonly string[], limit?: SizeLimit): Map<string, string> {
  const texts = new Map<string, string>();
  for (const file of paths) {
    const absolute = path.join(root, file);
    const text = kindOnDisk(absolute) === 'symlink' ? readlinkSync(absolute) : readText(absolute, limit, file);
    if (text !== undefined) texts.set(file, text);
  }
  return texts;
}

function walk(root: string, folder = '', files = new Map<string, FileKind>()): Map<string, FileKind> {
  for (const entry of readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const file = path.posix.join(folder, entry.name);
    if (entry.isSymbolicLink()) files.set(file, 'symlink');
    else if (entry.isFile()) files.set(file, 'file');
    else if (entry.isDirectory() && !CACHE_FOLDERS.includes(entry.name)) walk(root, file, files);
  }
  return files;
}

function kindOnDisk(file: string): FileKind | undefined {
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return 'symlink';
    return stats.isFile() ? 'file' : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** The files below any folder. */
export function folderTree(folder: string): Tree {
  return workTree(new Git(folder, false, { env: {} }));
}
