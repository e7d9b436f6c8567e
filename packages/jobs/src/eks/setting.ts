import type { Location } from '#core/errors';
import type { Environment } from './environments.ts';
import type { Minor } from './versions.ts';

/** A place where Renovate is told a cluster version: an `allowedVersions` rule, or an add-on filter. */
export interface Setting extends Location {
  kind: 'rule' | 'filter';
  line: number;
  /** The text that holds the version, for showing. */
  written: string;
  /** Those that it is for. */
  environments: Environment[];
  /** Absent for a template, which Renovate fills in by itself. */
  version?: WrittenMinor;
}

/** The digits of the minor version, and where they are in the file. */
export interface WrittenMinor {
  minor: Minor;
  start: number;
  end: number;
  /** As in `<1.35`, which allows 1.34. */
  exclusive?: boolean;
}

export function isTemplate(text: string): boolean {
  return text.includes('{{');
}
