import { existsSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '#core/files';
import type { Environment } from '#core/process';

// The runner empties its temp directory for each job, so the note reaches this job's later steps and no others.
function noteFor(env: Environment, head: string): string | undefined {
  return env.RUNNER_TEMP && path.join(env.RUNNER_TEMP, 'steadystate', `superseded-${head}`);
}

/** Tells later steps, even those that never call GitHub, that the pull request has moved past `head`. */
export function markSuperseded(env: Environment, head: string): void {
  const note = noteFor(env, head);
  if (note) writeAtomically(note, '');
}

export function wasSuperseded(env: Environment, head: string): boolean {
  const note = noteFor(env, head);
  return note ? existsSync(note) : false;
}
