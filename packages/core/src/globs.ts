import picomatch from 'picomatch';
import { normalizePath } from './paths.ts';

export type PathMatcher = (path: string) => boolean;

/** Matches paths from the repository's root. A pattern that starts with `!` takes matches away. */
export function globMatcher(patterns: readonly string[]): PathMatcher {
  const matcher = (typed: string[]): PathMatcher => {
    const globs = typed.map(normalizePath);
    // To picomatch, `**` is everything but the root itself.
    return picomatch(globs.includes('**') ? [...globs, '.'] : globs, { dot: true });
  };
  const wanted = matcher(patterns.filter((pattern) => !pattern.startsWith('!')));
  const unwanted = matcher(patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)));
  return (path) => wanted(path) && !unwanted(path);
}

/** For a thing with several names, such as a directory and those above it. A `!` that matches any of them takes it away. */
export function anyNameMatcher(patterns: readonly string[]): (names: readonly string[]) => boolean {
  const wanted = globMatcher(patterns.filter((pattern) => !pattern.startsWith('!')));
  const unwanted = globMatcher(patterns.flatMap((pattern) => /^!(.+)/.exec(pattern)?.[1] ?? []));
  return (names) => names.some(wanted) && !names.some(unwanted);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
