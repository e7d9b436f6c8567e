import type { Violation } from '#core/job';
import { computedPinsIn, type AddonPin } from './addon-pins.ts';
import type { Assignment } from './assignments.ts';
import type { Catalog } from './catalog.ts';
import type { ClusterPin } from './cluster-pins.ts';
import { environmentsCalled, type ClusterEnvironment } from './environments.ts';
import type { Fleet } from './fleet.ts';
import { compareBuilds, dotted, type Minor } from './versions.ts';

/** With no `before` there is no telling what is new, so every pin is held to the order and the catalog. */
export interface Upgrade {
  before: Fleet | undefined;
  after: Fleet;
}

/** An add-on that the change leaves on a build that its cluster does not support. */
export interface OutdatedAddon {
  pin: AddonPin;
  environment: ClusterEnvironment;
  /** Absent when the catalog lists none. */
  fitting: string | undefined;
}

function isSamePlace(one: ClusterPin['home'], other: ClusterPin['home']): boolean {
  return one.file === other.file && one.keys.join('\0') === other.keys.join('\0');
}

/** A pin is known by its place, by its environment's name once it has moved, or by the default that it replaces. */
export function earlierMinor({ name, pins }: ClusterEnvironment, { before, after }: Upgrade): Minor | undefined {
  const earlier = before?.environments ?? [];
  const oldPins = earlier.flatMap((old) => old.pins);
  const stillRuns = (old: ClusterPin): boolean =>
    after.environments.some((other) => other.pins.some((pin) => isSamePlace(old, pin)));
  // A new file beside a default that still runs is a new cluster.
  const isReplaced = (old: ClusterPin): boolean =>
    pins.some(
      ({ variable, home }) =>
        variable && isSamePlace(old, variable) && (!stillRuns(old) || before?.paths.includes(home.file)),
    );
  const found =
    oldPins.find((old) => pins.some((pin) => isSamePlace(old.home, pin.home))) ??
    earlier.find((old) => old.name === name) ??
    oldPins.find(isReplaced);
  return found?.minor;
}

function violationAt({ file, line }: Assignment, message: string): Violation {
  return { file, line, message };
}

export function stepViolations(upgrade: Upgrade): Violation[] {
  return upgrade.after.environments.flatMap((environment) => {
    const { name, minor, pins } = environment;
    const from = earlierMinor(environment, upgrade) ?? minor;
    if (minor === from || minor === from + 1) return [];
    const move = `${name} goes from ${dotted(from)} to ${dotted(minor)}`;
    const message =
      minor > from
        ? `${move}, but EKS upgrades one minor version at a time. Take ${dotted(from + 1)}.`
        : `${move}, but EKS does not go back. Keep ${dotted(from)}, or take ${dotted(from + 1)}.`;
    return [violationAt(pins[0], message)];
  });
}

export function orderViolations(upgrade: Upgrade, order: readonly string[]): Violation[] {
  const stages = order.map((name) => environmentsCalled(name, 'order', upgrade.after.environments));
  return stages.flatMap((stage, index) =>
    stage.flatMap((environment) => {
      const { name, minor, pins } = environment;
      const earlier = stages.slice(0, index).flat();
      const passed = earlier.find((other) => other.minor < minor);
      if (!passed || earlierMinor(environment, upgrade) === minor) return [];
      const problem = `${name} on ${dotted(minor)} is ahead of ${passed.name} on ${dotted(passed.minor)}.`;
      return [violationAt(pins[0], `${problem} Upgrade ${passed.name} first: the order is ${order.join(', ')}.`)];
    }),
  );
}

export interface AddonFindings {
  violations: Violation[];
  followers: OutdatedAddon[];
  /** Pins that the catalog cannot judge: computed ones, and those that it lacks and the change leaves alone. */
  unknown: Violation[];
}

export function checkAddons(upgrade: Upgrade, catalog: Catalog): AddonFindings {
  const unknown = computedPinsIn(upgrade.after.files).map((pin) =>
    violationAt(pin, 'Cannot check an add-on build inside an expression. Write it as a plain string.'),
  );
  const findings: AddonFindings = { violations: [], followers: [], unknown };
  for (const pin of upgrade.after.addons) {
    const builds = catalog.get(pin.addon);
    if (!builds) {
      const isNew = pin.environments.some((environment) => !wasPinned(pin, environment, upgrade));
      findings[isNew ? 'violations' : 'unknown'].push(notInCatalog(pin));
      continue;
    }
    for (const environment of pin.environments) {
      const supported = builds.filter(({ clusters }) => clusters.includes(environment.minor));
      if (supported.some(({ build }) => build === pin.build)) continue;
      const upwards = supported.filter(({ build }) => compareBuilds(build, pin.build) > 0);
      const fitting = (upwards.find(({ defaultFor }) => defaultFor.includes(environment.minor)) ?? supported[0])?.build;
      if (wasPinned(pin, environment, upgrade)) findings.followers.push({ pin, environment, fitting });
      else findings.violations.push(unsupported({ pin, environment, fitting }));
    }
  }
  return findings;
}

function wasPinned(pin: AddonPin, environment: ClusterEnvironment, { before }: Upgrade): boolean {
  return (before?.addons ?? []).some(
    (old) =>
      old.build === pin.build &&
      old.addon === pin.addon &&
      (isSamePlace(old, pin) || old.environments.some(({ name }) => name === environment.name)),
  );
}

function unsupported({ pin, environment, fitting }: OutdatedAddon): Violation {
  const cluster = dotted(environment.minor);
  const remedy = fitting ? `Take ${fitting}.` : `The catalog lists no build for ${cluster}.`;
  return violationAt(
    pin,
    `${pin.addon} ${pin.build} does not support ${cluster}, which ${environment.name} runs. ${remedy}`,
  );
}

function notInCatalog(pin: AddonPin): Violation {
  const problem = pin.addon ? `the catalog has no add-on "${pin.addon}"` : 'nothing says which add-on it is';
  return violationAt(pin, `Cannot check ${pin.build}: ${problem}. Name the add-on with "# renovate: addon=NAME".`);
}
