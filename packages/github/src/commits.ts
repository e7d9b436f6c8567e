import * as v from 'valibot';
import type { FileEdit } from '#core/edits';
import type { GitHub } from './client.ts';
import { createOnce } from './create-once.ts';
import { explainRestriction, needing, unlessRefused } from './errors.ts';
import { queryPullRequest } from './pull-requests.ts';

export interface NewCommit {
  /** The number of the pull request whose branch this is. Absent for a new branch. */
  pullRequest?: number;
  branch: string;
  /** The commit that the files were made from. GitHub refuses if the branch has moved on. */
  parent: string;
  message: string;
  files: readonly FileEdit[];
  /** To follow the one that every commit of ours has. */
  trailers?: readonly string[];
}

/** A commit of a pull request, or one that a force-push took from it. */
export interface PastCommit {
  sha: string;
  message: string;
  /** The same for all commits that hold the same files. */
  tree: string;
  parent: { sha: string; tree: string } | undefined;
}

export const TRAILER = 'Steadystate-Format: 1';

/** Anyone can write the trailer, so it must never grant anything. */
export function hasOurTrailer(message: string): boolean {
  return /^Steadystate-Format: \d+\s*$/m.test(message);
}

export const SCOPE_TRAILER = 'Steadystate-Scope: all';

export const ROLLOUT_TRAILER = 'Steadystate-Scope: rollout';

/** Says that the providers which it locks were asked for. Whoever can write it on a branch could as well edit a constraint there. */
export function hasScopeTrailer(message: string): boolean {
  return message.split('\n').some((line) => [SCOPE_TRAILER, ROLLOUT_TRAILER].includes(line.trimEnd()));
}

/** The account that a commit's author email belongs to. GitHub is asked only if the address does not spell it out. */
export async function authorOf(
  { octokit, repository }: GitHub,
  { sha, authorEmail }: { sha: string; authorEmail: string },
): Promise<string | undefined> {
  const [, login] = /^(?:\d+\+)?(.+)@users\.noreply\.github\.com$/i.exec(authorEmail) ?? [];
  if (login) return login;
  const { data } = await needing('contents: read', octokit.rest.repos.getCommit({ ...repository, ref: sha }));
  return data.author?.login;
}

const MUTATION = `mutation ($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}`;

const objectId = v.object({ oid: v.string() });
const answerSchema = v.object({ createCommitOnBranch: v.object({ commit: objectId }) });

// GitHub gives up on a commit of about 200 files, or of 40 MB in base64.
const PART = { files: 150, bytes: 10_000_000 };

/**
 * Commits the files, in several commits if they are too many for one, and returns the last. GitHub signs each, and each
 * carries our trailer. Undefined if the branch has moved. Each part starts a run, which commits what is still missing
 * if this one ends early: so no part may say `[skip ci]`.
 */
export async function commitFiles(github: GitHub, commit: NewCommit): Promise<string | undefined> {
  const parts = partsOf(commit.files);
  let parent = commit.parent;
  for (const [index, files] of parts.entries()) {
    const numbered = parts.length > 1 ? `$& (${index + 1}/${parts.length})` : '$&';
    const message = commit.message.trim().replace(/.*/, numbered);
    const made = await commitOnce(github, { ...commit, parent, message, files });
    if (made === undefined) return undefined;
    parent = made;
  }
  return parent;
}

function partsOf(files: readonly FileEdit[]): FileEdit[][] {
  const full: FileEdit[][] = [];
  let part: FileEdit[] = [];
  let bytes = 0;
  for (const file of files) {
    const size = Buffer.byteLength(file.text);
    if (part.length === PART.files || (part.length > 0 && bytes + size > PART.bytes)) {
      full.push(part);
      [part, bytes] = [[], 0];
    }
    part.push(file);
    bytes += size;
  }
  return [...full, part];
}

