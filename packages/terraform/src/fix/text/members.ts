import { endOfLine, insertAt, lineBreakOf, type TextEdit } from '#core/edits';
import type { Block, Body, Expression } from '../../hcl/syntax.ts';
import { indentAt, startOfLine, startsLine } from './lines.ts';
import { indented } from './render.ts';

interface Extent {
  start: number;
  end: number;
}

export type Collection = Extract<Expression, { kind: 'list' | 'object' }>;

/** Rendered code, with the indentation and line ends of the line that it starts in. */
function fitted(text: string, position: number, code: string): string {
  return code.replace(/\n(?=[^\n])/g, `\n${indentAt(text, position)}`).replaceAll('\n', lineBreakOf(text));
}

export function replaced(text: string, { start, end }: Extent, code: string): TextEdit {
  return { start, end, text: fitted(text, start, code) };
}

/** The entries of an object or the items of a list, with the parentheses that the parser leaves out. */
function membersOf(text: string, collection: Collection): Extent[] {
  const spans =
    collection.kind === 'list'
      ? collection.items
      : collection.entries.map(({ key, value }) => ({ start: key.start, end: value.end }));
  return spans.map(({ start, end }) => ({
    start: start - (/(\(\s*)*$/.exec(text.slice(collection.start, start))?.[0].length ?? 0),
    end: end + (/^(\s*\))*/.exec(text.slice(end, collection.end))?.[0].length ?? 0),
  }));
}

const commaAfter = (text: string, { end }: Extent): string => /^[ \t]*,/.exec(text.slice(end))?.[0] ?? '';

/** Adds a member so that it has this position. `write` is told whether it must fit on one line. */
export function addMember(
  text: string,
  collection: Collection,
  { position, isJson }: { position: number; isJson: boolean },
  write: (inline: boolean) => string,
): TextEdit[] {
  const members = membersOf(text, collection);
  const [previous, next] = [members[position - 1], members[position]];
  const needsCommas = isJson || collection.kind === 'list';
  const neighbour = previous ?? next;
  if (!neighbour) return [firstMember(text, collection, isJson, write)];
  const isOnOwnLines = members.every(({ start }) => startsLine(text, start)) && startsLine(text, collection.end - 1);
  if (!isOnOwnLines)
    return [previous ? insertAt(previous.end, `, ${write(true)}`) : insertAt(neighbour.start, `${write(true)}, `)];

  const hasComma = commaAfter(text, neighbour) !== '';
  const comma = hasComma || (needsCommas && next) ? ',' : '';
  const line = fitted(text, neighbour.start, `\n${write(false)}${comma}`);
  return [
    ...(previous && needsCommas && !hasComma ? [insertAt(previous.end, ',')] : []),
    insertAt(endOfLine(text, previous?.end ?? collection.start), line),
  ];
}

function firstMember(
  text: string,
  collection: Collection,
  isJson: boolean,
  write: (inline: boolean) => string,
): TextEdit {
  const { start, end, kind } = collection;
  const code = write(false);
  const line = indented(kind === 'list' && !isJson ? `${code},` : code);
  if (text.slice(start, end).includes('\n')) return insertAt(endOfLine(text, start), fitted(text, start, `\n${line}`));
  const isShort = kind === 'list' && !code.includes('\n');
  if (isShort || text.slice(start + 1, end - 1).trim()) return insertAt(end - 1, write(true));
  if (!startsItsPair(text, start))
    return { start: start + 1, end: end - 1, text: kind === 'list' ? write(true) : ` ${write(true)} ` };
  return { start: start + 1, end: end - 1, text: fitted(text, start, `\n${line}\n}`).slice(0, -1) };
}

/** Whether no other bracket is open in its line, apart from a function's. */
function startsItsPair(text: string, position: number): boolean {
  return !/[[{]/.test(text.slice(startOfLine(text, position), position));
}

export function removeMember(text: string, collection: Collection, position: number, isJson: boolean): TextEdit[] {
  const members = membersOf(text, collection);
  const [previous, member, next] = [members[position - 1], members[position], members[position + 1]];
  if (!member) return [];
  const whole = { start: member.start, end: member.end + commaAfter(text, member).length };
  const lines = ownLines(text, whole);
  if (lines) {
    const comma = isJson && previous && !next ? commaAfter(text, previous) : '';
    return [...(previous && comma ? [{ start: previous.end, end: previous.end + comma.length, text: '' }] : []), lines];
  }
  const isBeside = (from: number, to: number): boolean => /^[\s,]*$/.test(text.slice(from, to));
  if (next && isBeside(member.end, next.start)) return [{ start: member.start, end: next.start, text: '' }];
  if (previous && isBeside(previous.end, member.start)) return [{ start: previous.end, end: member.end, text: '' }];
  const isOnly = isBeside(collection.start + 1, whole.start) && isBeside(whole.end, collection.end - 1);
  return [{ ...(isOnly ? { start: collection.start + 1, end: collection.end - 1 } : whole), text: '' }];
}

/** Removes the lines of something that shares them with nothing but its own comment. */
function ownLines(text: string, { start, end }: Extent): TextEdit | undefined {
  const rest = /^[ \t]*((#|\/\/).*)?\r?\n/.exec(text.slice(end));
  return rest && startsLine(text, start)
    ? { start: startOfLine(text, start), end: end + rest[0].length, text: '' }
    : undefined;
}

/** Removes an attribute or a block, and a blank line that would be left over. */
export function removeFromBody(text: string, { start, end }: Extent): TextEdit {
  const lines = ownLines(text, { start, end });
  if (!lines) return { start, end: end + (/^ */.exec(text.slice(end))?.[0].length ?? 0), text: '' };
  const [above, below] = [text.slice(0, lines.start), text.slice(lines.end)];
  const [blankAbove = '', blankBelow = ''] = [/(?<=\n)\r?\n$/.exec(above)?.[0], /^\r?\n/.exec(below)?.[0]];
  if (blankAbove && /^(\r?\n|[ \t]*\})/.test(below)) return { ...lines, start: lines.start - blankAbove.length };
  return /\{\r?\n$/.test(above) ? { ...lines, end: lines.end + blankBelow.length } : lines;
}

const isBlock = (body: Body): body is Block => 'labels' in body;

/** Adds an attribute after the others, or a block after `last`, which is by default all that the body holds. */
export function addToBody(text: string, body: Body, code: string, last?: Extent): TextEdit {
  const isAttribute = /^\S+ = /.test(code);
  if (!isBlock(body)) {
    const separator = text.trim() === '' || text.endsWith('\n') ? '' : '\n';
    return insertAt(text.length, fitted(text, 0, `${separator}${code}\n`));
  }
  const opened = body.start + (/^(?:"[^"]*"|[^"{])*\{/.exec(text.slice(body.start))?.[0].length ?? 0);
  const members = isAttribute ? body.attributes : [...body.attributes, ...body.blocks];
  const after = last ?? members.toSorted((a, b) => a.end - b.end).at(-1);
  const lines = `${after && !isAttribute ? '\n' : ''}\n${indented(code)}`;
  if (text.slice(opened, after?.start ?? body.end).includes('\n'))
    return insertAt(endOfLine(text, after?.end ?? opened), fitted(text, body.start, lines));
  // A block on one line holds one attribute at most.
  const inside = text.slice(opened, body.end - 1).trim();
  const spread = fitted(text, body.start, `${inside && '\n  \0'}${lines}\n}`).replace('\0', () => inside);
  return { start: opened, end: body.end, text: spread };
}
