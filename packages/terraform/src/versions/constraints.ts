import { unique } from '#core/collections';

interface Version {
  numbers: [major: number, minor: number, patch: number];
  prerelease: string;
  metadata: string;
}

// In the order that Terraform lists the terms of one version. `~> 1.2.3` frees the patch, and `~> 1.2` the minor.
const OPERATORS = ['>', '>=', '=', '~>patch', '~>minor', '<=', '<', '!='] as const;

interface Term {
  operator: (typeof OPERATORS)[number];
  boundary: Version;
}

const VERSION = /^(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\w.-]+))?(?:\+([\w.-]+))?$/;

export function isVersion(text: string): boolean {
  return VERSION.test(text);
}

export function isConstraint(text: string): boolean {
  return parseTerms(text) !== undefined;
}

/** Whether Terraform would accept this version of a provider. What it could not read is never accepted. */
export function satisfies(version: string, constraint: string): boolean {
  const [candidate, terms] = [parseVersion(version), parseTerms(constraint)];
  if (!candidate || !terms) return false;
  // Only an exact pin selects a prerelease.
  if (candidate.prerelease && !terms.some(({ operator }) => operator === '=')) return false;
  return terms.every((term) => allows(term, candidate));
}

export function newestFitting(versions: readonly string[], constraint: string): string | undefined {
  const fitting = versions.flatMap((text) => {
    const version = parseVersion(text);
    return version && satisfies(text, constraint) ? { text, version } : [];
  });
  return fitting.sort((a, b) => compare(b.version, a.version))[0]?.text;
}

/** The one spelling that Terraform accepts in a lock file for all of these together. Empty if they allow anything. */
export function joinConstraints(constraints: readonly string[]): string {
  const terms = constraints.flatMap((constraint) => parseTerms(constraint) ?? []);
  const rank = (term: Term): number => OPERATORS.indexOf(term.operator);
  return unique(terms.sort((a, b) => compare(a.boundary, b.boundary) || rank(a) - rank(b)).map(formatTerm)).join(', ');
}

function parseVersion(text: string): Version | undefined {
  const [, major, minor = 0, patch = 0, prerelease = '', metadata = ''] = VERSION.exec(text) ?? [];
  if (major === undefined) return undefined;
  return { numbers: [Number(major), Number(minor), Number(patch)], prerelease, metadata };
}

function parseTerms(constraint: string): Term[] | undefined {
  if (constraint.trim() === '') return [];
  const terms = constraint.split(',').map(parseTerm);
  return terms.every((term) => term !== undefined) ? terms : undefined;
}

function parseTerm(text: string): Term | undefined {
  const [, sign = '=', version = ''] = /^([<>!]?=|[<>]|~>)?\s*(.*)$/.exec(text.trim()) ?? [];
  const name = sign === '~>' ? `~>${/^\d+\.\d+\.\d/.test(version) ? 'patch' : 'minor'}` : sign;
  const [operator, boundary] = [OPERATORS.find((known) => known === name), parseVersion(version)];
  return operator && boundary && { operator, boundary };
}

function formatTerm({ operator, boundary: { numbers, prerelease, metadata } }: Term): string {
  const digits = numbers.slice(0, operator === '~>minor' ? 2 : 3).join('.');
  const version = digits + (prerelease && `-${prerelease}`) + (metadata && `+${metadata}`);
  return operator === '=' ? version : `${operator.slice(0, 2)} ${version}`;
}

function allows({ operator, boundary }: Term, version: Version): boolean {
  const order = compare(version, boundary);
  const shares = (parts: number): boolean =>
    boundary.numbers.slice(0, parts).every((number, index) => number === version.numbers[index]);
  return {
    '>': order > 0,
    '>=': order >= 0,
    '=': order === 0,
    '~>patch': order >= 0 && shares(2),
    '~>minor': order >= 0 && shares(1),
    '<=': order <= 0,
    '<': order < 0,
    '!=': order !== 0,
  }[operator];
}

function compare(a: Version, b: Version): number {
  const difference = a.numbers.map((number, index) => number - (b.numbers[index] ?? 0)).find(Boolean);
  if (difference) return difference;
  if (!a.prerelease || !b.prerelease) return Number(!a.prerelease) - Number(!b.prerelease);
  return comparePrereleases(a.prerelease.split('.'), b.prerelease.split('.'));
}

/** Part by part: numbers by value and before words, as in semantic versioning. */
function comparePrereleases(a: string[], b: string[]): number {
  const key = (parts: string[]): string => parts.map((part) => part.replace(/^\d+$/, (n) => n.padStart(20))).join('\0');
  return key(a) < key(b) ? -1 : Number(key(a) > key(b));
}
