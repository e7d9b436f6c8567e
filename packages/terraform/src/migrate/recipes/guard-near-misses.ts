import { addressMatcher, resourceMatcher } from '../../addresses/patterns.ts';
import { withoutInstanceKeys } from '../../addresses/resources.ts';
import type { PlannedChange } from '../../plan/report.ts';
import { changedAttributes } from './guard-attributes.ts';
import { attributePattern } from './guard-patterns.ts';

/** A change that a pattern does not cover, though its words lead there, as those of `aws_eks_cluster.version` do. */
export interface NearMiss {
  pattern: string;
  /** A pattern that covers it. */
  meant: string;
  /** The pattern could well mean something else. */
  isDoubtful: boolean;
  /** The report is too old to tell whether the attribute is in `meant`. */
  isUnseen?: boolean;
}

/** `declared` has the addresses of the resources that are known to exist, changed or not. */
export function nearMisses(
  pattern: string,
  changes: readonly PlannedChange[],
  declared: readonly string[],
): NearMiss[] {
  if (!pattern.includes('.') || pattern.endsWith('*')) return [];
  const parsed = attributePattern(pattern);
  const covers = resourceMatcher(parsed?.owners ?? [pattern]);
  const bare = withoutInstanceKeys(pattern).replaceAll('[*]', '');
  const isNamed = addressMatcher([`*${bare.split('.').slice(-2).join('.')}`]);
  const known = [...declared, ...changes.map(({ address }) => address)];
  // A pattern that is the address of something is meant as that.
  if (!parsed && known.some((address) => covers(address) || isNamed(withoutInstanceKeys(address)))) return [];

  const words = bare.split('.').filter((word) => !/^(\d*|\*)$/.test(word));
  // Such as `policy` or `version`, which also names resources in remote modules, and attributes at several depths.
  const isCommon = !words.at(-1)?.includes('_');
  const mayNameResource = !parsed && isCommon && !/^\w+\.\w+$/.test(bare);

  return changes.flatMap((change) => {
    if (change.attributes.length === 0) return [];
    const isCovered = !!parsed && covers(change.address);
    if (isCovered && changedAttributes([change], { covers, attribute: parsed.attribute }).length > 0) return [];
    const steps = withoutInstanceKeys(change.address).split('.');
    const used = wordsInOrder(words, steps);
    const [head, rest] = [words.slice(0, used), words.slice(used)];
    const isOtherInstance = !isCovered && head.at(-1) === steps.at(-1);
    if (used === 0 && !pattern.startsWith('*')) return [];
    if (isOtherInstance && /\[(?!\*)/.test(parsed?.resource ?? '')) return [];

    const isOlder = change.action === 'update' && !change.changedPaths;
    const mayBeInside = isOlder && !isCommon && rest.length === 1 && !change.attributes.includes(rest[0] ?? '');
    return (change.changedPaths ?? change.attributes).flatMap((path): NearMiss | never[] => {
      if (mayBeInside && !/^tags(_all)?$/.test(path))
        return { pattern, meant: `${change.address}.${path}`, isDoubtful: true, isUnseen: true };
      const names = path.split('.');
      const start = names.indexOf(rest[0] ?? '');
      if (start < 0 || !rest.every((word, index) => (names[start + index] ?? word) === word)) return [];
      const isUnsure = (start > 0 && isCommon) || start + rest.length > names.length;
      const meant = `${change.address}.${names.slice(0, start + rest.length).join('.')}`;
      return { pattern, meant, isDoubtful: mayNameResource || isOtherInstance || isUnsure };
    });
  });
}

/** How many of the first words are among the steps of an address, in order. The last is left for the attribute. */
function wordsInOrder(words: readonly string[], steps: readonly string[]): number {
  const fits = (step: string, count: number): boolean => addressMatcher(words.slice(count, count + 1))(step);
  return steps.reduce((count, step) => (count < words.length - 1 && fits(step, count) ? count + 1 : count), 0);
}
