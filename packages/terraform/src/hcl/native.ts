import type { Node, Parser } from 'web-tree-sitter';
import { checkNesting } from '#core/limits';
import { readExpression, readString, spanOf } from './expressions.ts';
import { withSyntaxTree } from './grammar.ts';
import { HclSyntaxError, stringOf, type Block, type Body, type HclFile, type SourceText } from './syntax.ts';

/** Reads native syntax into plain data. This is no validator: Terraform rejects some files that pass here. */
export function parseNative(parser: Parser, text: string, file: string): HclFile {
  return withSyntaxTree(parser, { text, file }, (root) => {
    if (root.children.some((child) => child.type === 'object')) {
      throw new HclSyntaxError('This is JSON, so its name must end in .json.', { file, line: 1 });
    }
    const comments = root
      .descendantsOfType('comment')
      .map((node) => ({ ...spanOf(node), text: text.slice(node.startIndex, node.endIndex).trimEnd() }));
    return { ...readBody(root.children, { text, file }, 1), comments };
  });
}

function readBody(siblings: Node[], source: SourceText, depth: number): Body {
  const body: Body = { attributes: [], blocks: [] };
  for (const node of siblings.find((sibling) => sibling.type === 'body')?.children ?? []) {
    if (node.type === 'block') body.blocks.push(readBlock(node, source, depth));
    if (node.type !== 'attribute') continue;
    const [name, value] = node.namedChildren.filter((child) => child.type !== 'comment');
    if (!name || !value) continue;
    const written = source.text.slice(value.startIndex, value.endIndex);
    body.attributes.push({
      ...spanOf(node),
      name: name.text,
      source: written,
      value: readExpression(value, source, depth),
    });
  }
  return body;
}

function readBlock(node: Node, source: SourceText, depth: number): Block {
  const span = spanOf(node);
  checkNesting(depth, source.file, span.line);
  const { children } = node;
  const [type = '', ...labels] = children.flatMap((child) => {
    if (child.type === 'identifier') return [child.text];
    return child.type === 'string_lit' ? [stringOf(readString(child, source, depth)) ?? ''] : [];
  });
  return { ...span, type, labels, ...readBody(children, source, depth + 1) };
}
