import type { Node } from 'web-tree-sitter';
import type { Span } from './syntax.ts';

export interface Token {
  start: number;
  text: string;
}

/** Spells a stretch of a file the same however it was laid out. */
export function spell(tokens: readonly Token[], { start, end }: Pick<Span, 'start' | 'end'>): string {
  return tokens
    .slice(firstFrom(tokens, start), firstFrom(tokens, end))
    .map(({ text }) => text)
    .join(' ');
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

const STRINGS = new Set(['string_lit', 'quoted_template', 'heredoc_template']);

/** A string is one token, as written. Commas go where a line break, or nothing, would do as well. */
export function nativeTokens(root: Node, text: string): Token[] {
  const tokens: Token[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { type } = node;
    if (type === 'comment') continue;
    const children = STRINGS.has(type) ? [] : node.children;
    for (const child of children.toReversed()) if (type !== 'object' || child.type !== ',') pending.push(child);
    if (children.length > 0) continue;

    const token = { start: node.startIndex, text: text.slice(node.startIndex, node.endIndex).trim() };
    if (/^[\])]$/.test(token.text) && tokens.at(-1)?.text === ',') tokens.pop();
    tokens.push(token);
  }
  return tokens;
}

/** Strings are spelled anew, since programs that write JSON escape `>` and `<` as they like. */
export function jsonTokens(text: string): Token[] {
  return [...text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|\S/g)].map(({ 0: token, index }) => ({
    start: index,
    text: token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : token,
  }));
}
