import type { GitHub } from './client.ts';
import { createOnce, repeatable } from './create-once.ts';
import { explainRestriction, ifFound, needing, unlessRefused, type GitHubError } from './errors.ts';

// Each `ref` is named without `refs/`, as in `heads/main`.

export async function readRef({ octokit, repository }: GitHub, ref: string): Promise<string | undefined> {
  return (await ifFound(needing('contents: read', octokit.rest.git.getRef({ ...repository, ref }))))?.data.object.sha;
}

/** The branches whose names start so. */
export async function listBranches(
  { octokit, repository }: GitHub,
  prefix: string,
): Promise<{ branch: string; commit: string }[]> {
  const request = octokit.rest.git.listMatchingRefs({ ...repository, ref: `heads/${prefix}` });
  return (await needing('contents: read', request)).data.map(({ ref, object }) => ({
    branch: ref.replace('refs/heads/', ''),
    commit: object.sha,
  }));
}

/** False if there is such a ref already. */
export async function createRef(github: GitHub, ref: string, sha: string): Promise<boolean> {
  const create = (): Promise<object | string> =>
    github.octokit.rest.git.createRef({ ...github.repository, ref: `refs/${ref}`, sha });
  const findCreated = async (): Promise<string | undefined> => ((await readRef(github, ref)) === sha ? sha : undefined);
  const writing = needing('contents: write', createOnce(github, create, findCreated).catch(explainRestriction));
  return (await unlessRefused(writing, (error) => error.mentions('already exists'))) !== undefined;
}

export async function deleteBranch(github: GitHub, branch: string): Promise<void> {
  const request = github.octokit.rest.git.deleteRef({ ...github.repository, ref: `heads/${branch}` });
  const isGone = (error: GitHubError): boolean => error.status === 404 || error.mentions('does not exist');
  await unlessRefused(needing('contents: write', request), isGone);
}

export interface StoredCommit {
  message: string;
  parent: string | undefined;
  /** The tree that the files go into. Without one, the commit holds only them. */
  baseTree?: string;
  files: readonly { path: string; text: string; isExecutable?: boolean }[];
}

/** Makes a commit that no ref points to yet. GitHub signs it for an App. */
export async function storeCommit(github: GitHub, { message, parent, baseTree, files }: StoredCommit): Promise<string> {
  const [{ repository }, { git }] = [github, github.octokit.rest];
  const entries = files.map(
    ({ path, text, isExecutable }) =>
      ({ path, mode: isExecutable ? '100755' : '100644', type: 'blob', content: text }) as const,
  );
  const tree = await write(github, () => git.createTree({ ...repository, tree: entries, base_tree: baseTree }));
  const commit = { ...repository, message, tree: tree.data.sha, parents: parent ? [parent] : [] };
  return (await write(github, () => git.createCommit(commit))).data.sha;
}

/** False if the ref is gone or, without `force`, would lose a commit. */
export async function moveRef(github: GitHub, ref: string, sha: string, { force = false } = {}): Promise<boolean> {
  const moving = write(github, () => github.octokit.rest.git.updateRef({ ...github.repository, ref, sha, force }));
  return (await unlessRefused(moving, (error) => error.mentions('not a fast forward', 'does not exist'))) !== undefined;
}

/** Makes a ref of our own hold one file. False if it is no longer at `parent`, as when another run has written. */
export async function storeFile(
  github: GitHub,
  { ref, parent, message }: { ref: string; parent: string | undefined; message: string },
  file: { path: string; text: string },
): Promise<boolean> {
  const sha = await storeCommit(github, { message, parent, files: [file] });
  return parent === undefined ? createRef(github, ref, sha) : moveRef(github, ref, sha);
}

function write<Answer>(github: GitHub, request: () => Promise<Answer>): Promise<Answer> {
  return needing('contents: write', repeatable(github, request));
}
