import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import type { Git } from '#core/git';
import { readCommit, treeAt } from '#core/history';
import { treeWith } from '#core/stored-trees';
import type { CommitTree } from '#core/tree';
import type { GitHub } from '#github/client';
import { TRAILER } from '#github/commits';
import { createRef, moveRef, readRef, storeCommit } from '#github/refs';
import { digestOf, readInputs } from '#terraform/states/digest';
import { canonicalId } from '#terraform/states/ids';
import type { State } from '#terraform/states/state';
import { digest } from '../../drift-issues/records.ts';
import { FIX_BRANCHES, treeTrailer } from '../../pull-request/fixes.ts';
import type { Task } from '../request.ts';
import { titleOf } from './text.ts';

export const branchOf = ({ id }: State): string => FIX_BRANCHES + digest(canonicalId(id));

export async function haveSameInputs({ id }: State, one: CommitTree, other: CommitTree): Promise<boolean> {
  const digestIn = async (tree: CommitTree): Promise<string> => digestOf(await readInputs(tree).of(id));
  return one.commit === other.commit || (await digestIn(one)) === (await digestIn(other));
}

export interface FixBranch {
  /** Absent if there is no such branch. */
  head?: string;
  /** It holds nothing but a commit of ours. */
  isOurs: boolean;
  /** It gives the state what the edits would. Its reviews then stand, however far the base has moved. */
  hasEdits: boolean;
}

export async function readBranch(
  github: GitHub,
  { state, tree }: Task,
  edits: readonly FileEdit[],
  git: Git,
): Promise<FixBranch> {
  const head = await readRef(github, `heads/${branchOf(state)}`);
  if (head === undefined) return { isOurs: true, hasEdits: false };
  const present = await treeAt(git, head);
  const lines = (await readCommit(git, head)).message.split('\n');
  const isOurs = lines.includes(treeTrailer(await treeIdOf(git, present)));
  return { head, isOurs, hasEdits: isOurs && (await haveSameInputs(state, present, await treeWith(git, tree, edits))) };
}

/** Makes the branch one commit on top of the planned one. It moves in one step, since GitHub closes an empty pull request. */
export async function writeBranch(
  github: GitHub,
  { state, tree }: Task,
  { head, edits }: { head: string | undefined; edits: readonly FileEdit[] },
  git: Git,
): Promise<void> {
  const entries = await git.records([
    'ls-tree',
    '-z',
    tree.commit,
    '--',
    ...edits.map(({ path }) => `:(literal)${path}`),
  ]);
  const executable = entries.filter((entry) => entry.startsWith('100755')).map((entry) => entry.replace(/^.*?\t/, ''));
  const commit = await storeCommit(github, {
    message: `${titleOf(state.id)}\n\n${TRAILER}\n${treeTrailer((await treeWith(git, tree, edits)).commit)}`,
    parent: tree.commit,
    baseTree: await treeIdOf(git, tree),
    files: edits.map((edit) => ({ ...edit, isExecutable: executable.includes(edit.path) })),
  });
  const ref = `heads/${branchOf(state)}`;
  const isWritten =
    head === undefined
      ? await createRef(github, ref, commit)
      : (await readRef(github, ref)) === head && (await moveRef(github, ref, commit, { force: true }));
  if (!isWritten) throw new UserError(`Someone else has just moved the branch ${branchOf(state)}. Comment again.`);
}

function treeIdOf(git: Git, { commit }: CommitTree): Promise<string> {
  return git.text(['rev-parse', `${commit}^{tree}`]);
}
