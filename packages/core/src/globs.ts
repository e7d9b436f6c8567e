import picomatch from 'picomatch';

export type PathMatcher = (path: string) => boolean;

/** A path as people type it (`./a/b/`, `/a/b`), in the form that we print (`a/b`). The root is `.`. */
export function normalizePath(typed: string): string {
  return typed.replace(/^(\.?\/)+/, '').replace(/\/+$/, '') || '.';
}

/** Matches paths from the repository's root. A pattern that starts with `!` takes matches away. */
export function globMatcher(patterns: readonly string[]): PathMatcher {
  const matcher = (globs: string[]): PathMatcher => picomatch(globs.map(normalizePath), { dot: true });
  const wanted = matcher(patterns.filter((pattern) => !pattern.startsWith('!')));
  const unwanted = matcher(patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)));
  return (path) => wanted(path) && !unwanted(path);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
