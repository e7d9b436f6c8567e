import type { Node, Parser, Tree } from 'web-tree-sitter';
import { UserError } from '#core/errors';
import { skim } from './skim.ts';
import treeSitter from './tree-sitter.cjs';
import { readGrammar, readRuntime } from './wasm.ts';

export class HclSyntaxError extends UserError {}

let loading: Promise<Parser> | undefined;

async function loadParser(): Promise<Parser> {
  // The CommonJS build reads this global, though it is given its binary.
  Object.assign(globalThis, { __dirname: '.' });
  await treeSitter.Parser.init({ wasmBinary: readRuntime() });
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(readGrammar()));
}

/** Lends the concrete syntax tree. Take text from `text` by index, never from a node: see `respell`. */
export async function withSyntaxTree<Result>(
  text: string,
  file: string,
  read: (root: Node) => Result,
): Promise<Result> {
  const parser = await (loading ??= loadParser());
  const plain = text.replace(/^\uFEFF/, ' ');
  // It refuses deep nesting, on which the grammar would run out of memory.
  skim(plain, file);
  let tree = parse(parser, plain);
  try {
    if (tree.rootNode.hasError) {
      tree.delete();
      tree = parse(parser, respell(plain));
    }
    if (tree.rootNode.hasError) throw syntaxError(tree.rootNode, text, file);
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

function parse(parser: Parser, text: string): Tree {
  const tree = parser.parse(text);
  if (!tree) throw new Error('The HCL parser gave no tree.');
  return tree;
}

/**
 * The grammar rejects `1e3`, and a `(key) =` line that follows a name. Both get a spelling of the same length.
 * The end of a comment is never spelled away: the code after it would pass for comment.
 */
function respell(text: string): string {
  return text
    .replace(/(?<![\w.-])\d+e[-+]?\d+\b|(?<=-)(?<![\w-]-)\d+e[-+]?\d+\b/gi, (number) => '0'.repeat(number.length))
    .replace(/(?=\()(?<=^[ \t]*)\((?:(?!\*\/).)*?\)(?=[ \t]*[=:](?![=>]))/gm, (key) => '_'.repeat(key.length));
}

function syntaxError(root: Node, text: string, file: string): HclSyntaxError {
  if (text.includes('\0')) return new HclSyntaxError('Cannot read this file: it is not saved as UTF-8.', { file });
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = inner.children.find((child) => child.hasError)) node = inner;
  return new HclSyntaxError(
    'Cannot read this as HCL. If `terraform fmt` accepts the file, the fault is in steadystate: please report it.',
    { file, line: node.startPosition.row + 1 },
  );
}
