import { by } from '#core/collections';
import { stringOf, type Attribute, type Body, type Expression } from '../hcl/syntax.ts';
import { parseFile } from '../modules/parse-file.ts';
import { firstFrom, tokensOf } from './tokens.ts';

/** A file without its comments and layout, in one shape for native and JSON syntax. */
export interface Item {
  /** An attribute's name, or a block's type. */
  name: string;
  labels: string[];
  line: number;
  /** An attribute's value, spelled the same however it was laid out. Absent for a block. */
  value?: string;
  /** A block's body, or the entries of an attribute whose value is an object. */
  items?: Item[];
}

export async function outlineOf(text: string, file: string): Promise<Item[]> {
  const body = await parseFile(text, file);
  const tokens = await tokensOf(text, file);
  const spell = (from: number, end: number): string =>
    tokens
      .slice(from, firstFrom(tokens, end))
      .map((token) => token.text)
      .join(' ');

  const entriesOf = (value: Expression): Item[] | undefined =>
    value.kind !== 'object'
      ? undefined
      : value.entries.map(({ key, value: { start, end } }) => ({
          name: stringOf(key) ?? `(${spell(firstFrom(tokens, key.start), key.end)})`,
          labels: [],
          line: key.line,
          value: spell(firstFrom(tokens, start), end),
        }));
  // From past the name and its `=`, since the expression's own span leaves out parentheses around it.
  const attributeItem = ({ name, line, value, start, end }: Attribute): Item => ({
    name,
    labels: [],
    line,
    value: spell(firstFrom(tokens, start) + 2, end),
    items: entriesOf(value),
  });
  const itemsOf = ({ attributes, blocks }: Body): Item[] => [
    ...attributes.map(attributeItem),
    ...blocks.map((block) => ({ name: block.type, labels: block.labels, line: block.line, items: itemsOf(block) })),
  ];
  return itemsOf(body);
}

export function isBlock(item: Item): boolean {
  return item.value === undefined;
}

/** `resource "a" "b"` */
export function headerOf({ name, labels }: Item): string {
  return [name, ...labels.map((label) => JSON.stringify(label))].join(' ');
}

/** Equal for items that mean the same. The order of attributes means nothing; that of nested blocks can. */
export function meaningOf(item: Item): string {
  if (item.value !== undefined) return `${JSON.stringify(item.name)}=${JSON.stringify(item.value)}`;
  const body = item.items ?? [];
  const attributes = body.filter((inner) => !isBlock(inner)).sort(by(({ name }) => name));
  return `${JSON.stringify([item.name, ...item.labels])}{${[...attributes, ...body.filter(isBlock)].map(meaningOf).join()}}`;
}

/** The text between the quotes, if the value is one quoted string. Escapes and `${…}` stay as written. */
export function quotedText(item: Item | undefined): string | undefined {
  return /^"([^"]*)"$/.exec(item?.value ?? '')?.[1];
}
