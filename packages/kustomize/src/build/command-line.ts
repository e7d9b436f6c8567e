import { parseArgsStringToArgv } from 'string-argv';

export interface CommandLine {
  program: string;
  args: string[];
}

/** Splits at spaces, and honours quotes. What only a shell could honour is refused, not passed on as an argument. */
export function parseCommandLine(typed: string): CommandLine {
  const unquoted = typed.replace(/"[^"]*"|'[^']*'/g, '_');
  if (/["']/.test(unquoted)) throw new Error('has a quote that is never closed.');
  const [syntax] = /[|&;<>`$]|^\w+=|\\$/m.exec(unquoted) ?? [];
  if (syntax) throw new Error(`runs without a shell, so "${syntax}" has no meaning. Quote it, or name a script.`);
  const [program, ...args] = parseArgsStringToArgv(typed);
  if (!program) throw new Error('names no program.');
  return { program, args };
}
