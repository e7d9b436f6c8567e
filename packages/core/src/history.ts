import { UserError } from './errors.ts';
import type { Git } from './git.ts';
import { commitTree, type CommitTree } from './tree.ts';
import { shortSha } from './words.ts';

/** The commit that a revision names, fetched if this checkout lacks it. */
export async function resolveCommit(git: Git, revision: string): Promise<string> {
  if (!git.isRepository) throw new UserError(`${git.root} is not a git repository. Check the code out first.`);
  // In full, since git would sooner take a tag or a pull request's own branch that is called `origin/main`.
  const local = revision.startsWith('origin/') ? undefined : await git.commitOf(revision);
  const present = local ?? (await git.commitOf(`refs/remotes/origin/${revision.replace(/^origin\//, '')}`));
  if (present) return present;

  const fetched = await fetchRevision(git, revision, await isShallow(git));
  if (fetched) return fetched;
  throw new UserError(
    `"${revision}" is not a commit here, and could not be fetched from origin. ` +
      'Check the name, and that the token may read contents.',
  );
}

async function fetchRevision(git: Git, revision: string, shallow: boolean): Promise<string | undefined> {
  // A colon would make it a refspec, which writes to a local branch.
  if (revision.includes(':')) return undefined;
  const [, name, ancestry] = /^(.+?)([~^][~^\d]*)$/.exec(revision) ?? [];
  if (name && ancestry) {
    const tip = await resolveCommit(git, name);
    return deepenUntil(git, [tip], () => git.commitOf(tip + ancestry));
  }
  const ref = revision === 'origin/HEAD' ? 'HEAD' : revision.replace(/^origin\//, 'refs/heads/');
  const { exitCode } = await git.fetch(shallow ? ['--depth=1'] : [], [ref]);
  return exitCode === 0 ? git.commitOf('FETCH_HEAD') : undefined;
}

export async function mergeBase(git: Git, one: string, other: string): Promise<string> {
  const found = await deepenUntil(git, [one, other], async () => {
    const { exitCode, stdout } = await git.attempt(['merge-base', one, other]);
    return exitCode === 0 ? stdout.toString().trim() : undefined;
  });
  if (found) return found;
  throw new UserError(`${shortSha(one)} and ${shortSha(other)} share no history that could be fetched from origin.`);
}

/** The id of the tree that merging two commits gives, or undefined if they conflict. */
export async function mergedTree(git: Git, one: string, other: string): Promise<string | undefined> {
  // This also fetches the history that the merge needs.
  await mergeBase(git, one, other);
  const { exitCode, stdout, stderr } = await git.attempt(['merge-tree', '--write-tree', one, other]);
  const [tree] = stdout.toString().split('\n');
  if (tree && exitCode <= 1) return exitCode === 0 ? tree : undefined;
  throw new UserError(`git merge-tree failed. It takes git 2.38 or later. ${stderr.trim()}`);
}

export interface Commit {
  parents: string[];
  message: string;
  authorEmail: string;
  committerEmail: string;
}

/** From the object itself, since a shallow checkout hides parents from `git log`. */
export async function readCommit(git: Git, commit: string): Promise<Commit> {
  const [headers = '', ...paragraphs] = (await git.text(['cat-file', 'commit', commit])).split('\n\n');
  const emailOf = (role: string): string => new RegExp(`^${role} .*<(.*)>`, 'm').exec(headers)?.[1] ?? '';
  const parents = headers.match(/(?<=^parent )\w+/gm) ?? [];
  return {
    parents,
    message: paragraphs.join('\n\n'),
    authorEmail: emailOf('author'),
    committerEmail: emailOf('committer'),
  };
}

/** Fetches more and more history behind some commits until `find` has its answer. */
async function deepenUntil<Answer>(
  git: Git,
  commits: string[],
  find: () => Promise<Answer | undefined>,
): Promise<Answer | undefined> {
  for (const amount of ['--deepen=50', '--deepen=1000', '--unshallow']) {
    const answer = await find();
    if (answer !== undefined || !(await isShallow(git))) return answer;
    // One at a time: a commit that was never pushed must not spoil the fetch of the other.
    for (const commit of commits) await git.fetch([amount], [commit]);
  }
  return find();
}

async function isShallow(git: Git): Promise<boolean> {
  return (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}

/** The files of a revision, fetched if this checkout lacks it. */
export async function treeAt(git: Git, revision: string): Promise<CommitTree> {
  return commitTree(git, await resolveCommit(git, revision));
}

/** Whether this is a commit's whole id, as opposed to a name that git must look up. */
export function isCommitId(revision: string): boolean {
  return /^([\da-f]{40}|[\da-f]{64})$/i.test(revision);
}

export interface LoggedCommit {
  id: string;
  time: number;
  /** Absent for the first commit, and for the oldest that a shallow checkout has. */
  parent: string | undefined;
  files: string[];
}

/** The first parents of `head` back to a time, the newest first. History that cannot be fetched ends early. */
export async function commitsSince(git: Git, head: string, horizon: number): Promise<LoggedCommit[]> {
  const read = async (): Promise<LoggedCommit[]> => {
    const options = ['--first-parent', '--diff-merges=first-parent', '--root', '--no-renames', '--no-show-signature'];
    const range = [`--max-age=${Math.max(0, Math.floor(horizon / 1000))}`, head, '--'];
    const log = await git.text(['log', ...options, '--name-only', '-z', '--format=%x01%H %ct %P', ...range]);
    return log
      .split('\x01')
      .slice(1)
      .map((entry) => {
        const [header = '', ...files] = entry.split(/\0\n?/);
        const [id = '', seconds, parent] = header.split(' ');
        return { id, time: Number(seconds) * 1000, parent: parent || undefined, files: files.filter(Boolean) };
      });
  };
  const whole = await deepenUntil(git, [head], async () => {
    const commits = await read();
    return commits.every(({ parent }) => parent) ? commits : undefined;
  });
  return whole ?? read();
}
