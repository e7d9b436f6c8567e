import { posix } from 'node:path';
import { unique } from './collections.ts';
import { memoizedWeakly } from './memoized.ts';
import { childOf, parentOf } from './paths.ts';
import type { FileKind, Tree } from './tree.ts';

export interface ResolvedPath {
  /** Where the path leads, whether or not anything is there. Absent if it leaves the repository or loops. */
  path?: string;
  /** The symlinks and submodules on the way: a change to one changes what the path means. */
  links: string[];
}

// As many as Linux follows.
const MAX_LINKS = 40;

/** A tree's files by directory, and the way through its symlinks. */
export class FileIndex {
  readonly #kinds: ReadonlyMap<string, FileKind>;
  readonly #targets: ReadonlyMap<string, string>;
  readonly #files = new Map<string, string[]>([['.', []]]);

  constructor(kinds: ReadonlyMap<string, FileKind>, targets: ReadonlyMap<string, string>) {
    this.#kinds = kinds;
    this.#targets = targets;
    for (const file of kinds.keys()) this.#folder(parentOf(file)).push(file);
  }

  static readonly of = memoizedWeakly(buildIndex);

  directories(): Iterable<string> {
    return this.#files.keys();
  }

  /** The paths of the files and symlinks directly in a directory. */
  filesIn(directory: string): readonly string[] {
    return this.#files.get(directory) ?? [];
  }

  isDirectory(path: string): boolean {
    return this.#files.has(path);
  }

  symlinks(): Iterable<string> {
    return this.#targets.keys();
  }

  submodules(): string[] {
    return [...this.#kinds.keys()].filter((path) => this.isSubmodule(path));
  }

  isSubmodule(path: string): boolean {
    return this.#kinds.get(path) === 'submodule';
  }

  isSymlink(path: string): boolean {
    return this.#targets.has(path);
  }

  /** The regular file that a path, with no `.` or `..` in it, leads to. */
  realFile(path: string): string | undefined {
    if (this.#kinds.get(path) === 'file') return path;
    if (this.#targets.size === 0) return undefined;
    const real = this.resolve(path).path;
    return real !== undefined && this.#kinds.get(real) === 'file' ? real : undefined;
  }

  /** Follows a path as the system does: `..` after a symlink leaves its target. */
  resolve(path: string): ResolvedPath {
    const links: string[] = [];
    if (this.#kinds.get(path) === 'file' || this.#files.has(path)) return { path, links };
    const pending = path.split('/').reverse();
    let current = '.';
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === '' || name === '.') continue;
      if (name === '..' && current === '.') return { links };
      const next = name === '..' ? parentOf(current) : childOf(current, name);
      const kind = this.#kinds.get(next);
      if (kind === 'symlink' || kind === 'submodule') links.push(next);
      const target = kind === 'symlink' ? this.#targets.get(next) : undefined;
      if (target === undefined) current = next;
      else if (posix.isAbsolute(target) || links.length > MAX_LINKS) return { links };
      else pending.push(...target.split('/').reverse());
    }
    return { path: current, links };
  }

  #folder(directory: string): string[] {
    const known = this.#files.get(directory);
    if (known) return known;
    const files: string[] = [];
    this.#files.set(directory, files);
    this.#folder(parentOf(directory));
    return files;
  }
}

async function buildIndex(tree: Tree): Promise<FileIndex> {
  const kinds = await tree.files();
  const symlinks: string[] = [];
  kinds.forEach((kind, file) => kind === 'symlink' && symlinks.push(file));
  return new FileIndex(kinds, await tree.read(symlinks));
}

/** Texts by the paths given, as a program that opens them would find them. One that leads to no file is left out. */
export async function readThroughLinks(tree: Tree, paths: readonly string[]): Promise<Map<string, string>> {
  const index = await FileIndex.of(tree);
  const real = new Map(paths.map((path) => [path, index.realFile(path)]));
  const texts = await tree.read(unique(real.values()).filter((path) => path !== undefined));
  return new Map([...real].flatMap(([path, file]) => (file === undefined ? [] : [[path, texts.get(file) ?? '']])));
}
