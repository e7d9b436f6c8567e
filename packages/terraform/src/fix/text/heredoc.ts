import type { TextEdit } from '#core/edits';
import type { Span } from '../../hcl/syntax.ts';

/** Puts a text in place of a heredoc's lines. Undefined if there is no heredoc, or it cannot hold this text exactly. */
export function rewrittenHeredoc(text: string, { start, end }: Span, value: string): TextEdit | undefined {
  const [, opening, dash, marker, old] = /^(<<(-?)(\S+)\r?\n)(.*\n)[^\n]*$/s.exec(text.slice(start, end)) ?? [];
  if (opening === undefined || old === undefined) return undefined;
  // The file's line ends are part of the value, and `<<-` takes off what all lines start with.
  const lineEnd = opening.endsWith('\r\n') ? '\r\n' : '\n';
  const lines = value.split(lineEnd);
  const isLost = (line: string): boolean => line.trim() === marker || /[\r\n]|[$%]{2}\{/.test(line);
  if (lines.at(-1) !== '' || lines.some(isLost) || (dash && !/^\S/m.test(value))) return undefined;

  const [margin = ''] = dash ? (old.match(/^[ \t]*(?=\S)/gm) ?? []).sort((a, b) => a.length - b.length) : [];
  const written = lines.map((line) => (line.trim() ? margin + line : line).replace(/([$%])\{/g, '$1$1{'));
  return { start: start + opening.length, end: start + opening.length + old.length, text: written.join(lineEnd) };
}
