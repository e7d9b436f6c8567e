import type { ObjectNode } from '@humanwhocodes/momoa';
import type { ConfigFile } from '#bots/renovate/config';
import { namePatterns } from '#bots/renovate/matchers';
import { objectsIn, sourceRange, stringNodes } from '#bots/renovate/nodes';
import { unique } from '#core/collections';
import { formatLocation, UserError, type Location } from '#core/errors';
import type { AddonPin } from './addon-pins.ts';
import type { Assignment, SourceFile } from './assignments.ts';
import { environmentsNamedIn, type ClusterEnvironment } from './environments.ts';
import { sharedPinsFilteredBy } from './filter-reach.ts';
import type { Fleet } from './fleet.ts';
import type { Ownership } from './ownership.ts';
import { isTemplate, type Setting, type WrittenMinor } from './setting.ts';
import { parseMinor } from './versions.ts';

const FILTER = new RegExp(
  [
    /\bclusterVersion\s*=\s*["']([^"']*)["']/,
    /\bclusterVersion\s+in\s+\[\s*["']([^"']*)["']\s*\]/,
    /["']([^"']*)["']\s*(?:in\s|=)\s*[\w.]*\bclusterVersion\b/,
    /\b(?:cluster|kubernetes)Version=(1\.\d+)(?![\w.])/,
    /(?:\\?")?\bkubernetesVersion\\?"\s*:\s*\\?"([^"\\]*)\\?"/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'dg',
);

const LOOSE_VERSION = /(["']|Version\W+)1\.[2-9]\d(?![\d.])/;

const HOLDS_FILTER = [
  ...['transformTemplates', 'defaultRegistryUrlTemplate', 'registryUrlTemplate'],
  ...['packageNameTemplate', 'depNameTemplate', 'overridePackageName'],
];

/** What can say that a manager or a rule is for one environment. */
const TELLS_ENVIRONMENT = [
  ...['managerFilePatterns', 'fileMatch', 'matchFileNames'],
  ...['depNameTemplate', 'matchDepNames', 'datasourceTemplate', 'matchStrings'],
];

/** Filters in custom datasources and custom managers. */
export function filtersInConfig(file: ConfigFile, configs: readonly ConfigFile[], fleet: Fleet): Setting[] {
  return [...objectsIn(file.root)].flatMap((holder) =>
    stringNodes(holder.object, ...HOLDS_FILTER).flatMap((node) => {
      if (!/(cluster|kubernetes)Version/.test(node.value)) return [];
      const named = namedOwnership(holder, file.path, fleet.environments);
      const ownership = withSharers(named, sharedPinsFilteredBy(holder, configs, fleet));
      const place = { file: file.path, line: node.loc.start.line, ...ownership };
      return filtersIn(node.value, place, (from, to) => sourceRange(file.text, node, from, to));
    }),
  );
}

function namedOwnership(
  { object, key }: { object: ObjectNode; key: string },
  path: string,
  all: ClusterEnvironment[],
): Ownership {
  const [where, environments] =
    [
      [`"${key}"`, environmentsNamedIn([key], all)] as const,
      ...TELLS_ENVIRONMENT.map((option) => [`its ${option}`, environmentsOfOption(object, option, all)] as const),
      ['its path', environmentsNamedIn(path.split('/'), all)] as const,
    ].find(([, found]) => found.length > 0) ?? [];
  return environments
    ? { environments, decidedBy: 'name', reason: `${where} has the name in it` }
    : { environments: all, decidedBy: 'all', reason: 'nothing ties it to one environment' };
}

/** Whatever a filter is called, it moves a shared pin for all who share it. */
function withSharers(named: Ownership, pins: readonly AddonPin[]): Ownership {
  const isNamed = (environment: ClusterEnvironment): boolean => named.environments.includes(environment);
  const shared = pins.filter(({ environments }) => environments.some(isNamed) && !environments.every(isNamed));
  if (!shared[0]) return named;
  return {
    environments: unique([...named.environments, ...shared.flatMap(({ environments }) => environments)]),
    decidedBy: 'code',
    reason: `it filters the shared pin at ${formatLocation(shared[0])}`,
  };
}

/** None, unless every entry names an environment: one that does not may be for any. */
function environmentsOfOption(object: ObjectNode, option: string, all: ClusterEnvironment[]): ClusterEnvironment[] {
  const named = namePatterns(object, option).wanted.map((text) => environmentsNamedIn([text], all));
  return named.every((found) => found.length > 0) ? unique(named.flat()) : [];
}

/** Filters in `# renovate:` comments. */
export function filtersInComments({ path, markers, assignments }: SourceFile, fleet: Fleet): Setting[] {
  return markers.flatMap((marker) => {
    if (marker.marks === undefined) return [];
    const isMarked = (place: Assignment): boolean => place.markers.includes(marker);
    const pins = fleet.addons.filter(isMarked);
    const marked = assignments.find(isMarked) ?? { file: path, keys: [], block: '', markers: [marker] };
    const { environments, decidedBy, reason } = pins[0] ?? fleet.ownershipOf(marked);
    // One line may hold the pins of several environments.
    const sharers = unique([...environments, ...pins.flatMap((pin) => pin.environments)]);
    const place = { file: path, line: marker.line, environments: sharers, decidedBy, reason };
    return filtersIn(marker.text, place, (from, to) => ({ start: marker.start + from, end: marker.start + to }));
  });
}

function filtersIn(
  text: string,
  place: Pick<Setting, 'file' | 'line'> & Ownership,
  locate: (from: number, to: number) => Pick<WrittenMinor, 'start' | 'end'>,
): Setting[] {
  const filters = [...text.matchAll(FILTER)].map((match): Setting => {
    const [from = 0, to = 0] = match.indices?.slice(1).find(Boolean) ?? [];
    const value = text.slice(from, to);
    const setting = { kind: 'filter', ...place, written: match[0] } as const;
    if (isTemplate(value, place)) return setting;
    return { ...setting, version: { minor: readMinor(value, place), ...locate(from + '1.'.length, to) } };
  });
  if (/(cluster|kubernetes)Version/.test(text) && LOOSE_VERSION.test(text.replace(FILTER, ''))) {
    const remedy = 'Write it as clusterVersion="1.33", or as "kubernetesVersion":"1.33".';
    throw new UserError(`This add-on filter names a cluster version in a form that is ambiguous. ${remedy}`, place);
  }
  if (new Set(filters.map(({ version }) => version?.minor)).size <= 1) return filters;
  const problem = 'This add-on filter is ambiguous: it names several cluster versions.';
  throw new UserError(`${problem} Give each environment a datasource of its own.`, place);
}

function readMinor(value: string, place: Location): number {
  const minor = parseMinor(value);
  if (minor !== undefined) return minor;
  throw new UserError(
    `This add-on filter names "${value}", which is no cluster version. Write one such as "1.33".`,
    place,
  );
}
