import { readEnvLines } from '#core/env-lines';
import type { JobContext } from '#core/job';
import type { PlanningInputs } from './inputs.ts';

/** Where a program's own words for an error go. */
export interface ErrorLog {
  show(title: string, text: string): void;
  /** It is a workflow job's log, to which an issue can point. */
  isOfJob: boolean;
}

/** Undefined unless `show-errors` is on. */
export function errorLog(
  inputs: Pick<PlanningInputs, 'show-errors' | 'plan-env'>,
  { log, host }: Pick<JobContext, 'log' | 'host'>,
): ErrorLog | undefined {
  if (!inputs['show-errors']) return undefined;
  const secrets = [...readEnvLines(inputs['plan-env'], {}).values.values()]
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .filter((value) => value.trim())
    .sort((a, b) => b.length - a.length)
    .map(wrappedAnywhere);
  return {
    show: (title, text) =>
      log.details(
        title,
        secrets.reduce((shown, secret) => shown.replace(secret, '***'), text),
      ),
    isOfJob: host === 'action',
  };
}

/** Terraform wraps its errors at spaces, and the runner's own mask misses a value that is broken over two lines. */
function wrappedAnywhere(value: string): RegExp {
  const words = value
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[^\w]/g, '\\$&'));
  return new RegExp(words.join(String.raw`[\s│]+(?:[\d:.]+ (?:ERROR|STDERR) +(?:\[\S+\] )?(?:\w+: )?)?`), 'g');
}
