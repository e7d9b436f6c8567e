import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '#core/errors';
import { FIXED_SUMMARIES, RECOGNISED, SYMPTOMS } from './known-errors.ts';
import type { PlanError } from './report.ts';

/** A state could not be initialised or planned. The message and `published` hold no value. */
export class StateError extends UserError {
  readonly published: PlanError;
  /** The program's own words, which can hold values. */
  readonly privateText: string | undefined;

  constructor(published: PlanError, privateText?: string) {
    const { summary, file, line } = published;
    super(summary, file === undefined ? undefined : { file, line });
    this.published = published;
    this.privateText = privateText;
  }
}

const WITHHELD =
  'A provider, the backend or the program reported an error. Its text is withheld, as it can hold values.';

/**
 * Providers and backends put values even into an error's first line, and nothing marks them.
 * So no text is passed on: the summary is picked from sentences that we know.
 */
export function publicSummary(stderr: string): string {
  // Warnings come before errors.
  const errors = stderr.slice(Math.max(0, stderr.search(/\bError: /)));
  const unwrapped = errors.replace(/[\s│]+/g, ' ');
  const matching = (table: typeof RECOGNISED): string | undefined =>
    table.find(([pattern]) => pattern.test(unwrapped))?.[1];
  const summaries = [...errors.matchAll(/\bError: (.*)/g)].map(([, summary = '']) => summary.trim());
  const fixed = summaries.find((summary) => FIXED_SUMMARIES.has(summary));
  return matching(RECOGNISED) ?? fixed ?? matching(SYMPTOMS) ?? WITHHELD;
}

/** Where the first error points, if that is a file of the repository. `directory` is the state's, from `root`. */
export function errorLocation(stderr: string, root: string, directory: string): Pick<PlanError, 'file' | 'line'> {
  const errors = stderr.slice(Math.max(0, stderr.search(/\bError: /)));
  const [, name, line] = /^[ │]+on (.+?) line (\d+)[,:]/m.exec(errors) ?? [];
  if (name === undefined) return {};
  const file = path.relative(root, path.resolve(root, directory, name)).replaceAll(path.sep, '/');
  return !file.startsWith('../') && existsSync(path.join(root, file)) ? { file, line: Number(line) } : {};
}
