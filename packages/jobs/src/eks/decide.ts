import { unique } from '#core/collections';
import type { JobContext, Violation } from '#core/job';
import { bumpsFor, inferredEnvironments, warningsFor, type Bump, type Target } from '#eks/bumps';
import { readCatalog } from '#eks/catalog';
import type { Search } from '#eks/edits';
import { environmentsCalled, type ClusterEnvironment } from '#eks/environments';
import { readEarlierFleet, readFleet } from '#eks/fleet';
import { readSettings, refuseEmpty } from '#eks/read-settings';
import { checkAddons, orderViolations, stepViolations, type OutdatedAddon, type Upgrade } from '#eks/safety';
import type { Setting } from '#eks/setting';
import { lowest } from '#eks/versions';
import type { Inputs } from './spec.ts';
import type { Trees } from './trees.ts';

/** What a run finds, before it edits anything. */
export interface Assessment extends Target {
  /** Whether the environments are in the order that they upgrade. */
  isOrdered: boolean;
  upgrade: Upgrade;
  settings: Setting[];
  bumps: Bump[];
  violations: Violation[];
  followers: OutdatedAddon[];
  warnings: Violation[];
}

export async function assessUpgrade(
  trees: Trees,
  search: Search,
  inputs: Inputs,
  context: JobContext,
): Promise<Assessment> {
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

function targetOf(all: ClusterEnvironment[], inputs: Inputs): Target {
  const ordered = inputs.order.flatMap((name) => environmentsCalled(name, 'order', all));
  const followed = inputs.environment === undefined ? all : environmentsCalled(inputs.environment, 'environment', all);
  return { environments: unique([...ordered, ...all]), current: lowest(followed), addonFilter: inputs['addon-filter'] };
}
