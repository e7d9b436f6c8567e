import { FileIndex } from '#core/file-index';
import { TOOLS } from '#core/tools';
import type { Tree } from '#core/tree';
import { isModuleFile } from '../files/kinds.ts';
import { parseFile } from '../hcl/parser.ts';
import { moduleLoader } from '../modules/load.ts';
import { unitFileIn } from '../terragrunt/files.ts';
import { generatedFiles, localSourcesOf, readUnit } from '../terragrunt/unit.ts';
import { localRequirements, requirementsOf, type ParsedFile, type Requirement } from './requirements.ts';

/** What the files that a Terragrunt unit generates require, where their contents can be worked out. */
export async function generatedRequirements(tree: Tree, unit: string): Promise<Requirement[]> {
  const files: ParsedFile[] = [];
  for (const { path, text } of await generatedFiles(tree, unit)) {
    if (isModuleFile(path)) files.push({ path, body: await parseFile(text, path) });
  }
  return requirementsOf({ files });
}

/** What the repository's own code requires of some roots, under either tool. It is not `complete` if other code may add to it. */
export async function declaredRequirements(
  tree: Tree,
  roots: readonly string[],
): Promise<{ requirements: Requirement[]; complete: boolean }> {
  const index = await FileIndex.of(tree);
  const units = roots.filter((root) => unitFileIn(index, root));
  const [requirements, directories] = [[] as Requirement[], [...roots]];
  for (const unit of units) {
    requirements.push(...(await generatedRequirements(tree, unit)));
    directories.push(...localSourcesOf(await readUnit(tree, unit)));
  }
  let complete = units.length === 0;
  for (const tool of TOOLS) {
    for (const directory of directories) {
      const local = await localRequirements(moduleLoader(tree, tool), directory);
      requirements.push(...local.requirements);
      complete &&= local.complete && local.remoteModules.length === 0;
    }
  }
  return { requirements, complete };
}
