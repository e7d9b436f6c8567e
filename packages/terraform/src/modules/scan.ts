import { FileIndex } from '#core/file-index';
import type { Violation } from '#core/job';
import { readMany, type Tree } from '#core/tree';
import { isDownloaded, isModuleFile, isTestFile } from '../files/kinds.ts';
import { HclParser } from '../hcl/parser.ts';
import { HclSyntaxError, type Body } from '../hcl/syntax.ts';
import { factsOf, guessFacts, hasFacts, MAY_HAVE_FACTS, type FileFacts } from './file-facts.ts';

/** What a quick reading of a tree's module and test files found. Keys are real paths: symlinks are resolved. */
export interface Scan {
  index: FileIndex;
  facts: Map<string, FileFacts>;
  unreadable: Map<string, Violation>;
}

export interface ScanOptions {
  /** Only these can have become malformed: the grammar checks them, and files that cannot matter go unread. */
  changed?: ReadonlySet<string>;
  /** The scan of the change's other side, which holds for every file that did not change. */
  other?: Scan;
}

// Bounds the text in memory.
const FILES_AT_ONCE = 20_000;

export async function scanTree(tree: Tree, { changed, other }: ScanOptions = {}): Promise<Scan> {
  const index = await FileIndex.of(tree);
  const scan: Scan = { index, facts: new Map(other?.facts), unreadable: new Map() };
  for (const file of changed ?? []) scan.facts.delete(file);

  const { files, linkedAs } = await moduleFiles(tree, index);
  // The other side read a file of another name only if a symlink led to it there.
  const unread = other ? files.filter((file) => changed?.has(file) || !isModuleFile(file)) : files;
  for (let start = 0; start < unread.length; start += FILES_AT_ONCE) {
    const parser = await HclParser.load();
    for (const [file, text] of await readMany(tree, unread.slice(start, start + FILES_AT_ONCE))) {
      const thorough = !other && changed?.has(file);
      if (changed && !thorough && !MAY_HAVE_FACTS.test(text) && hasPairedBraces(text)) continue;
      // The name that Terraform knows it by decides its syntax.
      const name = linkedAs.get(file) ?? file;
      const skimmed = parser.skim(text, name);
      const body = skimmed && !thorough ? skimmed : bodyOrProblem(parser, text, name);
      if ('message' in body) scan.unreadable.set(file, { ...body, file });
      const usable = 'message' in body ? skimmed : body;
      const facts = usable ? factsOf(usable) : guessFacts(text, parser);
      if (hasFacts(facts)) scan.facts.set(file, facts);
    }
  }
  return scan;
}

/** Most broken files fail this test, which costs far less than skimming. */
function hasPairedBraces(text: string): boolean {
  const countOf = (brace: string): number => {
    let count = 0;
    for (let at = text.indexOf(brace); at >= 0; at = text.indexOf(brace, at + 1)) count++;
    return count;
  };
  const opened = countOf('{');
  return opened > 0 && opened === countOf('}');
}

async function moduleFiles(tree: Tree, index: FileIndex): Promise<{ files: string[]; linkedAs: Map<string, string> }> {
  const files: string[] = [];
  const linkedAs = new Map<string, string>();
  (await tree.files()).forEach((kind, file) => {
    if (!(isModuleFile(file) || isTestFile(file)) || isDownloaded(file)) return;
    const real = kind === 'file' ? file : index.realFile(file);
    if (real === file) files.push(file);
    else if (real && (!isModuleFile(real) || real.endsWith('.json') !== file.endsWith('.json')))
      linkedAs.set(real, file);
  });
  return { files: files.concat([...linkedAs.keys()]), linkedAs };
}

export function bodyOrProblem(parser: HclParser, text: string, file: string): Body | Violation {
  try {
    return parser.parse(text, file);
  } catch (error) {
    if (!(error instanceof HclSyntaxError)) throw error;
    const message = `${error.problem} Until it parses, name the files that it reads under "watch" in steadystate.json5.`;
    return { file, line: error.location?.line ?? 1, message };
  }
}
