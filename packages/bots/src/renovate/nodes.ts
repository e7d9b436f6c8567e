import type { ObjectNode, StringNode, ValueNode } from '@humanwhocodes/momoa';
import { keyOf } from '#core/json5';

/** Of a repeated key, the last counts. */
export function optionOf(node: ValueNode | undefined, key: string): ValueNode | undefined {
  return node?.type === 'Object' ? node.members.findLast((member) => keyOf(member) === key)?.value : undefined;
}

/** Renovate takes one value wherever it expects a list. */
export function listItems(node: ValueNode | undefined): ValueNode[] {
  if (node?.type === 'Array') return node.elements.map((element) => element.value);
  return node ? [node] : [];
}

/** The strings under any of these keys. */
export function stringNodes(node: ValueNode | undefined, ...keys: string[]): StringNode[] {
  return keys.flatMap((key) => listItems(optionOf(node, key))).filter((item) => item.type === 'String');
}

export function textsOf(node: ValueNode | undefined, ...keys: string[]): string[] {
  return stringNodes(node, ...keys).map(({ value }) => value);
}

/** Every object at any depth, outer ones first, with the key that holds it or its list. */
export function* objectsIn(node: ValueNode, key = ''): Generator<{ object: ObjectNode; key: string }> {
  if (node.type === 'Array') for (const { value } of node.elements) yield* objectsIn(value, key);
  if (node.type !== 'Object') return;
  yield { object: node, key };
  for (const member of node.members) yield* objectsIn(member.value, keyOf(member));
}

const CHARACTER_AS_WRITTEN = /\\(?:u.{4}|x.{2}|\r\n|.)|./gs;
const LINE_CONTINUATION = /^\\[\r\n\u2028\u2029]/;

/** Where a stretch of a string's value is written in the file, whatever escapes come before it. */
export function sourceRange(text: string, node: StringNode, from: number, to: number): { start: number; end: number } {
  const inside = node.loc.start.offset + 1;
  const characters = [...text.slice(inside, node.loc.end.offset - 1).matchAll(CHARACTER_AS_WRITTEN)].filter(
    ([written]) => !LINE_CONTINUATION.test(written),
  );
  const [first, last] = [characters[from], characters[to - 1]];
  if (!first || !last) throw new Error('The range is outside the string.');
  return { start: inside + first.index, end: inside + last.index + last[0].length };
}
