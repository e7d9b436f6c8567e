import { posix } from 'node:path';
import { globMatcher, type PathMatcher } from '#core/globs';
import { memoized } from '#core/memoized';

const matcherOf = memoized((patterns: string) => globMatcher((JSON.parse(patterns) as string[]).flatMap(withContents)));

/** The files that the setting `watch` names. The same patterns give the same function. */
export function watchMatcher(patterns: readonly string[]): PathMatcher {
  return matcherOf(JSON.stringify(patterns));
}

function withContents(pattern: string): string[] {
  const plain = pattern.replace(/[^!].*/, (glob) => posix.normalize(glob)).replace(/\/$/, '');
  return [plain, `${plain}/**`];
}
