import { endOfLine, insertAt, lineBreakOf, type TextEdit } from '#core/edits';
import { Refusal } from '../../fix/refusal.ts';
import { startOfLine, startsLine } from '../../fix/text/lines.ts';
import { addMember, addToBody, removeFromBody, removeMember } from '../../fix/text/members.ts';
import { render, renderEntry } from '../../fix/text/render.ts';
import { withDescendants, type Block, type Comment, type Expression, type Span } from '../../hcl/syntax.ts';
import type { ModuleFile } from '../../modules/load.ts';
import { isPerInstance } from '../call-inputs.ts';

type ObjectExpression = Extract<Expression, { kind: 'object' }>;

/** A module block, or an object in one of its inputs. */
export interface Holder {
  file: ModuleFile;
  node: Block | ObjectExpression;
  /** Why it is not edited. */
  locked?: string;
}

/** An input of a call, or a key of an object. */
export interface Member extends Span {
  /** A computed key goes by its text, in parentheses. */
  name: string;
  isComputed: boolean;
  keyEnd: number;
  value: Expression;
  /** The value as it is written, with any parentheses. */
  source: string;
  holder: Holder;
}

/** Writes a value for the place that it goes to. */
export type Code = (into: Holder) => { source: string; comments?: string[] };

const LONGEST_LINE = 100;
/** The helpers indent each line that they are given, which would change a heredoc. */
const STAND_IN = 'x = \u0001';

export const isJsonFile = ({ path }: ModuleFile): boolean => path.endsWith('.json');

export function membersOf(holder: Holder): Member[] {
  const { node, file } = holder;
  if ('attributes' in node) {
    const quotes = isJsonFile(file) ? 2 : 0;
    return node.attributes.map((one) => ({
      ...one,
      isComputed: false,
      keyEnd: one.start + one.name.length + quotes,
      holder,
    }));
  }
  return node.entries.map(({ key, value }) => {
    const opening = /(\(\s*)*$/.exec(file.text.slice(key.end, value.start))?.[0] ?? '';
    const closing = /^(\s*\))*/.exec(file.text.slice(value.end, node.end))?.[0] ?? '';
    const end = value.end + closing.length;
    const isComputed = key.kind !== 'literal' || String(key.value).includes('${');
    const name = key.kind === 'literal' ? String(key.value) : `(${file.text.slice(key.start, key.end)})`;
    const source = file.text.slice(value.start - opening.length, end);
    return { start: key.start, end, line: key.line, name, isComputed, keyEnd: key.end, value, source, holder };
  });
}

export function literal(value: unknown): (into: Pick<Holder, 'file'>) => ReturnType<Code> {
  // A module's JSON strings are templates.
  return ({ file }) => ({ source: render(value, isJsonFile(file) ? 'json-template' : 'constants', isJsonFile(file)) });
}

/** `comments` are those that go with it: those in its line, or also those in the lines above. */
export function copyOf(member: Member, comments: 'none' | 'beside' | 'all'): Code {
  const { file } = member.holder;
  const valueStart = member.end - member.source.length;
  const between = file.body.comments.filter(({ start }) => member.start < start && start < valueStart);
  const beside = comments === 'none' ? [] : [...between, ...commentsAfter(member)];
  const kept = [...(comments === 'all' ? commentsAbove(member) : []), ...beside].map(({ text }) => text.trimEnd());
  return (into) => {
    if (isJsonFile(into.file) !== isJsonFile(file)) throw new Refusal(`${member.name} is written in another syntax`);
    if ([...withDescendants(member.value)].some(isPerInstance) && !isInCall(into))
      throw new Refusal(`${member.name} reads each or count, which a local cannot`);
    return { source: member.source, comments: kept };
  };
}

function commentsAbove({ start, holder: { file } }: Member): Comment[] {
  const above: Comment[] = [];
  for (const comment of file.body.comments.filter(({ end }) => end <= start).reverse()) {
    const gap = file.text.slice(comment.end, above[0]?.start ?? start);
    if (!/^[ \t\r]*\n?[ \t]*$/.test(gap) || !startsLine(file.text, comment.start)) break;
    above.unshift(comment);
  }
  return above;
}

