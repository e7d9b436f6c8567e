import { groupBy, unique } from '#core/collections';
import { formatLocation, UserError } from '#core/errors';
import { isWithin, parentOf, upwardsFrom } from '#core/paths';
import { didYouMean, someOf } from '#core/words';
import { markerField, type Assignment } from './assignments.ts';
import type { ClusterPin } from './cluster-pins.ts';
import { dotted, type Minor } from './versions.ts';

/** One cluster, or several that one pin moves together. */
export interface ClusterEnvironment {
  /** What tells it from the others: `staging`, or `production/eu`. */
  name: string;
  /** The folders, file name and keys that say where it is, those shared with the others included. */
  labels: string[];
  minor: Minor;
  pins: [ClusterPin, ...ClusterPin[]];
}

/** Words of paths and keys that name no environment. */
const COMMON_WORDS = new Set(
  `aws eks k8s kubernetes cluster clusters version versions env envs environment environments terraform terragrunt
   tf tofu hcl json tfvars auto vars var variables locals inputs config settings main this default infra
   infrastructure modules`.split(/\s+/),
);

export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  );
}

export function tellingWords(text: string): string[] {
  return wordsOf(text).filter((word) => !COMMON_WORDS.has(word));
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(' ')} `;
}

function hasWords(text: string, phrase: string): boolean {
  return spaced(text).includes(spaced(phrase));
}

function labelsOf(pin: ClusterPin): string[] {
  const { file, keys } = pin.home;
  const stated = markerField(pin, 'env', 'environment');
  if (stated) return [stated];
  const labels = [...file.split('/'), ...keys].map((part) => {
    const telling = tellingWords(part);
    return telling.length === wordsOf(part).length ? part : telling.join('-');
  });
  // In a map of versions, any key is a name.
  const [outer = '', key = ''] = keys.slice(-2);
  return unique([...labels, /versions?$/.test(outer) && !key.includes('version') ? key : ''].filter(Boolean));
}

export function nameEnvironments(pins: readonly ClusterPin[]): ClusterEnvironment[] {
  const labelled = pins.map((pin) => ({ pin, labels: labelsOf(pin) }));
  const shared = labelled[0]?.labels.filter((label) => labelled.every(({ labels }) => labels.includes(label))) ?? [];
  const nameOf = (labels: string[]): string =>
    labels.filter((label) => !shared.includes(label)).join('/') || (labels.at(-1) ?? 'default');

  return [...groupBy(labelled, ({ labels }) => nameOf(labels))].map(([name, [first, ...more]]) => ({
    name,
    labels: first.labels,
    minor: first.pin.minor,
    pins: [first.pin, ...more.map(({ pin }) => pin)],
  }));
}

export function refuseConflicts(environments: readonly ClusterEnvironment[]): void {
  for (const { name, minor, pins } of environments) {
    const other = pins.find((pin) => pin.minor !== minor);
    if (!other) continue;
    throw new UserError(
      `The version of "${name}" is ambiguous: ${dotted(other.minor)} here, and ${dotted(minor)} at ` +
        `${formatLocation(pins[0])}. Narrow "version-files", or mark each with "# renovate:eks env=NAME".`,
      other,
    );
  }
}

/** The environments that an input means. `production` means both `production/eu` and `production/us`. */
export function environmentsCalled(
  typed: string,
  input: string,
  all: readonly ClusterEnvironment[],
): ClusterEnvironment[] {
  const tests: ((environment: ClusterEnvironment) => boolean)[] = [
    ({ name }) => name === typed,
    ({ labels }) => typed.split('/').every((part) => labels.includes(part)),
    ({ name }) => hasWords(name, typed),
  ];
  const found = tests.map((test) => all.filter(test)).find((matches) => matches.length > 0);
  if (found) return found;
  const names = all.map(({ name }) => name);
  throw new UserError(
    `Input "${input}" names "${typed}", but the environments are ${someOf(names, 20)}.${didYouMean(typed, names)}`,
  );
}

/** The environments that the texts name. `production/eu` means no other `production`, and neither does `pre-production`. */
export function environmentsNamedIn(
  texts: readonly string[],
  all: readonly ClusterEnvironment[],
): ClusterEnvironment[] {
  let rest = texts.map(spaced).join('\n');
  const said = new Set<string>();
  const labelsIn = ({ name }: ClusterEnvironment): string[] => name.split('/').map(spaced);
  for (const label of unique(all.flatMap(labelsIn)).sort((one, other) => other.length - one.length)) {
    if (rest.includes(label)) said.add(label);
    rest = rest.replaceAll(label, ' \n ');
  }
  const named = all
    .map((environment) => ({ environment, hits: labelsIn(environment).filter((label) => said.has(label)) }))
    .filter(({ hits }) => hits.length > 0);
  const isOutdone = (hits: string[]): boolean =>
    named.some((other) => other.hits.length > hits.length && hits.every((label) => other.hits.includes(label)));
  return named.filter(({ hits }) => !isOutdone(hits)).map(({ environment }) => environment);
}

/** Whom something in a Terraform file is for: the environment that it names, or else those pinned nearest to it. */
export function environmentsAt(
  place: Pick<Assignment, 'file' | 'keys' | 'markers'>,
  all: readonly ClusterEnvironment[],
): ClusterEnvironment[] {
  const stated = markerField(place, 'env', 'environment');
  const pinned = (test: (file: string) => boolean): ClusterEnvironment[] =>
    all.filter(({ pins }) => pins.some(({ home }) => test(home.file)));
  const candidates = [
    environmentsNamedIn(stated ? [stated] : [], all),
    environmentsNamedIn([...place.file.split('/'), ...place.keys], all),
    pinned((file) => file === place.file),
    ...upwardsFrom(parentOf(place.file)).map((directory) => pinned((file) => isWithin(file, directory))),
  ];
  return candidates.find((found) => found.length > 0) ?? [...all];
}
