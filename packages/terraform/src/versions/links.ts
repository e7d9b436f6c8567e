import type { Change, ChangedFile } from '#core/change';
import { readConfig } from '#core/config';
import { FileIndex } from '#core/file-index';
import type { Violation } from '#core/job';
import type { Tree } from '#core/tree';
import { fileKind } from '../files/kinds.ts';
import { affectedStates } from '../states/discover.ts';
import { linkViolation } from './version-diff.ts';

/** Of changed files whose names say nothing of Terraform, those through which code reaches it all the same. */
export async function codeBehindLinks(change: Change, files: readonly ChangedFile[], base: Tree): Promise<Violation[]> {
  if (files.length === 0) return [];
  const aliases = await terraformNames(change.after);
  const isRead = files.some(linkViolation) ? await filesThatStatesRead(change, base) : new Set();
  return files.flatMap((file) => {
    const alias = aliases.get(file.path);
    if (alias) return { file: file.path, line: 1, message: `This is read as ${alias}, through a symlink.` };
    return (isRead.has(file.path) ? linkViolation(file) : undefined) ?? [];
  });
}

/** For each path that a symlinked Terraform file leads to or through, the name of that file. */
async function terraformNames(tree: Tree): Promise<Map<string | undefined, string>> {
  const index = await FileIndex.of(tree);
  const names = new Map<string | undefined, string>();
  for (const link of [...index.symlinks()].filter(fileKind)) {
    const { path, links } = index.resolve(link);
    for (const step of [...links, path]) names.set(step, link);
  }
  return names;
}

async function filesThatStatesRead(change: Change, base: Tree): Promise<Set<string>> {
  const { states } = await affectedStates(change, await readConfig(base));
  return new Set(states.flatMap(({ changedFiles }) => changedFiles));
}
