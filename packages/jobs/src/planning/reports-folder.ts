import path from 'node:path';
import type { JobContext } from '#core/job';

/** Where reports are. On a runner there is a default, so that steps of one job chain with no inputs. */
export function reportsFolder(input: string | undefined, { directory, env }: JobContext): string | undefined {
  if (input !== undefined) return path.resolve(directory, input);
  return env.RUNNER_TEMP && path.join(env.RUNNER_TEMP, 'steadystate', 'reports');
}
