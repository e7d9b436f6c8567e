import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '#core/errors';
import { isOutside, relativePath } from '#core/paths';
import type { PlanError } from '../plan/report.ts';
import { FIXED_SUMMARIES, RECOGNISED, SYMPTOMS, type KnownError } from './known-errors.ts';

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

interface Diagnosis {
  summary: string;
  /** The one error that it speaks of. */
  error: string;
}

/**
 * Providers and backends put values even into an error's first line, and nothing marks them. So no text is passed on:
 * the summary is picked from sentences that we know. The program ran in `directory`, which is named from `root`.
 */
export function diagnose(stderr: string, root: string, directory: string): Omit<PlanError, 'phase'> {
  // Warnings come before errors.
  const all = stderr.slice(Math.max(0, stderr.search(/\bError: /)));
  const errors = all.split(/^(?=.*\bError: )/m);
  const { summary, error } = firstMatch(RECOGNISED, errors) ??
    firstFixed(errors) ??
    firstMatch(SYMPTOMS, errors) ?? { summary: WITHHELD, error: all };
  return { summary, ...locationOf(error, root, directory) };
}

function firstMatch(known: readonly KnownError[], errors: readonly string[]): Diagnosis | undefined {
  for (const [pattern, sentence] of known) {
    for (const error of errors) {
      const match = pattern.exec(error.replace(/[\s│]+/g, ' '));
      if (match) return { summary: sentence.replace('{provider}', match.groups?.provider ?? ''), error };
    }
  }
  return undefined;
}

function firstFixed(errors: readonly string[]): Diagnosis | undefined {
  return errors
    .map((error) => ({ summary: /\bError: (.*)/.exec(error)?.[1]?.trim() ?? '', error }))
    .find(({ summary }) => FIXED_SUMMARIES.has(summary));
}

/** Where an error points, if that is a file of the repository. Terragrunt starts each line with a level. */
function locationOf(error: string, root: string, directory: string): Pick<PlanError, 'file' | 'line'> {
  const [, name, line] = /(?:^|ERRO\S*)[ │]+on (.+?) line (\d+)[,:]/m.exec(error) ?? [];
  if (name === undefined) return {};
  const file = relativePath(root, path.resolve(root, directory, name));
  return !isOutside(file) && existsSync(path.join(root, file)) ? { file, line: Number(line) } : {};
}
