import { execFile } from 'node:child_process';
import { hasCode, UserError } from './errors.ts';
import { ObjectCache } from './object-cache.ts';
import { childEnvironment, type Environment } from './process.ts';

export interface GitAccess {
  env: Environment;
  /** For fetching from GitHub when the checkout kept no credentials. */
  token?: string;
}

export interface GitOptions {
  input?: string;
  env?: Environment;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs git at the root of one repository. */
export class Git {
  /** The absolute root of the work tree. Outside a repository, the directory that was given. */
  readonly root: string;
  readonly isRepository: boolean;
  readonly known = { commits: new ObjectCache(), listings: new ObjectCache(), texts: new ObjectCache() };
  readonly #access: GitAccess;

  constructor(root: string, isRepository: boolean, access: GitAccess) {
    this.root = root;
    this.isRepository = isRepository;
    this.#access = access;
  }

  static async open(directory: string, access: GitAccess): Promise<Git> {
    const folder = new Git(directory, false, access);
    const { exitCode, stdout, stderr } = await folder.attempt(['rev-parse', '--show-toplevel'], {
      env: { LC_ALL: 'C' },
    });
    if (exitCode === 0) return new Git(stdout.toString().replace(/\n$/, ''), true, access);
    if (stderr.includes('not a git repository')) return folder;
    throw new UserError(`git cannot read ${directory}: ${stderr.trim()}`);
  }

  /** The same repository, with more variables for each command. */
  withEnvironment(env: Environment): Git {
    return new Git(this.root, this.isRepository, { ...this.#access, env: { ...this.#access.env, ...env } });
  }

  /**
   * For commands whose exit code is an answer. Not through `@actions/exec`, which decodes all output and
   * searches it for line ends again with every chunk: a large repository's listing would take seconds.
   */
  attempt(args: readonly string[], { input, env }: GitOptions = {}): Promise<GitResult> {
    const options = { cwd: this.root, env: this.#environment(env), encoding: 'buffer', maxBuffer: Infinity } as const;
    return new Promise((resolve, reject) => {
      const child = execFile('git', args, options, (error, stdout, stderr) => {
        if (hasCode(error, 'ENOENT'))
          reject(new UserError('Could not start "git". Install it and put it on the PATH.'));
        else resolve({ exitCode: error ? (child.exitCode ?? 1) : 0, stdout, stderr: stderr.toString() });
      });
      // If git leaves before it has read its input, its exit code says why.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    if (!this.isRepository) throw new UserError(`${this.root} is not a git repository. Check the code out first.`);
    const { exitCode, stdout, stderr } = await this.attempt(args, options);
    if (exitCode !== 0) throw new UserError(`git ${args[0] ?? ''} failed: ${stderr.trim()}`);
    return stdout;
  }

  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** The records of a command that was given `-z`. */
  async records(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').slice(0, -1);
  }

  /** The commit that a revision names here, without fetching. */
  async commitOf(revision: string): Promise<string | undefined> {
    const known = this.known.commits.get(revision);
    if (known) return known;
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
    const { exitCode, stdout } = await this.attempt(args);
    if (exitCode !== 0) return undefined;
    const commit = stdout.toString().trim();
    this.known.commits.keep(commit, commit);
    return commit;
  }

  fetch(options: readonly string[], refs: readonly string[]): Promise<GitResult> {
    const args = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...options, '--', 'origin', ...refs];
    return this.attempt(args, { env: this.#credentials() });
  }

  #environment(extra?: Environment): Record<string, string> {
    return childEnvironment({ ...this.#access.env, GIT_TERMINAL_PROMPT: '0', ...extra });
  }

  /** The token goes by environment, so that it shows in no process list, and only to GitHub's own address. */
  #credentials(): Environment {
    const { env, token } = this.#access;
    if (!token) return {};
    const key = `http.${env.GITHUB_SERVER_URL ?? 'https://github.com'}/.extraheader`;
    const first = Number(env.GIT_CONFIG_COUNT ?? 0);
    return {
      GIT_CONFIG_COUNT: String(first + 2),
      // An empty value drops the header that actions/checkout stored: GitHub refuses two.
      [`GIT_CONFIG_KEY_${first}`]: key,
      [`GIT_CONFIG_VALUE_${first}`]: '',
      [`GIT_CONFIG_KEY_${first + 1}`]: key,
      [`GIT_CONFIG_VALUE_${first + 1}`]: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
    };
  }
}
