import { UserError } from './errors.ts';

export interface SizeLimit {
  bytes: number;
  /** Completes "larger than …". */
  label: string;
}

const MIB = 1024 * 1024;

export const PLAN_SIZE: SizeLimit = { bytes: 256 * MIB, label: 'the limit of 256 MiB for a plan' };
export const SOURCE_SIZE: SizeLimit = { bytes: 10 * MIB, label: 'the limit of 10 MiB for a source or config file' };
export const CODEOWNERS_SIZE: SizeLimit = { bytes: 3_000_000, label: "GitHub's limit of 3 MB for CODEOWNERS" };
export const MAX_NESTING = 200;
export const MAX_STATES = 50_000;

/** Input past a stated limit. Unlike a file that does not parse, it stops the job. */
export class LimitError extends UserError {}

export function checkSize(file: string, bytes: number, limit: SizeLimit): void {
  if (bytes > limit.bytes) throw new LimitError(`The file is larger than ${limit.label}.`, { file });
}

export function checkNesting(depth: number, file: string, line?: number): void {
  if (depth > MAX_NESTING) throw new LimitError(`Nested past the limit of ${MAX_NESTING} levels.`, { file, line });
}
