import path from 'node:path';
import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { isWithin, nameOf, parentOf } from '#core/paths';
import { didYouMean } from '#core/words';
import { KUSTOMIZATION_FILES, kustomizationFile, readKustomization } from './kustomization.ts';
import { entryAt, splitExclusions, typedGlob } from './paths.ts';

/** Something that was not compared or not edited, and why. */
export interface Skip {
  /** A kustomization's folder, an Application's name or a file. */
  name: string;
  reason: string;
}

/** The folders of all kustomizations, each with the reason why it is not built on its own, if it is not. */
export type Kustomizations = ReadonlyMap<string, string | undefined>;

export function findKustomizations(root: string, files: readonly string[]): Kustomizations {
  const marked = files.filter((file) => KUSTOMIZATION_FILES.includes(nameOf(file)));
  const folders = unique(marked.map(parentOf)).sort();
  const byFolder = new Map(folders.map((folder) => [folder, readKustomization(root, folder)]));
  const included = new Set([...byFolder.values()].flatMap((one) => one?.includes.map((entry) => entry?.path)));

  const includedBy = new Map<string, string>();
  function markBeneath(top: string): void {
    const parents = [top];
    for (const parent of parents) {
      for (const entry of byFolder.get(parent)?.includes ?? []) {
        if (!entry?.isFolder || includedBy.has(entry.path)) continue;
        includedBy.set(entry.path, parent);
        parents.push(entry.path);
      }
    }
  }

  const kustomizations = new Map<string, string | undefined>();
  // Those that nothing includes go first. What they never reach is built too, so that a cycle cannot hide.
  for (const folder of folders.toSorted((a, b) => Number(included.has(a)) - Number(included.has(b)))) {
    const parent = includedBy.get(folder);
    const reason = byFolder.get(folder)?.isComponent
      ? 'It is a component, which is built only where it is included.'
      : parent && `It is included by ${parent}.`;
    kustomizations.set(folder, reason);
    if (!reason) markBeneath(folder);
  }
  return kustomizations;
}

/** A kustomization that is named is always built. A folder or a glob gives those in it that nothing includes. */
export function selectKustomizations(
  typed: readonly string[],
  kustomizations: Kustomizations,
  context: JobContext,
): { folders: string[]; skipped: Skip[] } {
  const { root } = context.git;
  const all = [...kustomizations.keys()];
  const [wanted, isExcluded] = splitExclusions(typed, context);
  const named = new Set<string>();
  const found = wanted.flatMap((item) => {
    const isFile = KUSTOMIZATION_FILES.includes(path.basename(item));
    const entry = entryAt(root, context.directory, isFile ? path.dirname(item) : item);
    if (entry && typed.includes(item) && kustomizationFile(root, entry.path)) {
      named.add(entry.path);
      return [entry.path];
    }
    const matches = all.filter(entry ? (folder) => isWithin(folder, entry.path) : typedGlob(item, context));
    if (matches.length > 0) return matches;
    throw new UserError(`There is no kustomization in "${item}".${entry ? '' : didYouMean(item, all)}`);
  });

  const chosen = unique(found.filter((folder) => !isExcluded(folder))).sort();
  const reasonAgainst = (folder: string): string | undefined =>
    named.has(folder) ? undefined : kustomizations.get(folder);
  return {
    folders: chosen.filter((folder) => !reasonAgainst(folder)),
    skipped: chosen.map((name) => ({ name, reason: reasonAgainst(name) ?? '' })).filter(({ reason }) => reason),
  };
}
