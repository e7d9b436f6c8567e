import { groupBy, unique } from '#core/collections';
import { code, joined, paragraph, section, table, type Block, type Inline } from '#core/document';
import { formatLocation, type Location } from '#core/errors';
import { someOf } from '#core/words';
import type { ClusterEnvironment } from '#eks/environments';
import type { Ownership } from '#eks/ownership';
import { dotted } from '#eks/versions';
import type { Assessment } from './decide.ts';

const REMEDIES = {
  environment:
    'To name an environment yourself, put "# renovate:eks env=NAME" on the line of its cluster version. ' +
    'If it is no cluster, add "!FILE" to "version-files".',
  addon:
    'To say who runs an add-on, add "env=NAME" or "env=ONE,OTHER" to the "# renovate:" comment on its line, ' +
    'or write one.',
  filter:
    "A filter in a comment follows its add-on. In Renovate's config, put the environment's name in the name of the " +
    "filter's datasource, or in its manager's file patterns, and use it for no shared pin.",
};

/** How each environment got its name, and each add-on pin and filter its environments. */
export function decisions({ environments, upgrade, settings }: Assessment): Block[] {
  const named = environments.map((environment) => [
    code(environment.name),
    code(someOf(unique(environment.pins.map(formatLocation)))),
    reasonFor(environment),
  ]);
  const filters = settings.filter(({ kind }) => kind === 'filter');
  return section(
    'How environments were decided',
    table(['Environment', 'Cluster version', 'Why this name'], named),
    paragraph(REMEDIES.environment),
    ...ownershipTable('Add-on pins', upgrade.after.addons, REMEDIES.addon),
    ...ownershipTable('Add-on filters', filters, REMEDIES.filter),
  );
}

function reasonFor({ reason, pins }: ClusterEnvironment): string {
  const silent = pins.filter(({ file, home }) => home.file !== file).map(({ home }) => home.file);
  return [
    reason,
    ...(silent.length > 0 ? [`the default is taken for ${someOf(silent)}`] : []),
    ...(pins.length > 1 ? [`${pins.length} versions get this name, and count as one environment`] : []),
  ].join('; ');
}

/** What was decided alike in one file shares a row. */
function ownershipTable(title: string, places: readonly (Ownership & Required<Location>)[], remedy: string): Block[] {
  const alike = groupBy(places, (place) => [place.file, place.reason, ...namesIn(place)].join('\0'));
  const rows = [...alike.values()].map((group): Inline[] => [
    code(`${group[0].file}:${someOf(unique(group.map(({ line }) => String(line))))}`),
    joined(namesIn(group[0]).map(code)),
    group[0].reason,
  ]);
  return rows.length > 0 ? [table([title, 'For', 'Why'], rows), paragraph(remedy)] : [];
}

function namesIn({ environments }: Ownership): string[] {
  return environments.map(({ name }) => name);
}

export function decisionsAsJson({ environments, upgrade, settings }: Assessment): Record<string, object[]> {
  const decided = (place: Ownership & Location, remedy: string): object => {
    const { file, line, decidedBy, reason } = place;
    return { file, line, environments: namesIn(place), decidedBy, reason, remedy };
  };
  return {
    environments: environments.map((environment) => {
      const { name, minor, pins, decidedBy } = environment;
      const [{ file, line }] = pins;
      const reason = reasonFor(environment);
      return { name, version: dotted(minor), file, line, decidedBy, reason, remedy: REMEDIES.environment };
    }),
    addons: upgrade.after.addons.map((pin) => ({
      addon: pin.addon,
      pinned: pin.build,
      ...decided(pin, REMEDIES.addon),
    })),
    filters: settings.filter(({ kind }) => kind === 'filter').map((filter) => decided(filter, REMEDIES.filter)),
  };
}
