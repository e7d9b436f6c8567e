import { globMatcher, withContents, type PathMatcher } from '#core/globs';
import { memoized } from '#core/memoized';

const matcherOf = memoized((patterns: string) => globMatcher((JSON.parse(patterns) as string[]).flatMap(withContents)));

/** The files that the setting `watch` names. The same patterns give the same function. */
export function watchMatcher(patterns: readonly string[]): PathMatcher {
  return matcherOf(JSON.stringify(patterns));
}
