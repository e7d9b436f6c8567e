import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';

/** Changes by path; `null` deletes. Plain content keeps a file's executable bit. */
export type Files = Record<string, Content | null | { symlink: string } | { content: Content; executable: boolean }>;
type Content = string | Uint8Array;

export const MODE = { file: '100644', executable: '100755', symlink: '120000', directory: '40000' };

export interface Entry {
  mode: string;
  sha: string;
}

/** Every file of a commit, by its full path. */
export type Tree = ReadonlyMap<string, Entry>;

/** Git's loose objects, written directly: a simulation makes too many commits to start a process for each. */
export class Objects {
  readonly #directory: string;
  readonly #written = new Set<string>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  write(type: 'blob' | 'tree' | 'commit', content: Content): string {
    const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
    const sha = createHash('sha1').update(object).digest('hex');
    if (this.#written.has(sha)) return sha;
    this.#written.add(sha);
    mkdirSync(dirname(this.#path(sha)), { recursive: true });
    // Git may have written it during a merge, read-only.
    if (!existsSync(this.#path(sha))) writeFileSync(this.#path(sha), deflateSync(object, { level: 1 }));
    return sha;
  }

  read(sha: string): Buffer {
    const object = inflateSync(readFileSync(this.#path(sha)));
    return object.subarray(object.indexOf(0) + 1);
  }

  /** The tree that results from making these changes. */
  apply(tree: Tree, files: Files): Tree {
    const result = new Map(tree);
    for (const [path, file] of Object.entries(files)) {
      const put = (mode: string, content: Content) => result.set(path, { mode, sha: this.write('blob', content) });
      if (file === null) result.delete(path);
      else if (typeof file === 'string' || ArrayBuffer.isView(file)) {
        put(tree.get(path)?.mode === MODE.executable ? MODE.executable : MODE.file, file);
      } else if ('symlink' in file) put(MODE.symlink, file.symlink);
      else put(file.executable ? MODE.executable : MODE.file, file.content);
    }
    return result;
  }

  writeTree(tree: Tree): string {
    // Keyed with a slash after a directory's name, which is how git orders entries.
    const entries = new Map<string, Entry>();
    const directories = new Map<string, Map<string, Entry>>();
    for (const [path, entry] of tree) {
      const name = path.slice(0, path.indexOf('/') + 1);
      if (name) directories.set(name, (directories.get(name) ?? new Map()).set(path.slice(name.length), entry));
      else entries.set(path, entry);
    }
    for (const [name, inner] of directories) entries.set(name, { mode: MODE.directory, sha: this.writeTree(inner) });
    const rows = [...entries]
      .sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
      .flatMap(([name, { mode, sha }]) => [Buffer.from(`${mode} ${name.replace('/', '')}\0`), Buffer.from(sha, 'hex')]);
    return this.write('tree', Buffer.concat(rows));
  }

  #path(sha: string): string {
    return join(this.#directory, sha.slice(0, 2), sha.slice(2));
  }
}
