import { groupBy } from '#core/collections';
import { UserError, type Location } from '#core/errors';
import type { ConfigFile } from '../shared/renovate/config.ts';
import { objectsIn, sourceRange, stringsOf, textsOf } from '../shared/renovate/nodes.ts';
import type { SourceFile } from './assignments.ts';
import { environmentsAt, environmentsNamedIn, type Environment } from './environments.ts';
import { isTemplate, type Setting, type WrittenMinor } from './setting.ts';
import { parseMinor } from './versions.ts';

const FILTER = new RegExp(
  [
    /\bclusterVersion\s*=\s*["']([^"']*)["']/,
    /["']([^"']*)["']\s+in\s+[\w.]*\bclusterVersion\b/,
    /\bkubernetesVersion\\?"\s*:\s*\\?"([^"\\]*)\\?"/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'dg',
);

const HOLDS_FILTER = ['transformTemplates', 'packageNameTemplate', 'overridePackageName'];

/** What can say that a manager or a rule is for one environment. */
const TELLS_ENVIRONMENT = [
  ...['managerFilePatterns', 'fileMatch', 'matchFileNames'],
  ...['depNameTemplate', 'matchDepNames', 'datasourceTemplate', 'matchStrings'],
];

/** Filters in custom datasources and custom managers. */
export function filtersInConfig(file: ConfigFile, all: Environment[]): Setting[] {
  return [...objectsIn(file.root)].flatMap(({ object, key }) =>
    stringsOf(object, ...HOLDS_FILTER).flatMap((node) => {
      const named = [[key], textsOf(object, ...TELLS_ENVIRONMENT), file.path.split('/')]
        .map((texts) => environmentsNamedIn(texts, all))
        .find((found) => found.length > 0);
      const place = { file: file.path, line: node.loc.start.line, environments: named ?? all };
      return filtersIn(node.value, place, (from, to) => sourceRange(file.text, node, from, to));
    }),
  );
}

/** Filters in `# renovate:` comments. */
export function filtersInComments({ path, markers, assignments }: SourceFile, all: Environment[]): Setting[] {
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
    if (isTemplate(value)) return setting;
    return { ...setting, version: { minor: readMinor(value, place), ...locate(from + '1.'.length, to) } };
  });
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
