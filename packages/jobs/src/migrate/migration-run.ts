import path from 'node:path';
import type { LimitFunction } from 'p-limit';
import type { FileEdit } from '#core/edits';
import type { UserError } from '#core/errors';
import { writeAtomically } from '#core/files';
import type { JobContext } from '#core/job';
import type { Planner } from '#terraform/plan/planner';
import { StateError } from '#terraform/run/diagnostics';
import { errorLog } from '../planning/error-log.ts';
import type { Inputs } from './spec.ts';

/** What every step of the job works with. */
export interface MigrationRun {
  planner: Planner;
  /** Bounds how many roots are worked on at once. */
  limit: LimitFunction;
  /** The places of the calls that a state which is not migrated has too. */
  shared: readonly string[];
  inputs: Inputs;
  context: JobContext;
}

export function write(edits: readonly FileEdit[], { inputs, context }: MigrationRun): void {
  if (inputs['dry-run']) return;
  for (const edit of edits) writeAtomically(path.join(context.git.root, edit.path), edit.text);
}

/** The program's own words, if the user asked for them. */
export function showError(error: UserError, { inputs, context }: MigrationRun): void {
  if (error instanceof StateError && error.privateText)
    errorLog(inputs, context)?.show(error.message, error.privateText);
}
