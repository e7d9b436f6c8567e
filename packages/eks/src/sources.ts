import { escapeRegExp, globMatcher, splitNegated, withContents, type PathMatcher } from '#core/globs';
import { nameOf, parentOf, upwardsFrom } from '#core/paths';
import type { Tree } from '#core/tree';
import { fileKind, isConfiguration } from '#terraform/files/kinds';
import { parseFile } from '#terraform/hcl/parser';
import { HclSyntaxError } from '#terraform/hcl/syntax';
import { readAssignments, type SourceFile } from './assignments.ts';
import { asPin } from './cluster-pins.ts';

/** Where cluster versions are, and under which names. */
export interface PinSearch {
  /** Globs from the repository's root. None means every file. */
  files: string[];
  keys: string[];
}

export interface Sources {
  /** Those that say anything of EKS, or call a module that does. Add-ons and their filters may be in files that hold no cluster version. */
  parsed: SourceFile[];
  /** Every file of a kind that we read. */
  paths: string[];
  /** Their texts. */
  texts: ReadonlyMap<string, string>;
  isVersionFile: PathMatcher;
  isLeftOut: PathMatcher;
  /** Files that do not parse. */
  errors: HclSyntaxError[];
}

const SIGNS_OF_EKS = ['eksbuild', 'eksAddonsFilter', 'amazon-eks', 'eks-distro'];

export async function readSources(tree: Tree, search: PinSearch): Promise<Sources> {
  const { wanted, unwanted } = splitNegated(search.files.flatMap(withContents));
  const isLeftOut = globMatcher(unwanted);
  const isVersionFile = globMatcher(wanted.length > 0 ? wanted : ['**']);
  const paths = [...(await tree.files())]
    .filter(([path, kind]) => kind === 'file' && isConfiguration(path) && !isLeftOut(path))
    .map(([path]) => path)
    .sort();

  const signs = [...SIGNS_OF_EKS, ...search.keys.map((key) => key.slice(key.lastIndexOf('.') + 1))];
  const texts = await tree.read(paths);
  const sources: Sources = { parsed: [], paths, texts, isVersionFile, isLeftOut, errors: [] };
  const unread = new Map(texts);

  async function parseThose(isWanted: (text: string, path: string) => boolean): Promise<void> {
    for (const [path, text] of [...unread].filter(([path, text]) => isWanted(text, path))) {
      unread.delete(path);
      try {
        sources.parsed.push(readAssignments(path, text, await parseFile(text, path)));
      } catch (error) {
        if (!(error instanceof HclSyntaxError)) throw error;
        sources.errors.push(error);
      }
    }
  }
  // A file in UTF-16 shows no sign of anything, and the parser says what is wrong with it.
  await parseThose((text) => signs.some((sign) => text.includes(sign)) || /renovate\s*:\s*eks|\0/.test(text));
  // The version may be a local or a variable of another name, in a file of its own.
  const folders = new Set(sources.parsed.map(({ path }) => parentOf(path)));
  const isNear = (text: string, path: string): boolean =>
    fileKind(path) === 'variables'
      ? upwardsFrom(parentOf(path)).some((folder) => folders.has(folder))
      : folders.has(parentOf(path)) && /\b(locals|variable)\b/.test(text);
  await parseThose((text, path) => /"1[.-]\d\d"/.test(text) && isNear(text, path));
  // A caller that gives no version runs the module's default.
  const modules = sources.parsed
    .filter(({ assignments }) => assignments.some((assignment) => assignment.isDefault && asPin(assignment)))
    .map(({ path }) => escapeRegExp(nameOf(parentOf(path))));
  const call = new RegExp(`\\bsource"?\\s*[=:].*/(${modules.join('|')})/?"`);
  if (modules.length > 0) await parseThose((text) => call.test(text));
  return sources;
}
