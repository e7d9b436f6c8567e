export type Check =
  | 'renovate-config'
  | 'one-pr-for-all-states'
  | 'git-ignored-authors'
  | 'pr-limits'
  | 'state-owners'
  | 'codeowners-syntax'
  | 'version-file-guard'
  | 'addon-versions'
  | 'provider-versions'
  | 'auto-merge'
  | 'required-check';

export interface Finding {
  check: Check;
  message: string;
  fix: string;
  file?: string;
  line?: number;
}

/** A check that could not be made, or not in full. */
export interface Skipped {
  check: Check;
  reason: string;
}

export type Result = Finding | Skipped;

export function skipped(checks: readonly Check[], reason: string): Skipped[] {
  return checks.map((check) => ({ check, reason }));
}