function commitOnce(github: GitHub, commit: NewCommit): Promise<string | undefined> {
  const [headline, ...body] = commit.message.trim().split(/\r?\n/);
  const input = {
    branch: {
      repositoryNameWithOwner: `${github.repository.owner}/${github.repository.repo}`,
      branchName: commit.branch,
    },
    expectedHeadOid: commit.parent,
    message: { headline, body: withTrailers(body.join('\n').trim(), [TRAILER, ...(commit.trailers ?? [])]) },
    fileChanges: {
      additions: commit.files.map(({ path, text }) => ({ path, contents: Buffer.from(text).toString('base64') })),
    },
  };
  const create = async (): Promise<string> =>
    v.parse(answerSchema, await github.mutate(MUTATION, input)).createCommitOnBranch.commit.oid;
  const findCreated = async (): Promise<string | undefined> => {
    if (commit.pullRequest === undefined) {
      const request = github.octokit.rest.repos.getBranch({ ...github.repository, branch: commit.branch });
      const { sha, parents, commit: tip } = (await needing('contents: read', request)).data.commit;
      return parents[0]?.sha === commit.parent && hasOurTrailer(tip.message) ? sha : undefined;
    }
    const commits = await recentCommits(github, commit.pullRequest);
    return commits.find(({ parent, message }) => parent?.sha === commit.parent && hasOurTrailer(message))?.sha;
  };
  const writing = needing('contents: write', createOnce(github, create, findCreated).catch(explainRestriction));
  return unlessRefused(writing, (error) => error.mentions('expected branch to point to'));
}

/** Git reads trailers from the last paragraph only, so ours join those that the message has. */
function withTrailers(body: string, trailers: readonly string[]): string {
  const endsInTrailers = /(^|\n\n)([\w-]+: .*(\n|$))+$/.test(body);
  return `${body}${endsInTrailers ? '\n' : '\n\n'}${trailers.join('\n')}`.trimStart();
}

const commitSchema = v.pipe(
  v.object({
    oid: v.string(),
    message: v.string(),
    tree: objectId,
    parents: v.object({ nodes: v.array(v.object({ oid: v.string(), tree: objectId })) }),
  }),
  v.transform(({ oid, message, tree, parents }): PastCommit => {
    const [parent] = parents.nodes;
    return { sha: oid, message, tree: tree.oid, parent: parent && { sha: parent.oid, tree: parent.tree.oid } };
  }),
);

const COMMIT = 'oid message tree { oid } parents(first: 1) { nodes { oid tree { oid } } }';

/** The newest commits of a pull request, oldest first. */
export function recentCommits(github: GitHub, number: number): Promise<PastCommit[]> {
  return readNodes(github, number, `commits(last: 30) { nodes { commit { ${COMMIT} } } }`, commitSchema);
}

/**
 * The heads that its latest force-pushes replaced, each with the commits of ours just below it, which may be its
 * earlier parts. Only the timeline remembers them.
 */
export async function discardedHeads(github: GitHub, number: number): Promise<PastCommit[]> {
  const connection = `timelineItems(last: 30, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
    nodes { ... on HeadRefForcePushedEvent { commit: beforeCommit { history(first: 30) { nodes { ${COMMIT} } } } } }
  }`;
  const schema = v.object({ history: v.object({ nodes: v.array(commitSchema) }) });
  return (await readNodes(github, number, connection, schema)).flatMap(({ history: { nodes } }) => {
    const others = nodes.findIndex(({ message }) => !hasOurTrailer(message));
    return others < 0 ? nodes : nodes.slice(0, Math.max(others, 1));
  });
}

async function readNodes<Commit extends object>(
  github: GitHub,
  number: number,
  connection: string,
  schema: v.GenericSchema<unknown, Commit>,
): Promise<Commit[]> {
  // A commit is null once GitHub has collected it.
  const items = v.object({ nodes: v.array(v.object({ commit: v.nullable(schema) })) });
  const answer = await queryPullRequest(github, number, `items: ${connection}`, v.object({ items }));
  return answer.items.nodes.map(({ commit }) => commit).filter((commit) => commit !== null);
}
