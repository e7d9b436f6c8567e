import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '#core/errors';
import { isOutside, relativePath } from '#core/paths';
import type { PlanError } from '../plan/report.ts';
import { deniedAction, missingOutput } from './error-names.ts';
import { summaryOf, WITHHELD, type SummaryParts } from './error-summary.ts';
import { errorsIn, type ErrorText } from './error-text.ts';
import { FIXED_SUMMARIES } from './fixed-summaries.ts';
import { DENIED, RECOGNISED, SYMPTOMS, type KnownError } from './known-errors.ts';
import { DETAILS, OWN_SYMPTOMS, REMEDIES } from './own-errors.ts';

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

interface Diagnosis extends SummaryParts {
  /** The one error that it speaks of. */
  error?: ErrorText;
}

/**
 * Providers and backends put values even into an error's first line, and nothing marks them. So no text is passed on:
 * the summary is picked from sentences that we know, and takes a name only from the first error.
 * The program ran in `directory`, which is named from `root`.
 */
export function diagnose(stderr: string, root: string, directory: string): Omit<PlanError, 'phase'> {
  const errors = errorsIn(stderr);
  const { error, ...parts }: Diagnosis = firstMatch(RECOGNISED, errors) ??
    firstFixed(errors) ??
    firstMatch([...SYMPTOMS, ...OWN_SYMPTOMS], errors) ?? {
      words: WITHHELD,
      remedy: 'Read it with "show-errors".',
      error: errors.find(({ file }) => file),
    };
  const name = error?.isFirst ? (parts.words === DENIED ? deniedAction(error) : parts.name) : undefined;
  return { summary: summaryOf({ ...parts, name }), ...locationOf(error, root, directory) };
}

function firstMatch(known: readonly KnownError[], errors: readonly ErrorText[]): Diagnosis | undefined {
  for (const [pattern, words, remedy] of known) {
    for (const error of errors) {
      const match = pattern.exec(error.words);
      const { name, provider = '' } = match?.groups ?? {};
      if (match && (error.isFirst || !provider))
        return { words: words.replace('{provider}', provider), name, remedy, error };
    }
  }
  return undefined;
}

function firstFixed(errors: readonly ErrorText[]): Diagnosis | undefined {
  const error = errors.find(({ summary }) => FIXED_SUMMARIES.has(summary));
  if (!error) return undefined;
  const remedy = REMEDIES[error.summary] ?? 'Correct the code.';
  return firstMatch(DETAILS, [error]) ?? { words: error.summary, remedy, ...missingOutput(error), error };
}

/** Where an error points, if that is a file of the repository. */
function locationOf(error: ErrorText | undefined, root: string, directory: string): Pick<PlanError, 'file' | 'line'> {
  if (error?.file === undefined) return {};
  const file = relativePath(root, path.resolve(root, directory, error.file));
  return !isOutside(file) && existsSync(path.join(root, file)) ? { file, line: error.line } : {};
}
