import { existsSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '#core/files';
import type { JobContext } from '#core/job';
import type { Environment } from '#core/process';
import { eventOf } from './context.ts';

// The runner empties its temp directory for each job, so the note reaches this job's later steps and no others.
function noteFor(env: Environment, head: string): string | undefined {
  return env.RUNNER_TEMP && path.join(env.RUNNER_TEMP, 'steadystate', `superseded-${head}`);
}

/** Tells later steps, even those that never call GitHub, that the pull request has moved past `head`. */
export function markSuperseded(env: Environment, head: string): void {
  const note = noteFor(env, head);
  if (note) writeAtomically(note, '');
}

/** The head, by default the event's, if an earlier step has noted that the pull request moved past it. */
export function supersededHead(context: JobContext, head = eventOf(context).pullRequest?.head): string | undefined {
  const note = head && noteFor(context.env, head);
  return note && existsSync(note) ? head : undefined;
}
