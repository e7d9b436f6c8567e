import type { Change, ChangedFile } from '#core/change';
import { nameOf } from '#core/file-index';
import { isModuleFile, LOCK_FILE } from '../files/kinds.ts';
import { skim } from '../hcl/skim.ts';
import { factsOf, hasFacts, type FileFacts } from '../modules/file-facts.ts';
import type { Scan } from '../modules/scan.ts';

/**
 * Whether the same states read the same files on both sides of a change, so that one side tells all.
 * It holds for most updates: they edit module and lock files in place, and leave local sources and paths alone.
 */
export async function keepsLayout({ files, before }: Change, after: Scan): Promise<boolean> {
  if (!files.every(isEditInPlace)) return false;
  const texts = await before.read(files.map(({ path }) => path).filter(isModuleFile));
  return [...texts].every(([file, text]) => {
    const outline = skim(text, file);
    return outline !== undefined && summary(factsOf(outline)) === summary(after.facts.get(file));
  });
}

function isEditInPlace({ path, before, after }: ChangedFile): boolean {
  return before === 'file' && after === 'file' && (isModuleFile(path) || nameOf(path) === LOCK_FILE);
}

function summary(facts: FileFacts | undefined): string {
  if (!facts || !hasFacts(facts)) return '';
  const lists = [facts.sources, facts.locals, facts.paths];
  return JSON.stringify([facts.backend, ...lists.map((list) => list.map(({ name, source }) => [name, source]))]);
}
