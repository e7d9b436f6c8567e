import { groupBy, unique } from '#core/collections';
import { formatLocation, UserError } from '#core/errors';
import { didYouMean, someOf } from '#core/words';
import { isWithin, parentOf, upwardsFrom } from '#terraform/modules/file-index';
import { markerField, type Assignment } from './assignments.ts';
import type { ClusterPin } from './cluster-pins.ts';
import { dotted, type Minor } from './versions.ts';

/** One cluster, or several that one pin moves together. */
export interface Environment {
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
   infrastructure live modules`.split(/\s+/),
);

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(' ')} `;
}

export function hasWords(text: string, phrase: string): boolean {
  return spaced(text).includes(spaced(phrase));
}

function labelsOf(pin: ClusterPin): string[] {
  const stated = markerField(pin, 'env', 'environment');
  if (stated) return [stated];
  const labels = [...pin.file.split('/'), ...pin.keys].map((part) => {
    const telling = wordsOf(part).filter((word) => !COMMON_WORDS.has(word));
    return telling.length === wordsOf(part).length ? part : telling.join('-');
  });
  // In a map of versions, any key is a name.
  const [outer = '', key = ''] = pin.keys.slice(-2);
  return unique([...labels, /versions?$/.test(outer) && !key.includes('version') ? key : ''].filter(Boolean));
}

export function nameEnvironments(pins: readonly ClusterPin[]): Environment[] {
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

export function refuseConflicts(environments: readonly Environment[]): void {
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
export function environmentsCalled(typed: string, input: string, all: readonly Environment[]): Environment[] {
  const tests: ((environment: Environment) => boolean)[] = [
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

/** The environments whose names the texts spell out most fully: `pre-production` does not mean `production`. */
export function environmentsNamedIn(texts: readonly string[], all: readonly Environment[]): Environment[] {
  const said = texts.map(spaced).join('\n');
  const scores = all.map(({ name }) =>
    name
      .split('/')
      .filter((label) => said.includes(spaced(label)))
      .reduce((sum, label) => sum + wordsOf(label).length, 0),
  );
  const best = Math.max(0, ...scores);
  return best === 0 ? [] : all.filter((_, index) => scores[index] === best);
}

/** Whom something in a Terraform file is for: the environment that it names, or else those pinned nearest to it. */
export function environmentsAt(
  place: Pick<Assignment, 'file' | 'keys' | 'markers'>,
  all: readonly Environment[],
): Environment[] {
  const stated = markerField(place, 'env', 'environment');
  const pinned = (test: (file: string) => boolean): Environment[] =>
    all.filter(({ pins }) => pins.some(({ file }) => test(file)));
  const candidates = [
    environmentsNamedIn(stated ? [stated] : [], all),
    environmentsNamedIn([...place.file.split('/'), ...place.keys], all),
    pinned((file) => file === place.file),
    ...upwardsFrom(parentOf(place.file)).map((directory) => pinned((file) => isWithin(file, directory))),
  ];
  return candidates.find((found) => found.length > 0) ?? [...all];
}
