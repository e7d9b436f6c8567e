import { FileIndex } from '#core/file-index';
import type { Violation } from '#core/job';
import { memoized, memoizedWeakly } from '#core/memoized';
import { childOf } from '#core/paths';
import { readMany, readOne, type Tree } from '#core/tree';
import { isDownloaded, isTerragruntFile } from '../files/kinds.ts';
import { HclParser } from '../hcl/parser.ts';
import type { Body } from '../hcl/syntax.ts';
import { bodyOrProblem } from '../modules/scan.ts';

// Of the two, Terragrunt takes the first.
const UNIT_FILES = ['terragrunt.hcl.json', 'terragrunt.hcl'];

/** A tree's Terragrunt files, each parsed once however many units include it. */
export interface TerragruntFiles {
  index: FileIndex;
  parser: HclParser;
  /** Undefined for a file that is missing. */
  text(file: string): Promise<string | undefined>;
  /** Undefined for a file that is missing. One that is not named as Terragrunt's are needs `text` first. */
  body(file: string): Body | Violation | undefined;
}

export const terragruntFiles = memoizedWeakly(async (tree: Tree): Promise<TerragruntFiles> => {
  const [index, parser] = [await FileIndex.of(tree), await HclParser.load()];
  const files = [...(await tree.files()).keys()].filter((file) => isTerragruntFile(file) && !isDownloaded(file));
  // One batch: reading from a commit starts git each time.
  const texts = await readMany(
    tree,
    files.flatMap((file) => index.realFile(file) ?? []),
  );
  const parse = memoized((file: string) => {
    const text = texts.get(file) ?? '';
    return parser.skim(text, file) ?? bodyOrProblem(parser, text, file);
  });
  return {
    index,
    parser,
    async text(file) {
      const real = index.realFile(file);
      if (real !== undefined && !texts.has(real)) texts.set(real, (await readOne(tree, real)) ?? '');
      return real && texts.get(real);
    },
    body(file) {
      const real = index.realFile(file);
      return real !== undefined && texts.has(real) ? parse(real) : undefined;
    },
  };
});

export function unitFileIn(index: FileIndex, directory: string): string | undefined {
  return UNIT_FILES.map((name) => childOf(directory, name)).find((file) => index.realFile(file));
}
