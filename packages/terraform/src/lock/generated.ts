import type { Tree } from '#core/tree';
import { isModuleFile } from '../files/kinds.ts';
import { parseFile } from '../hcl/parser.ts';
import { generatedFiles } from '../terragrunt/unit.ts';
import { requirementsOf, type ParsedFile, type Requirement } from './requirements.ts';

/** What the files that a Terragrunt unit generates require, where their contents can be worked out. */
export async function generatedRequirements(tree: Tree, unit: string): Promise<Requirement[]> {
  const files: ParsedFile[] = [];
  for (const { path, contents } of await generatedFiles(tree, unit)) {
    if (path && contents && isModuleFile(path)) files.push({ path, body: await parseFile(contents, path) });
  }
  return requirementsOf({ files });
}
