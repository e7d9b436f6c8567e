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
  const attributes = body.filter((inner) => !isBlock(inner)).map(meaningOf);
  return `${JSON.stringify([item.name, ...item.labels])}{${[...attributes.sort(), ...body.filter(isBlock).map(meaningOf)].join()}}`;
}

/** The text between the quotes, if the value is one quoted string. Escapes and `${…}` stay as written. */
export function quotedText(item: Item | undefined): string | undefined {
  return /^"([^"]*)"$/.exec(item?.value ?? '')?.[1];
}
