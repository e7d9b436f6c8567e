import type { Node } from 'web-tree-sitter';
import { withSyntaxTree } from '../hcl/grammar.ts';
import { parseHcl } from '../hcl/parse.ts';
import { stringOf, type Body, type Expression } from '../hcl/syntax.ts';
import type { Item } from './outline.ts';

interface Token {
  start: number;
  text: string;
}

export async function nativeOutline(text: string, file: string): Promise<Item[]> {
  const body = await parseHcl(text, file);
  const tokens = await withSyntaxTree(text, file, (root) => tokensOf(root, text));

  // `end` is the attribute's: the expression's own span leaves out parentheses around it.
  const attribute = (name: string, line: number, value: Expression, end: number): Item => {
    const spelled = tokens.slice(firstFrom(tokens, value.start), firstFrom(tokens, end));
    const item: Item = { name, labels: [], line, value: spelled.map((token) => token.text).join(' ') };
    if (value.kind !== 'object') return item;
    const keyName = (key: Expression): string => stringOf(key) ?? `(${text.slice(key.start, key.end)})`;
    return { ...item, items: value.entries.map((e) => attribute(keyName(e.key), e.key.line, e.value, e.value.end)) };
  };
  const itemsOf = ({ attributes, blocks }: Body): Item[] => [
    ...attributes.map(({ name, line, value, start, end }) => {
      // Past the name and its `=`.
      const first = tokens[firstFrom(tokens, start) + 2]?.start ?? value.start;
      return attribute(name, line, { ...value, start: first }, end);
    }),
    ...blocks.map((block) => ({ name: block.type, labels: block.labels, line: block.line, items: itemsOf(block) })),
  ];
  return itemsOf(body);
}

const STRINGS = new Set(['string_lit', 'quoted_template', 'heredoc_template']);

/** A string is one token, as written. Comments go, and so do commas that a line break could replace. */
function tokensOf(root: Node, text: string): Token[] {
  const tokens: Token[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'comment') continue;
    const children = STRINGS.has(node.type) ? [] : node.children;
    const isObject = node.type === 'object';
    for (const child of children.toReversed()) if (!isObject || child.type !== ',') pending.push(child);
    if (children.length > 0) continue;

    const token = { start: node.startIndex, text: text.slice(node.startIndex, node.endIndex).trim() };
    if (/^[\])]$/.test(token.text) && tokens.at(-1)?.text === ',') tokens.pop();
    tokens.push(token);
  }
  return tokens;
}

/** The index of the first token that starts at or after a position. */
function firstFrom(tokens: readonly Token[], position: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((tokens[middle]?.start ?? Infinity) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}
