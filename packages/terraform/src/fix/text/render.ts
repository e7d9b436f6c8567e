import { isObject } from '#core/collections';
import { unpacked } from '../../plan/differences.ts';
import { isPolicy } from '../leaves.ts';
import { BY_HAND, Refusal } from '../refusal.ts';

/** `constants` is HCL without functions, as in a var file. `json-template` is JSON in a heredoc. */
export type Syntax = 'hcl' | 'constants' | 'json' | 'json-template';

export const isJson = (syntax: Syntax): boolean => syntax.startsWith('json');

const LONGEST_INLINE_LIST = 80;

/** A value as code. Lines after the first are indented from the margin. `inline` keeps it on one. */
export function render(value: unknown, syntax: Syntax, inline = false): string {
  if (typeof value === 'string') return renderString(value, syntax, inline);
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new Refusal(`the number is too large to copy exactly. ${BY_HAND}`);
  if (Array.isArray(value)) {
    const items = value.map((item) => render(item, syntax, inline));
    const line = `[${items.join(', ')}]`;
    if (inline || (line.length <= LONGEST_INLINE_LIST && !line.includes('\n'))) return line;
    return `[\n${indented(items.join(',\n') + (isJson(syntax) ? '' : ','))}\n]`;
  }
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, item]) => renderEntry(key, item, syntax, inline));
  if (entries.length === 0) return '{}';
  return inline ? `{ ${entries.join(', ')} }` : `{\n${indented(entries.join(isJson(syntax) ? ',\n' : '\n'))}\n}`;
}

export function renderEntry(key: string, value: unknown, syntax: Syntax, inline = false): string {
  const text = render(value, syntax, inline);
  if (isJson(syntax)) return `${quoted(key, syntax)}: ${text}`;
  const isBare = /^[A-Za-z_][\w-]*$/.test(key) && !['for', 'null', 'true', 'false'].includes(key);
  return `${isBare ? key : quoted(key, syntax)} = ${text}`;
}

function renderString(text: string, syntax: Syntax, inline: boolean): string {
  const isEncoded = syntax === 'hcl' && isPolicy(text);
  return isEncoded ? `jsonencode(${render(unpacked(text), syntax, inline)})` : quoted(text, syntax);
}

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function quoted(text: string, syntax: Syntax): string {
  if (syntax === 'json') return JSON.stringify(text);
  return (
    JSON.stringify(text)
      // HCL lacks two of JSON's escapes.
      .replace(/\\./g, (escape) => ({ '\\b': escaped('\b'), '\\f': escaped('\f') })[escape] ?? escape)
      // `$${` is itself an escape, so a sign in front of one is spelled out.
      .replace(/[$%](?=[$%]+\{)/g, escaped)
      .replace(/([$%])\{/g, '$1$1{')
  );
}

export function indented(text: string, indent = '  '): string {
  return text.replace(/(^|\n)(?=[^\n])/g, `$1${indent}`);
}
