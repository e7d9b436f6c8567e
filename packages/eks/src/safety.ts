import { groupBy, unique } from '#core/collections';
import type { Violation } from '#core/job';
import { computedPinsIn, type AddonPin } from './addon-pins.ts';
import type { Assignment } from './assignments.ts';
import type { Catalog } from './catalog.ts';
import type { ClusterPin } from './cluster-pins.ts';
import { environmentsCalled, namesOf, type ClusterEnvironment } from './environments.ts';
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
  /** Those of the pin's environments that do not support it. */
  environments: ClusterEnvironment[];
  /** One that all of the pin's environments support. Absent when the catalog lists none. */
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
    const supported = builds.filter(({ clusters }) => pin.environments.every(({ minor }) => clusters.includes(minor)));
    const pinned = builds.filter(({ build }) => build === pin.build).flatMap(({ clusters }) => clusters);
    const environments = pin.environments.filter(({ minor }) => !pinned.includes(minor));
    if (environments.length === 0) continue;
    const upwards = supported.filter(({ build }) => compareBuilds(build, pin.build) > 0);
    const usual = upwards.find(({ defaultFor }) => environments.some(({ minor }) => defaultFor.includes(minor)));
    const outdated = { pin, environments, fitting: (usual ?? supported[0])?.build };
    if (environments.every((environment) => wasPinned(pin, environment, upgrade))) findings.followers.push(outdated);
    else findings.violations.push(unsupported(outdated));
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

function unsupported({ pin, environments, fitting }: OutdatedAddon): Violation {
  const clusters = [...groupBy(environments, ({ minor }) => minor)]
    .map(([minor, own]) => `${dotted(minor)}, which ${namesOf(own)} ${own.length > 1 ? 'run' : 'runs'}`)
    .join(', or ');
  const shared = pin.environments.length > 1 ? ` The pin is shared by ${namesOf(pin.environments)}.` : '';
  const remedy = fitting ? `Take ${fitting}.` : noBuildFor(pin);
  return violationAt(pin, `${pin.addon} ${pin.build} does not support ${clusters}.${shared} ${remedy}`);
}

export function noBuildFor({ environments }: AddonPin): string {
  const clusters = unique(environments.map(({ minor }) => dotted(minor))).sort();
  return clusters.length > 1
    ? `The catalog lists no one build for ${clusters.join(' and ')}. Give each environment a pin of its own.`
    : `The catalog lists no build for ${clusters.join()}.`;
}

function notInCatalog(pin: AddonPin): Violation {
  const problem = pin.addon ? `the catalog has no add-on "${pin.addon}"` : 'nothing says which add-on it is';
  return violationAt(pin, `Cannot check ${pin.build}: ${problem}. Name the add-on with "# renovate: addon=NAME".`);
}
