import { escapeRegExp } from '#core/globs';
import { piecesInOrder } from '#core/wildcards';
import { enclosingAddresses, typeOf } from './resources.ts';

const NAMES_A_TYPE = /^([\w*-]+)(?:\.\*)?$/;

/**
 * A pattern that names a resource or a module covers all that is in it, as with `-target`.
 * `TYPE` and `TYPE.*` cover that type at any depth.
 */
export function resourceMatcher(patterns: readonly string[]): (address: string) => boolean {
  const matchesAddress = addressMatcher(patterns);
  const matchesType = addressMatcher(patterns.flatMap((pattern) => NAMES_A_TYPE.exec(pattern)?.[1] ?? []));
  return (address) => {
    const type = typeOf(address);
    return (type !== undefined && matchesType(type)) || enclosingAddresses(address).some(matchesAddress);
  };
}

/** An address has spaces and quotes only in its keys, and starts with none. A star can lead into a key or out of one. */
export function looksLikeList(pattern: string): boolean {
  return /^\[|^[^[*]*[\s"']|[\s"'][^\]*]*$/.test(pattern);
}

export function lacksQuotes(pattern: string): boolean {
  return !pattern.includes('"') && /\[(?!\d+\])[^\]*]*\]/.test(pattern);
}

/** Matches whole addresses. `*` matches anything, dots too. Every other character, brackets too, is itself. */
export function addressMatcher(patterns: readonly string[]): (address: string) => boolean {
  const expressions = patterns.map((pattern) => piecesInOrder(pattern.split('*').map(escapeRegExp)));
  return (address) => expressions.some((expression) => expression.test(address));
}
