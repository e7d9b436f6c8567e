import { UserError, type Location } from '#core/errors';
import type { Ownership } from './ownership.ts';
import type { Minor } from './versions.ts';

/** A place where Renovate is told a cluster version: an `allowedVersions` rule, or an add-on filter. */
export interface Setting extends Location, Ownership {
  kind: 'rule' | 'filter';
  line: number;
  /** The text that holds the version, for showing. */
  written: string;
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

/** A preset's `{{arg0}}` is no such template: its value is written in an `extends`, and would be left behind. */
export function isTemplate(text: string, place: Location): boolean {
  if (!/\{\{\s*arg(\d+|s)\s*\}\}/.test(text)) return text.includes('{{');
  throw new UserError("This version is a preset's argument, which is not kept in step. Write it here instead.", place);
}
