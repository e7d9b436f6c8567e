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

/** The major version that a call installs. Undefined for a branch, a commit or a constraint with no upper end. */
export function majorOf({ source, version }: ModuleRelease): number | undefined {
  const constraints = version ?? /[?&](?:ref|version)=(v?\d+(?:\.[^&]*)?)(?:&|$)/.exec(source)?.[1] ?? '';
  const ceilings = constraints.split(',').flatMap((constraint) => {
    const [, operator, major, rest = ''] = /^\s*(=|~>|<=|<)?\s*v?(\d{1,6})(?!\d)(\S*)\s*$/.exec(constraint) ?? [];
    if (major === undefined) return [];
    return operator === '<' && /^(\.0)*$/.test(rest) ? Number(major) - 1 : Number(major);
  });
  return ceilings.length > 0 ? Math.min(...ceilings) : undefined;
}

/** Whether going from one release to another may cross into `major`. A changed version that we cannot read may. */
export function mayCross(before: ModuleRelease, after: ModuleRelease, major: number): boolean {
  if (before.source === after.source && before.version === after.version && !after.computed) return false;
  return (majorOf(before) ?? -Infinity) < major && (majorOf(after) ?? Infinity) >= major;
}

export function surelyCrosses(before: ModuleRelease, after: ModuleRelease, major: number): boolean {
  return (majorOf(before) ?? Infinity) < major && (majorOf(after) ?? -Infinity) >= major;
}
