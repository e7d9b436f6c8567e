import { statSync } from 'node:fs';
import path from 'node:path';
import { systemClock } from './clock.ts';
import { UserError } from './errors.ts';
import { Git } from './git.ts';
import { parseInputs, type Host, type InputValues } from './inputs.ts';
import type { CommonInputs, JobRunner, JobSpec, Outcome } from './job.ts';
import type { Log } from './log.ts';

export interface JobHost {
  host: Host;
  log: Log;
  /** What the user typed for an input. */
  typed: (name: string) => string | undefined;
}

/** Runs a job in this process, for the action and the command alike. */
export async function startJob<Spec extends JobSpec>(
  spec: Spec,
  run: JobRunner<Spec>,
  { host, log, typed }: JobHost,
): Promise<Outcome> {
  const inputs = parseInputs<Spec['inputs']>(spec.inputs, typed);
  const { 'working-directory': workingDirectory, 'github-token': token } = inputs as InputValues<CommonInputs>;
  const directory = path.resolve(workingDirectory);
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`Input "working-directory" names "${workingDirectory}", which is not a directory.`);
  }

  const signal = cancellation(log);
  const git = await Git.open(directory, { env: process.env, token });
  try {
    return await run(inputs, { host, directory, git, env: process.env, log, clock: systemClock(signal), signal });
  } catch (error) {
    throw signal.aborted ? new UserError('Cancelled.') : error;
  }
}

// Longer than a child has to stop, and shorter than the runner waits between SIGINT and SIGTERM.
const TIDYING_MILLISECONDS = 7000;

/** The first signal lets the job stop its children and tidy up. One that still waits then, as on a fetch, is ended. */
function cancellation(log: Log): AbortSignal {
  const controller = new AbortController();
  const end = (): void => {
    log.warning('Cancelled.');
    process.exit(1);
  };
  controller.signal.addEventListener('abort', () => setTimeout(end, TIDYING_MILLISECONDS).unref());
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => controller.abort());
  return controller.signal;
}
