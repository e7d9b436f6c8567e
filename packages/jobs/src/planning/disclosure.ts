import { readEnvLines } from '#core/env-lines';
import type { JobContext } from '#core/job';
import type { Disclosure } from '#terraform/plan/details';
import { filledIn } from '#terraform/states/placeholders';
import type { State } from '#terraform/states/state';
import { baseSettingsOf } from './base-setup.ts';
import type { SetupInputs } from './setup-inputs.ts';

const NAMES_A_SECRET = /SECRET|TOKEN|PASSWORD|PRIVATE_KEY|API_KEY/i;
// Such a name can also hold a flag or a word.
const SHORTEST_CREDENTIAL = 12;

/** What a state's report may say, which a pull request must not choose. */
export async function disclosureOf(
  state: State,
  inputs: Pick<SetupInputs, 'plan-env'>,
  context: JobContext,
): Promise<Disclosure> {
  const { showValues, ignoreDrift, env: given = {} } = (await baseSettingsOf(state, context)) ?? state.settings;
  const { env } = context;
  // A variable that gets a secret is not always declared sensitive.
  const secrets = [
    ...readEnvLines(inputs['plan-env'], {}).values.values(),
    ...Object.values(given).flatMap((value) => (typeof value === 'object' && env[filledIn(value.from, state)]) || []),
    ...Object.entries(env).flatMap(([name, value = '']) =>
      NAMES_A_SECRET.test(name) && value.length >= SHORTEST_CREDENTIAL ? value : [],
    ),
  ];
  return { showValues, ignoreDrift, secrets };
}
