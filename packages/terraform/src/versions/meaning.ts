import { by } from '#core/collections';
import type { Attribute, Block, Body } from '../hcl/syntax.ts';

export type Item = Attribute | Block;

export function itemsIn({ attributes, blocks }: Body): Item[] {
  return [...attributes, ...blocks];
}

export function isBlock(item: Item): item is Block {
  return 'type' in item;
}

/** `resource "a" "b"`, or an attribute's name. */
export function headerOf(item: Item): string {
  return isBlock(item) ? [item.type, ...item.labels.map((label) => JSON.stringify(label))].join(' ') : item.name;
}

/** Equal for items that mean the same, if their sources are spelled alike. The order of attributes means nothing. */
export function meaningOf(item: Item): string {
  if (!isBlock(item)) return `${JSON.stringify(item.name)}=${JSON.stringify(item.source)}`;
  const items = [...item.attributes.toSorted(by(({ name }) => name)), ...item.blocks];
  return `${JSON.stringify([item.type, ...item.labels])}{${items.map(meaningOf).join()}}`;
}
