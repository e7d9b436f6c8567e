import { groupBy, unique, uniqueBy } from '#core/collections';
import { formatLocation, UserError } from '#core/errors';
import { didYouMean, someOf } from '#core/words';
import { markerField } from './assignments.ts';
import type { ClusterPin } from './cluster-pins.ts';
import { dotted, type Minor } from './versions.ts';

/** One cluster, or several that one pin moves together. */
export interface ClusterEnvironment {
  /** What tells it from the others: `staging`, or `production/eu`. */
  name: string;
  /** The folders, file name and keys that say where it is, those shared with the others included. */
  labels: string[];
  /** `comment`: the user gave the name. `name`: it is guessed from a path or a key. `default`: nothing gave one. */
  decidedBy: 'comment' | 'name' | 'default';
  /** Where the name is from, as a phrase for people. */
  reason: string;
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

interface Label {
  text: string;
  /** Such as `the folder "eks-staging"`. Absent when a comment states it. */
  origin?: string;
}

function labelsOf(pin: ClusterPin): Label[] {
  const { file, keys } = pin.home;
  const stated = markerField(pin, 'env', 'environment');
  if (stated) return [{ text: stated }];
  const path = file.split('/');
  const labels = [...path, ...keys].map((part, index) => {
    const telling = tellingWords(part);
    const kind = index < path.length - 1 ? 'folder' : index < path.length ? 'file' : 'key';
    const text = telling.length === wordsOf(part).length ? part : telling.join('-');
    return { text, origin: `the ${kind} "${part}"` };
  });
  // In a map of versions, any key is a name.
  const [outer = '', key = ''] = keys.slice(-2);
  if (/versions?$/.test(outer) && !key.includes('version')) labels.push({ text: key, origin: `the key "${key}"` });
  return uniqueBy(labels, ({ text }) => text).filter(({ text }) => text !== '');
}

export function nameEnvironments(pins: readonly ClusterPin[]): ClusterEnvironment[] {
  const labelled = pins.map((pin) => ({ pin, labels: labelsOf(pin) }));
  const isShared = ({ text }: Label): boolean =>
    labelled.every(({ labels }) => labels.some((label) => label.text === text));
  const named = labelled.map(({ pin, labels }) => {
    const own = labels.filter((label) => !isShared(label));
    return { pin, labels, used: own.length > 0 ? own : labels.slice(-1) };
  });
  const nameOf = (used: Label[]): string => used.map(({ text }) => text).join('/') || 'default';

  return [...groupBy(named, ({ used }) => nameOf(used))].map(([name, [first, ...more]]) => ({
    name,
    labels: first.labels.map(({ text }) => text),
    ...originOf(first.used),
    minor: first.pin.minor,
    pins: [first.pin, ...more.map(({ pin }) => pin)],
  }));
}

function originOf(used: readonly Label[]): Pick<ClusterEnvironment, 'decidedBy' | 'reason'> {
  const [first] = used;
  if (!first) return { decidedBy: 'default', reason: 'its path and keys have only common words, such as "eks"' };
  if (!first.origin) return { decidedBy: 'comment', reason: `its comment says env=${first.text}` };
  return { decidedBy: 'name', reason: `guessed from ${used.map(({ origin }) => origin).join(' and ')}` };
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

export function namesOf(environments: readonly ClusterEnvironment[]): string {
  return someOf(environments.map(({ name }) => name));
}
