import type { ValueNode } from '@humanwhocodes/momoa';
import { escapeRegExp, globMatcher, splitNegated } from '#core/globs';
import { textsOf } from './nodes.ts';

// Renovate still migrates the older of these.
export const NAME_MATCHERS = [
  ...['matchPackageNames', 'matchDepNames', 'matchPackagePatterns', 'matchDepPatterns'],
  ...['matchPackagePrefixes', 'matchDepPrefixes', 'packageNames', 'packagePatterns'],
];

/** A matcher's entries as globs and `/regexes/`, with those after a `!` apart. */
export function namePatterns(rule: ValueNode, key: string): { wanted: string[]; unwanted: string[] } {
  const patterns = textsOf(rule, key).map((text) => {
    if (key.endsWith('Prefixes')) return `/^${escapeRegExp(text)}/`;
    return key.endsWith('Patterns') && text !== '*' ? `/${text}/` : text;
  });
  return splitNegated(patterns);
}

export function matchesPattern(pattern: string): (name: string) => boolean {
  const [, source, flags] = /^\/(.*)\/(i?)$/.exec(pattern) ?? [];
  if (source === undefined) {
    const matches = globMatcher([pattern === '*' ? '**' : pattern.toLowerCase()]);
    return (name) => matches(name.toLowerCase());
  }
  try {
    const regex = new RegExp(source, flags);
    return (name) => regex.test(name);
  } catch {
    // Renovate reports a broken pattern itself.
    return () => false;
  }
}
