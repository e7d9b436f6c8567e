import { unless, type Location } from '#core/errors';
import { readThroughLinks } from '#core/file-index';
import type { Tree } from '#core/tree';
import { isModuleFile, isNativeModuleFile, isTerragruntFile } from '../files/kinds.ts';
import { parseFile } from '../hcl/parser.ts';
import { attributesIn, HclSyntaxError, withDescendants, type Span } from '../hcl/syntax.ts';

// A read of the workspace's name, or a `cloud` or `remote` backend that picks its workspaces by tag or prefix.
const USE = /\b(?:terraform|tofu)\.workspace\b|\bworkspaces"?[\s=:[]*\{[^}]*\b(?:tags|prefix)"?\s*[=:]/g;

/** The first place at which these files show that their root may have several workspaces. */
export async function findWorkspaceUse(tree: Tree, files: readonly string[]): Promise<Location | undefined> {
  const code = files.filter((file) => isModuleFile(file) || isTerragruntFile(file)).sort();
  for (const [file, text] of await readThroughLinks(tree, code)) {
    const uses = [...text.matchAll(USE)].map((match) => match.index);
    const prose = uses.length > 0 ? await proseIn(text, file) : [];
    const use = uses.find((at) => !prose.some(({ start, end }) => start <= at && at < end));
    if (use !== undefined) return { file, line: text.slice(0, use).split('\n').length };
  }
  return undefined;
}

/** In JSON and in Terragrunt's `generate` blocks, a string can be code. */
async function proseIn(text: string, file: string): Promise<Span[]> {
  const body = await unless(HclSyntaxError, parseFile(text, file));
  if (!body) return [];
  const values = isNativeModuleFile(file) ? attributesIn(body).flatMap(({ value }) => [...withDescendants(value)]) : [];
  return [...body.comments, ...values.filter(({ kind }) => kind === 'literal')];
}
