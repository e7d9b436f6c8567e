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

/** For JSON and JSON5, before parsing, so that the refusal costs no memory. */
export function checkJsonNesting(text: string, file: string): void {
  let depth = 0;
  /** What ends the string or comment that we are in. */
  let closer: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (closer !== undefined) {
      if (character === '\\' && (closer === '"' || closer === "'")) index++;
      else if (character === closer[0] && text.startsWith(closer, index)) {
        index += closer.length - 1;
        closer = undefined;
      }
    } else if (character === '"' || character === "'") closer = character;
    else if (character === '/') closer = text[++index] === '*' ? '*/' : '\n';
    else if (character === '{' || character === '[') checkNesting(++depth, file);
    else if (character === '}' || character === ']') depth--;
  }
}
