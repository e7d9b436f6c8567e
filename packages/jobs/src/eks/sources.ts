import { globMatcher, normalizePath, type PathMatcher } from '#core/globs';
import type { Tree } from '#core/tree';
import { HclSyntaxError } from '#terraform/hcl/grammar';
import { parseFile } from '#terraform/modules/parse-file';
import { terraformFileKind } from '#terraform/versions/file-kinds';
import { readAssignments, type SourceFile } from './assignments.ts';

/** Where cluster versions are, and under which names. */
export interface PinSearch {
  /** Globs from the repository's root. None means every file. */
  files: string[];
  keys: string[];
}

export interface Sources {
  /** Those that say anything of EKS. Add-ons and their filters may be in files that hold no cluster version. */
  parsed: SourceFile[];
  /** Every file of a kind that we read. */
  paths: string[];
  isVersionFile: PathMatcher;
  /** Files that do not parse. */
  errors: HclSyntaxError[];
}

const SIGNS_OF_EKS = ['eksbuild', 'eksAddonsFilter', 'amazon-eks', 'eks-distro'];

export async function readSources(tree: Tree, search: PinSearch): Promise<Sources> {
  // A pattern may name a folder.
  const patterns = search.files.flatMap((pattern) => [pattern, `${normalizePath(pattern)}/**`]);
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  const isKept = globMatcher(['**', ...patterns.filter((pattern) => pattern.startsWith('!'))]);
  const isVersionFile = globMatcher(wanted.length > 0 ? wanted : ['**']);
  const paths = [...(await tree.files())]
    .filter(([path, kind]) => kind === 'file' && holdsPins(path) && isKept(path))
    .map(([path]) => path)
    .sort();

  const signs = [...SIGNS_OF_EKS, ...search.keys.map((key) => key.slice(key.lastIndexOf('.') + 1))];
  const sources: Sources = { parsed: [], paths, isVersionFile, errors: [] };
  for (const [path, text] of await tree.read(paths)) {
    // A file in UTF-16 shows no sign of anything, and the parser says what is wrong with it.
    if (!signs.some((sign) => text.includes(sign)) && !/renovate\s*:\s*eks|\0/.test(text)) continue;
    try {
      sources.parsed.push(readAssignments(path, text, await parseFile(text, path)));
    } catch (error) {
      if (!(error instanceof HclSyntaxError)) throw error;
      sources.errors.push(error);
    }
  }
  return sources;
}

function holdsPins(path: string): boolean {
  const kind = terraformFileKind(path);
  return kind === 'module' || kind === 'variables' || kind === 'terragrunt';
}
