import { refOf } from '../modules/sources.ts';
import { majorsOf } from './constraints.ts';

/** What a call asks for, as written. */
export interface ModuleRelease {
  source: string;
  version?: string;
  /** The version is an expression, so it can change while the call stays as it is. */
  computed?: boolean;
}

/**
 * The major version that a call installs. Undefined for a branch or a commit.
 * A constraint with no upper end installs the newest, which only a caller who names a `published` major can tell.
 */
export function majorOf({ source, version }: ModuleRelease, published?: number): number | undefined {
  // A commit's id can be all digits too.
  const tag = /^v?(\d{1,6})(?:\.|$)/.exec(refOf(source)?.text ?? '')?.[1];
  const majors = majorsOf(version ?? tag ?? '');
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
