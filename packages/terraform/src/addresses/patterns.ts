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

/** The remedy for a pattern that fits no change's address, nor any attribute or nested key after one. In doubt there is none. */
export function whyNoChangeMatches(whole: string): string | undefined {
  // The key of a tag can be any text, as `aws:cloudformation:stack-id` and `Cost Center` are.
  const pattern = whole.replace(/(?<=\.tags(_all)?\.)[^,"']+$/, 'key');
  if (looksLikeList(pattern)) return 'Give each pattern as a string of its own, with spaces and quotes only in keys.';
  if (lacksQuotes(pattern)) return 'Write a key as Terraform prints it: [0] or ["name"].';
  // What lies between two stars may be part of a key, and so be anything.
  const plain = pattern.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, '[]').replace(/\*.*\*/s, '*');
  if (plain.includes('"')) return undefined;
  if (/[^\p{L}\p{M}\p{N}_.*[\]-]|^\.|\.\.|\.$/u.test(plain))
    return 'Only * is special: a pattern is no regular expression.';

  const steps = plain.split('.');
  while (steps[0] === 'module' && !steps[1]?.includes('*')) steps.splice(0, 2);
  const [first] = steps;
  if (first === undefined) return 'To cover all that is in a module, end the pattern with ".*".';
  if (first === 'module' || first.includes('*')) return undefined;
  if (['resource', 'var', 'local', 'outputs'].includes(first)) return 'A plan changes "TYPE.NAME" and "output.NAME".';
  if (first === 'output' && !plain.startsWith('output')) return "A plan shows only the root module's outputs.";
  if (first === 'output') return steps.length === 2 || plain.includes('*') ? undefined : 'An output is "output.NAME".';
  const length = first === 'data' || first === 'action' ? 3 : 2;
  const isShort = steps.length < length && !plain.includes('*');
  return isShort ? 'An address is "TYPE.NAME". For any name, add ".*".' : undefined;
}
