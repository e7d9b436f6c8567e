const COMMANDS = ['recheck', 'fix'] as const;
export type Command = (typeof COMMANDS)[number];

/**
 * What a comment's first line asks for: `unknown` if it only addresses us, and undefined if it does not. Only these
 * constants leave here, never the comment's own text.
 */
export function commandIn(comment: string): Command | 'unknown' | undefined {
  const line = comment.split(/[\r\n]/).find((each) => each.trim() !== '') ?? '';
  // Markdown shows such a line as code, so it is quoted and not meant.
  if (/^( {4}| {0,3}\t)/.test(line)) return undefined;
  const [name, ...words] = line.trim().replace(/\.$/, '').trimEnd().toLowerCase().split(/\s+/);
  if (name !== '/steadystate') return undefined;
  return COMMANDS.find((command) => command === words.join(' ')) ?? 'unknown';
}
