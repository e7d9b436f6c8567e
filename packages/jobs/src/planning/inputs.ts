import { duration, flag, integer, text, type InputValues } from '#core/inputs';
import type { CommonInputs } from '#core/job';
import { USUAL_PARALLELISM } from './parallelism.ts';
import { setupInputs } from './setup-inputs.ts';

/** For every job that runs plans. */
export const planningInputs = {
  parallelism: integer({
    description: `How many states are planned at once. ${USUAL_PARALLELISM} becomes fewer where there is under 1 GiB of memory for each.`,
    default: String(USUAL_PARALLELISM),
    min: 1,
    max: 256,
  }),
  timeout: duration({
    description: 'How long one plan may take with its init, such as `90s` or `1h`. `0` sets no limit.',
    default: '30m',
  }),
  reports: text({
    description: "The folder for the reports. On a runner, by default one in the job's temp directory.",
    placeholder: 'DIR',
  }),
  'show-errors': flag({
    description: "Print Terraform's errors in full, to the log only. They can hold secrets, so mind who can read it.",
  }),
  ...setupInputs,
};

export type PlanningInputs = InputValues<typeof planningInputs & CommonInputs>;
