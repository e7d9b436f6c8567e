import { uniqueBy } from '#core/collections';
import { UserError } from '#core/errors';
import { withoutBom } from '#core/files';
import type { Violation } from '#core/job';
import { CODEOWNERS_SIZE } from '#core/limits';
import { readOne, type Tree } from '#core/tree';
import { addPattern, lastMatch, patternNode } from './codeowners-patterns.ts';

/** GitHub reads the first of these that exists, and no other. */
const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

const OWNER = /^(@[a-z\d][\w-]*(\/[\w.-]+)?|[^@\s]+@[a-z\d-]+(\.[a-z\d-]+)+)$/i;

export interface OwnerRule {
  line: number;
  pattern: string;
  /** `@user`, `@org/team` or an email address. None clears the ownership that earlier lines gave. */
  owners: string[];
}

export interface Codeowners {
  /** Absent when the repository has no CODEOWNERS. */
  file?: string;
  /** Lines that GitHub skips as invalid, as we do. */
  skipped: Violation[];
  /** The line that decides who owns a file: the last that matches. */
  ruleFor(file: string): OwnerRule | undefined;
  ownersOf(file: string): string[];
}

export async function readCodeowners(tree: Tree): Promise<Codeowners> {
  for (const file of LOCATIONS) {
    const text = await readOne(tree, file, CODEOWNERS_SIZE);
    if (text !== undefined) return parseCodeowners(text, file);
  }
  return { ...parseCodeowners(''), file: undefined };
}

export function parseCodeowners(text: string, file = 'CODEOWNERS'): Codeowners {
  if (text.includes('\0')) throw new UserError('This is not text in UTF-8. Save it as UTF-8.', { file });
  const rules: OwnerRule[] = [];
  const skipped: Violation[] = [];
  const patterns = patternNode();
  for (const [index, line] of withoutBom(text)
    .split(/\r\n?|\n/)
    .entries()) {
    const [pattern, ...words] = wordsOf(line);
    const owners = uniqueBy(words, (owner) => owner.toLowerCase());
    if (pattern === undefined) continue;
    const problem = problemWith(pattern, owners);
    if (problem) skipped.push({ file, line: index + 1, message: `GitHub skips this line: ${problem}` });
    else addPattern(patterns, pattern, rules.push({ line: index + 1, pattern, owners }) - 1);
  }
  const ruleFor = (path: string): OwnerRule | undefined => rules[lastMatch(patterns, path)];
  return { file, skipped, ruleFor, ownersOf: (path) => ruleFor(path)?.owners ?? [] };
}

/** A backslash keeps a space inside a pattern, but cannot keep a `#` from starting a comment. */
function wordsOf(line: string): string[] {
  return line.replace(/#.*/s, '').match(/(?:\\.|\S)+/g) ?? [];
}

function problemWith(pattern: string, owners: string[]): string | undefined {
  const unescaped = pattern.replace(/\\./g, '_');
  if (pattern.startsWith('!')) return 'a pattern cannot be negated with "!".';
  if (unescaped.endsWith('\\')) return 'a "#" cannot be escaped, and a pattern cannot end in "\\".';
  if (/[[\]]/.test(unescaped)) return 'a pattern cannot hold a range. For a bracket itself, write "\\[" or "\\]".';
  if (unescaped.includes('***')) return 'a pattern cannot hold "***".';
  const stranger = owners.find((owner) => !OWNER.test(owner));
  return stranger && `"${stranger}" is not @user, @org/team or an email address.`;
}
