/** What a call asks for, as written. */
export interface ModuleRelease {
  source: string;
  version?: string;
  /** The version is an expression, so it can change while the call stays as it is. */
  computed?: boolean;
}

/** Whether two sources name one module, whatever the protocol, the letter case or the `ref`. */
export function sameModule(one: string, other: string): boolean {
  return identityOf(one) === identityOf(other);
}

function identityOf(source: string): string {
  return source
    .toLowerCase()
    .replace(/\?.*/, '')
    .replace(/^(\w+::)?(\w+:\/\/+)?([\w.-]+@)?/, '')
    .replace(/^registry\.(terraform\.io|opentofu\.org)\//, '')
    .replace(':', '/')
    .replace(/\.git(?=$|\/)/, '')
    .replace(/\/+\.?$/, '');
}

/** The majors that a call admits. `highest` is infinite for a constraint with no upper end. */
interface Majors {
  lowest: number;
  highest: number;
}

/** Undefined for a branch, a commit, an expression or no version at all. */
function majorsOf({ source, version }: ModuleRelease): Majors | undefined {
  const tag = /[?&](?:ref|version)=v?(\d{1,6})(?:\.[^&]*)?(?:&|$)/.exec(source)?.[1];
  const terms = (version ?? tag ?? '').split(',').flatMap((term) => majorsOfTerm(term) ?? []);
  if (terms.length === 0) return undefined;
  return {
    lowest: Math.max(...terms.map(({ lowest }) => lowest)),
    highest: Math.min(...terms.map(({ highest }) => highest)),
  };
}

function majorsOfTerm(term: string): Majors | undefined {
  const [, operator = '=', digits, rest = ''] = /^\s*([<>!]?=|[<>]|~>)?\s*v?(\d{1,6})(?!\d)(\S*)\s*$/.exec(term) ?? [];
  if (digits === undefined) return undefined;
  if (operator === '!=') return { lowest: 0, highest: Infinity };
  const major = Number(digits);
  if (operator.startsWith('<')) {
    // Only an exact pin selects a prerelease.
    const isBelowMajor = /^(\.0)*-/.test(rest) || (operator === '<' && /^(\.0)*($|\+)/.test(rest));
    return { lowest: 0, highest: isBelowMajor ? major - 1 : major };
  }
  // A module's `~> 17` is `>= 17`, though a provider's stays within 17.
  const isOpen = operator.startsWith('>') || (operator === '~>' && !rest.startsWith('.'));
  return { lowest: major, highest: isOpen ? Infinity : major };
}

/**
 * The major version that a call installs. Undefined for a branch or a commit.
 * A constraint with no upper end installs the newest, which only a caller who names a `published` major can tell.
 */
export function majorOf(release: ModuleRelease, published?: number): number | undefined {
  const majors = majorsOf(release);
  if (majors?.highest !== Infinity) return majors?.highest;
  return published === undefined ? undefined : Math.max(majors.lowest, published);
}

/** Whether going from one release to another may cross into `major`. A changed version that we cannot read may. */
export function mayCross(before: ModuleRelease, after: ModuleRelease, major: number): boolean {
  if (before.source === after.source && before.version === after.version && !after.computed) return false;
  // With no upper end, the state may have been applied when the lowest was the newest.
  return (majorOf(before, 0) ?? -Infinity) < major && (majorOf(after) ?? Infinity) >= major;
}

/** `published` is the newest major that the module is known to have. */
export function surelyCrosses(before: ModuleRelease, after: ModuleRelease, major: number, published: number): boolean {
  return (majorOf(before) ?? Infinity) < major && (majorOf(after, published) ?? -Infinity) >= major;
}
