import { unique } from '#core/collections';
import type { InputsOf, JobContext, Violation } from '#core/job';
import type { Search } from './bump.ts';
import { readCatalog } from './catalog.ts';
import { bumpsFor, inferredEnvironments, warningsFor, type Bump, type Target } from './decide.ts';
import { environmentsCalled, type Environment } from './environments.ts';
import { readEarlierFleet, readFleet } from './fleet.ts';
import { checkAddons, orderViolations, stepViolations, type Follower, type Upgrade } from './safety.ts';
import type { Setting } from './setting.ts';
import { readSettings, refuseEmpty } from './settings.ts';
import type { spec } from './spec.ts';
import type { Trees } from './trees.ts';
import { lowest } from './versions.ts';

/** What a run finds, before it edits anything. */
export interface Survey extends Target {
  /** Whether the environments are in the order that they upgrade. */
  isOrdered: boolean;
  upgrade: Upgrade;
  settings: Setting[];
  bumps: Bump[];
  violations: Violation[];
  followers: Follower[];
  warnings: Violation[];
}

export async function takeSurvey(
  trees: Trees,
  search: Search,
  inputs: InputsOf<typeof spec>,
  context: JobContext,
): Promise<Survey> {
  const after = await readFleet(trees.after, search.pins);
  const before = trees.before && (await readEarlierFleet(trees.before, search.pins, after));
  for (const { message } of before?.unread ?? []) context.log.warning(`Not compared with the base commit: ${message}`);
  const upgrade = { before, after };

  const settings = await readSettings(trees.after, search.config, after);
  refuseEmpty(settings);
  const target = targetOf(after.environments, inputs);

  const place = inputs['addon-catalog'];
  const names = after.addons.map(({ addon }) => addon);
  const addons = place === undefined ? undefined : checkAddons(upgrade, await readCatalog(place, names, context));
  return {
    ...target,
    isOrdered: inputs.order.length > 0,
    upgrade,
    settings: settings.all,
    bumps: bumpsFor(settings.all, target),
    violations: [...stepViolations(upgrade), ...orderViolations(upgrade, inputs.order), ...(addons?.violations ?? [])],
    followers: addons?.followers ?? [],
    warnings: [
      ...inferredEnvironments(after.environments),
      ...warningsFor(settings.all, target),
      ...(addons?.unknown ?? []),
    ],
  };
}

function targetOf(all: Environment[], inputs: InputsOf<typeof spec>): Target {
  const ordered = inputs.order.flatMap((name) => environmentsCalled(name, 'order', all));
  const followed = inputs.environment === undefined ? all : environmentsCalled(inputs.environment, 'environment', all);
  return { environments: unique([...ordered, ...all]), current: lowest(followed), addonFilter: inputs['addon-filter'] };
}