/** Those that end its line. One that another member follows may speak of that. */
export function commentsAfter({ end, holder: { file } }: Member): Comment[] {
  const after: Comment[] = [];
  for (const comment of file.body.comments.filter(({ start }) => start >= end)) {
    if (!/^[ \t,]*$/.test(file.text.slice(after.at(-1)?.end ?? end, comment.start))) break;
    after.push(comment);
  }
  return /^[ \t,]*(\r?\n|\}|$)/.test(file.text.slice(after.at(-1)?.end ?? end)) ? after : [];
}

function isInCall({ file, node }: Holder): boolean {
  return file.body.blocks.some(({ type, start, end }) => type === 'module' && start <= node.start && node.end <= end);
}

export function keyText(name: string, file: ModuleFile): string {
  return renderEntry(name, 0, isJsonFile(file) ? 'json' : 'hcl').replace(/( =|:) 0$/, '');
}

/** JSON has no blocks: a call there is an object like any other. */
function asObject(holder: Holder): ObjectExpression {
  const { start, end, line } = holder.node;
  if (!('attributes' in holder.node)) return holder.node;
  const entries = holder.node.attributes.map((one) => ({
    key: { start: one.start, end: one.start, line, kind: 'literal' as const, value: one.name },
    value: one.value,
  }));
  return { start, end, line, kind: 'object', entries };
}

export function memberText(holder: Holder, name: string, code: Code): string {
  const { source, comments = [] } = code(holder);
  const pair = `${keyText(name, holder.file)}${isJsonFile(holder.file) ? ':' : ' ='} ${source}`;
  return [...comments, pair].join('\n').replace(/\r?\n/g, lineBreakOf(holder.file.text));
}

/** Gives each member a line of its own, if the new one would not fit beside them. The formatter indents them. */
export function makeRoom(holder: Holder, added: string): TextEdit[] {
  const { node, file } = holder;
  const { text } = file;
  if ('attributes' in node || isJsonFile(file)) return [];
  const width = endOfLine(text, node.end) - startOfLine(text, node.end) + added.length;
  if (width <= LONGEST_LINE && !added.includes('\n')) return [];
  const starts = membersOf(holder).map(({ start }) => start - Number(text[start - 1] === '('));
  return [...starts, node.end - 1]
    .filter((start) => !startsLine(text, start))
    .map((end) => {
      const gap = /,?[ \t]*$/.exec(text.slice(node.start, end))?.[0] ?? '';
      return { start: end - gap.length, end, text: lineBreakOf(text) };
    });
}

export function addition(holder: Holder, added: string): TextEdit[] {
  const { node, file } = holder;
  const isJson = isJsonFile(file);
  const object = asObject(holder);
  const edits =
    'attributes' in node && !isJson
      ? [addToBody(file.text, node, STAND_IN)]
      : addMember(file.text, object, { position: object.entries.length, isJson }, () => STAND_IN);
  // Nothing may follow the end of a heredoc in its line.
  const after = added.includes('<<') ? new RegExp(`${STAND_IN},?`) : STAND_IN;
  return edits.map((edit) => ({ ...edit, text: edit.text.replace(after, () => added) }));
}

export function removal(member: Member): TextEdit[] {
  const { holder } = member;
  const { text } = holder.file;
  if ('attributes' in holder.node && !isJsonFile(holder.file)) return [removeFromBody(text, member)];
  const position = membersOf(holder).findIndex(({ start }) => start === member.start);
  return removeMember(text, asObject(holder), position, isJsonFile(holder.file));
}

/** Puts a key in front of each item, so that comments stay where they are. */
export function asMap(file: ModuleFile, list: Span, keys: readonly { start: number; name: string }[]): TextEdit[] {
  return [
    { start: list.start, end: list.start + 1, text: '{' },
    ...keys.map(({ start, name }) => insertAt(start, `${keyText(name, file)}${isJsonFile(file) ? ':' : ' ='} `)),
    { start: list.end - 1, end: list.end, text: '}' },
  ];
}
