import { formatLocation, type Location } from './errors.ts';

/**
 * What we tell people, as data. It is rendered as Markdown for GitHub and as plain text for a terminal.
 * A string is always text: only these constructors make markup, so users' text cannot.
 */
export type Inline =
  | string
  | readonly Inline[]
  | { kind: 'code' | 'strong' | 'reference'; text: string }
  | { kind: 'link'; text: string; url: string };

export type Block =
  | { kind: 'heading'; text: Inline; level: number }
  | { kind: 'paragraph'; text: Inline }
  | { kind: 'list'; items: readonly Inline[] }
  | { kind: 'table'; columns: readonly string[]; rows: readonly (readonly Inline[])[] }
  | { kind: 'code-block'; text: string; language: string };

export const code = (text: string): Inline => ({ kind: 'code', text });
export const strong = (text: string): Inline => ({ kind: 'strong', text });
export const link = (text: string, url: string): Inline => ({ kind: 'link', text, url });

/** Links to an issue or a pull request of the same repository. */
export const issueLink = (issue: number): Inline => ({ kind: 'reference', text: `#${issue}` });

/** Notifies `@user` or `@org/team`. Anything else stays text. */
export const mention = (owner: string): Inline =>
  /^@[\w-]+(\/[\w.-]+)?$/.test(owner) ? { kind: 'reference', text: owner } : code(owner);

export const joined = (items: readonly Inline[], separator = ', '): Inline =>
  items.map((item, index) => (index === 0 ? item : [separator, item]));

export const heading = (text: Inline, level = 3): Block => ({ kind: 'heading', text, level });
export const paragraph = (...text: Inline[]): Block => ({ kind: 'paragraph', text });
export const bullets = (items: readonly Inline[]): Block => ({ kind: 'list', items });
export const codeBlock = (text: string, language = ''): Block => ({ kind: 'code-block', text, language });
export const table = (columns: readonly string[], rows: readonly (readonly Inline[])[]): Block => ({
  kind: 'table',
  columns,
  rows,
});

export function isInlineList(inline: Inline): inline is readonly Inline[] {
  return Array.isArray(inline);
}

/** Lists and tables with nothing in them are left out when rendering. */
export function isEmpty(block: Block): boolean {
  return (block.kind === 'list' && block.items.length === 0) || (block.kind === 'table' && block.rows.length === 0);
}

/** One argument of a shell command that we suggest. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Blocks under a heading, or nothing if the last of them is empty. */
export function section(title: string, ...blocks: Block[]): Block[] {
  return blocks.slice(-1).every(isEmpty) ? [] : [heading(title), ...blocks];
}

/** A message after the file and line that it is about. */
export function located({ file, line, message }: Partial<Location> & { message: string }): Inline {
  return file === undefined ? message : [code(formatLocation({ file, line })), ': ', message];
}
