import path from 'node:path';
import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import { readText, writeAtomically } from '#core/files';
import type { Git } from '#core/git';
import { storeWorkTree } from '#core/tracked-files';
import { workTree } from '#core/tree';
import { someOf } from '#core/words';
import { fileKind } from '#terraform/files/kinds';
import { readMergeEffect } from '../gate/facts/merge-effect.ts';
import type { ProvenEdit } from './results.ts';

/** A commit of the work tree, with the code that git has yet to be given. */
export async function snapshot(git: Git): Promise<string> {
  return (await storeWorkTree(git, (await workTree(git).status()).untracked.filter(fileKind))).commit;
}

/** A proof holds only for the code that was planned. */
export async function checkUnchanged(git: Git, since: string, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  const { states } = await readMergeEffect(git, since, await snapshot(git));
  refuseIfAny(states.filter(({ id }) => ids.includes(id)).flatMap(({ changedFiles }) => changedFiles));
}

/** With no `await` in it, so that Ctrl-C cannot leave half of what was proven. */
export function writeEdits({ root }: Git, edits: readonly ProvenEdit[], signal: AbortSignal): void {
  refuseIfAny(edits.filter(({ file, before }) => readText(path.join(root, file)) !== before).map(({ file }) => file));
  signal.throwIfAborted();
  for (const { file, after } of edits) writeAtomically(path.join(root, file), after);
}

function refuseIfAny(changed: readonly string[]): void {
  if (changed.length > 0)
    throw new UserError(`Nothing was edited, since ${someOf(unique(changed))} changed during the plans. Run again.`);
}
