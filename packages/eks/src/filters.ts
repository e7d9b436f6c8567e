import type { ObjectNode } from '@humanwhocodes/momoa';
import type { ConfigFile } from '#bots/renovate/config';
import { namePatterns } from '#bots/renovate/matchers';
import { objectsIn, sourceRange, stringNodes } from '#bots/renovate/nodes';
import { groupBy, unique } from '#core/collections';
import { UserError, type Location } from '#core/errors';
import type { SourceFile } from './assignments.ts';
import { environmentsAt, environmentsNamedIn, type ClusterEnvironment } from './environments.ts';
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
export function filtersInConfig(file: ConfigFile, all: ClusterEnvironment[]): Setting[] {
  return [...objectsIn(file.root)].flatMap(({ object, key }) =>
    stringNodes(object, ...HOLDS_FILTER).flatMap((node) => {
      const named = [
        environmentsNamedIn([key], all),
        ...TELLS_ENVIRONMENT.map((option) => environmentsOfOption(object, option, all)),
        environmentsNamedIn(file.path.split('/'), all),
      ].find((found) => found.length > 0);
      const place = { file: file.path, line: node.loc.start.line, environments: named ?? all };
      return filtersIn(node.value, place, (from, to) => sourceRange(file.text, node, from, to));
    }),
  );
}

/** None, unless every entry names an environment: one that does not may be for any. */
function environmentsOfOption(object: ObjectNode, option: string, all: ClusterEnvironment[]): ClusterEnvironment[] {
  const named = namePatterns(object, option).wanted.map((text) => environmentsNamedIn([text], all));
  return named.every((found) => found.length > 0) ? unique(named.flat()) : [];
}

/** Filters in `# renovate:` comments. */
export function filtersInComments({ path, markers, assignments }: SourceFile, all: ClusterEnvironment[]): Setting[] {
  const marked = groupBy(assignments, ({ line }) => line);
  return markers.flatMap((marker) => {
    if (marker.marks === undefined) return [];
    const [pin = { file: path, keys: [], markers: [marker] }] = marked.get(marker.marks) ?? [];
    const place = { file: path, line: marker.line, environments: environmentsAt(pin, all) };
    return filtersIn(marker.text, place, (from, to) => ({ start: marker.start + from, end: marker.start + to }));
  });
}

function filtersIn(
  text: string,
  place: Pick<Setting, 'file' | 'line' | 'environments'>,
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
