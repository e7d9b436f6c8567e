import path from 'node:path';
import picomatch from 'picomatch';
import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import type { PathMatcher } from '#core/globs';
import type { JobContext } from '#core/job';
import { LimitError } from '#core/limits';
import { isOutside, isWithin } from '#core/paths';
import { readSource } from '../kustomization.ts';
import { entryAt, typedGlob } from '../paths.ts';
import { mayHoldApplications, readApplications, type Manifests, type Source } from './applications.ts';

const isManifest = (file: string): boolean => /\.(ya?ml|json)$/.test(file);

/** The Applications in a file. Other people's YAML is not ours to judge, so only a likely file is parsed. */
export function readManifestFile(root: string, file: string): Manifests {
  const text = readSource(root, file);
  try {
    // Without its zero bytes a UTF-16 file is recognised, and so is refused rather than overlooked.
    return readApplications(mayHoldApplications(text.replaceAll('\0', '')) ? text : '', file);
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof LimitError || !text.includes('{{')) throw error;
    return { sources: [], skipped: [{ name: file, reason: 'It is a template, or is not valid YAML.' }] };
  }
}

/** A file that the user left out may be a patch, or broken. */
export function readExcludedFile(root: string, file: string): Manifests {
  try {
    return readManifestFile(root, file);
  } catch (error) {
    if (error instanceof UserError) return { sources: [], skipped: [] };
    throw error;
  }
}

/** The files with Applications that one item of `applications` names, and any that are excluded. */
export function namedFiles(
  item: string,
  files: readonly string[],
  isExcluded: PathMatcher,
  context: JobContext,
): string[] {
  const { root } = context.git;
  const entry = entryAt(root, context.directory, item);
  if (entry && isOutside(entry.path)) {
    throw new UserError(`Input "applications" names "${item}", which is outside the repository.`);
  }
  const matches = entry ? (file: string) => isWithin(file, entry.path) : typedGlob(item, context);
  const isFile = entry?.isFolder === false;
  const candidates = isFile ? [entry.path] : realFiles(root, files.filter(isManifest).filter(matches));
  const found = candidates.filter((file) => {
    if (isExcluded(file)) return true;
    const { sources, skipped } = isFile ? readApplications(readSource(root, file), file) : readManifestFile(root, file);
    return sources.length + skipped.length > 0;
  });
  if (found.length === 0) throw new UserError(`There is no Argo CD Application in "${item}".`);
  return found;
}

/** The files that Argo CD applies from a folder of plain manifests. */
export function appliedFiles(root: string, folder: string, { directory }: Source, files: readonly string[]): string[] {
  // In Argo CD's patterns a star also matches a slash.
  const matcher = (glob: string): ((file: string) => boolean) => picomatch(glob, { bash: true, dot: true });
  const isIncluded = directory.include ? matcher(directory.include) : () => true;
  const isExcluded = directory.exclude ? matcher(directory.exclude) : () => false;
  const applied = files.filter((file) => {
    if (!isWithin(file, folder) || !isManifest(file)) return false;
    const name = path.posix.relative(folder, file);
    return (directory.recurse || !name.includes('/')) && isIncluded(name) && !isExcluded(name);
  });
  return realFiles(root, applied);
}

/** An edit belongs in a symlink's target. */
function realFiles(root: string, files: readonly string[]): string[] {
  const entries = files.flatMap((file) => entryAt(root, file) ?? []);
  return unique(entries.filter((entry) => !entry.isFolder && !isOutside(entry.path)).map((entry) => entry.path)).sort();
}
