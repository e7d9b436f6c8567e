import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { notFound } from '../errors.ts';
import { Objects, type Tree } from './objects.ts';

export interface Identity {
  name: string;
  email: string;
}

export interface Commit {
  sha: string;
  parents: string[];
  tree: Tree;
  message: string;
  author: Identity;
  committer: Identity;
  /** Whether the API reports a valid signature. The git object carries none. */
  signed: boolean;
  /** Seconds since the epoch; no two commits share one. */
  time: number;
}

const CONFIG = `[core]
bare = true
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[receive]
hideRefs = refs/
`;

/** A bare repository on disk, whose commits and refs are also kept in memory. */
export class GitRepository {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), 'fake-github-')));
  readonly directory = join(this.scratch, 'origin.git');
  readonly url = pathToFileURL(this.directory).href;
  readonly objects = new Objects(join(this.directory, 'objects'));
  /** Those of commits, and those that the API has been given. */
  readonly trees = new Map<string, Tree>();
  readonly #commits = new Map<string, Commit>();
  readonly #refs = new Map<string, string>();
  #lastTime = 0;

  constructor() {
    this.#writeFile('HEAD', 'ref: refs/heads/main\n');
    this.#writeFile('config', CONFIG);
  }

  remove(): void {
    rmSync(this.scratch, { recursive: true, force: true });
  }

  setRef(ref: string, sha: string): void {
    this.#refs.set(ref, sha);
    // `OWNER:BRANCH` is a fork's branch, which this repository does not show.
    if (!ref.includes(':')) this.#writeFile(ref, `${sha}\n`);
  }

  deleteRef(ref: string): void {
    this.#refs.delete(ref);
    rmSync(join(this.directory, ref), { force: true });
  }

  refsUnder(start: string): string[] {
    return [...this.#refs.keys()].filter((ref) => ref.startsWith(start) && !ref.includes(':')).sort();
  }

  /** Looks up a SHA, a branch, or a ref with or without `refs/`. */
  find(name: string): Commit | undefined {
    const sha = ['', 'refs/', 'refs/heads/'].map((prefix) => this.#refs.get(prefix + name)).find(Boolean);
    return this.#commits.get(sha ?? name);
  }

  commit(name: string): Commit {
    const commit = this.find(name);
    if (!commit) throw notFound(`No commit found for the ref ${name}`);
    return commit;
  }

  read(ref: string, path: string): Buffer | undefined {
    const entry = this.commit(ref).tree.get(path);
    return entry && this.objects.read(entry.sha);
  }

  write(draft: Omit<Commit, 'sha' | 'time'>, now: number): string {
    const time = (this.#lastTime = Math.max(Math.floor(now / 1000), this.#lastTime + 1));
    const tree = this.objects.writeTree(draft.tree);
    this.trees.set(tree, draft.tree);
    const header = [
      `tree ${tree}`,
      ...draft.parents.map((parent) => `parent ${parent}`),
      ...(['author', 'committer'] as const).map((as) => `${as} ${draft[as].name} <${draft[as].email}> ${time} +0000`),
    ];
    const sha = this.objects.write('commit', `${header.join('\n')}\n\n${draft.message}\n`);
    this.#commits.set(sha, { ...draft, sha, time });
    return sha;
  }

  /** What `git log base..head` lists, oldest first. */
  commitsBetween(base: string, head: string): Commit[] {
    const shared = this.#ancestry(base);
    return [...this.#ancestry(head)].filter((commit) => !shared.has(commit)).sort((a, b) => a.time - b.time);
  }

  /** What `git log head -- path` lists: of a merge, only a parent that has the path as it is, if one does. */
  log(head: string, path = ''): Commit[] {
    const isInside = (file: string): boolean => !path || file === path || file.startsWith(`${path}/`);
    const contentOf = ({ tree }: Commit): string =>
      [...tree]
        .flatMap(([file, { sha }]) => (isInside(file) ? `${file} ${sha}` : []))
        .sort()
        .join();
    const [reached, listed] = [new Set([this.commit(head)]), [] as Commit[]];
    for (const commit of reached) {
      const parents = commit.parents.map((parent) => this.commit(parent));
      const same = path ? parents.find((parent) => contentOf(parent) === contentOf(commit)) : undefined;
      if (!same && (parents.length > 0 || contentOf(commit))) listed.push(commit);
      for (const parent of same ? [same] : parents) reached.add(parent);
    }
    return listed.sort((a, b) => b.time - a.time);
  }

  mergeBase(base: string, head: string): Commit {
    const shared = this.#ancestry(base);
    return [...this.#ancestry(head)].filter((commit) => shared.has(commit)).sort((a, b) => b.time - a.time)[0]!;
  }

  #ancestry(sha: string): Set<Commit> {
    const found = new Set([this.commit(sha)]);
    for (const { parents } of found) for (const parent of parents) found.add(this.commit(parent));
    return found;
  }

  /** Atomic, since another process may be fetching. */
  #writeFile(name: string, text: string): void {
    const [path, pending] = [join(this.directory, name), join(this.scratch, 'pending')];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(pending, text);
    renameSync(pending, path);
  }
}
