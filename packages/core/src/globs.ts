import { posix } from 'node:path';
import picomatch from 'picomatch';
import { normalizePath } from './paths.ts';

export type PathMatcher = (path: string) => boolean;

/** Matches paths from the repository's root. A pattern that starts with `!` takes matches away. */
export function globMatcher(patterns: readonly string[]): PathMatcher {
  const { wanted, unwanted } = splitNegated(patterns);
  const [isWanted, isUnwanted] = [matcherOf(wanted), matcherOf(unwanted)];
  return (path) => isWanted(path) && !isUnwanted(path);
}

/** For a thing with several names, such as a directory and those above it. A `!` that matches any of them takes it away. */
export function anyNameMatcher(patterns: readonly string[]): (names: readonly string[]) => boolean {
  const { wanted, unwanted } = splitNegated(patterns);
  const [isWanted, isUnwanted] = [matcherOf(wanted), matcherOf(unwanted.filter(Boolean))];
  return (names) => names.some(isWanted) && !names.some(isUnwanted);
}

function matcherOf(typed: readonly string[]): PathMatcher {
  const globs = typed.map(normalizePath);
  // To picomatch, `**` is everything but the root itself.
  const matches = picomatch(globs.includes('**') ? [...globs, '.'] : globs, { dot: true });
  return (path) => matches(path);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A pattern, and one for all that is below what it names. */
export function withContents(pattern: string): string[] {
  const plain = pattern.replace(/[^!].*/, (glob) => posix.normalize(glob)).replace(/\/$/, '');
  return [plain, `${plain}/**`];
}

/** The patterns that ask for something, and those after a `!`, which take it away. */
export function splitNegated(patterns: readonly string[]): { wanted: string[]; unwanted: string[] } {
  const unwanted = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return { wanted: patterns.filter((pattern) => !pattern.startsWith('!')), unwanted };
}
