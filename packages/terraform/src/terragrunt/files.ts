import { childOf, FileIndex } from '#core/file-index';
import type { Violation } from '#core/job';
import { memoized } from '#core/memoized';
import { readMany, readOne, type Tree } from '#core/tree';
import { isTerragruntFile, isUnitFile } from '../files/kinds.ts';
import type { Outline } from '../hcl/outline.ts';
import { isDownloaded, outlineOrProblem } from '../modules/scan.ts';

// Of the two, Terragrunt takes the first.
const UNIT_FILES = ['terragrunt.hcl.json', 'terragrunt.hcl'];

/** A tree's Terragrunt files, each outlined once however many units include it. */
export interface TerragruntFiles {
  index: FileIndex;
  /** Every `terragrunt.hcl`: units, and parents that are only included. */
  unitFiles: string[];
  /** Undefined for a file that is missing. */
  outline(file: string): Promise<Outline | Violation | undefined>;
  /** Undefined for a file that is missing. */
  text(file: string): Promise<string | undefined>;
}

const opened = new WeakMap<Tree, Promise<TerragruntFiles>>();

export function terragruntFiles(tree: Tree): Promise<TerragruntFiles> {
  const files = opened.get(tree) ?? open(tree);
  opened.set(tree, files);
  return files;
}

export function unitFileIn(index: FileIndex, directory: string): string | undefined {
  return UNIT_FILES.map((name) => childOf(directory, name)).find((file) => index.realFile(file));
}

async function open(tree: Tree): Promise<TerragruntFiles> {
  const index = await FileIndex.of(tree);
  const hclFiles = [...(await tree.files()).keys()].filter(
    (file) => isTerragruntFile(file) && !isDownloaded(file) && index.realFile(file),
  );
  const unitFiles = hclFiles.filter(isUnitFile);
  // One batch: reading from a commit starts git each time.
  const texts = await readMany(tree, unitFiles.length > 0 ? hclFiles : []);
  const textOfReal = memoized(async (file: string) => texts.get(file) ?? (await readOne(tree, file)) ?? '');
  const outlineOfReal = memoized(async (file: string) =>
    outlineOrProblem(texts.get(file) ?? (await textOfReal(file)), file),
  );
  return {
    index,
    unitFiles,
    outline(file) {
      const real = index.realFile(file);
      return real === undefined ? Promise.resolve(undefined) : outlineOfReal(real);
    },
    text(file) {
      const real = index.realFile(file);
      return real === undefined ? Promise.resolve(undefined) : textOfReal(real);
    },
  };
}
