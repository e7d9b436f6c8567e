import type { ObjectNode } from '@humanwhocodes/momoa';
import type { ConfigFile } from '#bots/renovate/config';
import { matchesPattern, NAME_MATCHERS, namePatterns } from '#bots/renovate/matchers';
import { objectsIn, textsOf } from '#bots/renovate/nodes';
import { escapeRegExp } from '#core/globs';
import { markerField } from './assignments.ts';
import type { ClusterEnvironment } from './environments.ts';

/** What a package rule is about. `mixed`: clusters, and perhaps other packages. */
export type RuleSubject = 'clusters' | 'mixed' | 'others';

/** How a rule can refer to the clusters. */
export interface ClusterNames {
  /** Their package names, and the depNames that markers and custom managers give them. */
  names: string[];
  /** What else a template such as `eks-{{environment}}` could come to. */
  possible: RegExp[];
  files: string[];
}

const PACKAGES = ['aws/eks-distro', 'amazon-eks'];
const PLACEHOLDER = /\{\{+[^{}]*\}\}+/;

export function clusterNames(
  configs: readonly ConfigFile[],
  environments: readonly ClusterEnvironment[],
): ClusterNames {
  const pins = environments.flatMap((environment) => environment.pins);
  const places = environments.flatMap(({ name, labels }) => [name, ...labels]);
  const templates = configs
    .flatMap(({ root }) => [...objectsIn(root)])
    .filter(({ object }) => textsOf(object, 'packageNameTemplate').some((name) => PACKAGES.includes(name)))
    .flatMap(({ object }) => textsOf(object, 'depNameTemplate'))
    .map((template) => template.split(PLACEHOLDER))
    .filter((parts) => parts.join('') !== '');
  return {
    names: [
      ...PACKAGES,
      ...pins.flatMap((pin) => markerField(pin, 'depName') ?? []),
      ...templates.flatMap((parts) => places.map((place) => parts.join(place))),
    ],
    possible: templates.map((parts) => new RegExp(`^${parts.map(escapeRegExp).join('.+')}$`)),
    files: pins.map(({ file }) => file),
  };
}

/** `limit` is the rule's `allowedVersions`. A wide rule that names no Kubernetes version, such as `!/beta/`, is not ours. */
export function subjectOf(rule: ObjectNode, limit: string, clusters: ClusterNames): RuleSubject {
  if (isForOtherSources(rule)) return 'others';
  const isVersion = /1\W+[2-9]\d(?!\d)|\{\{/.test(limit);
  const matchers = NAME_MATCHERS.map((key) => namePatterns(rule, key)).filter(({ wanted }) => wanted.length > 0);
  if (matchers.length === 0) return isVersion ? subjectWithoutNames(rule, clusters) : 'others';

  const scopes = matchers.map(({ wanted, unwanted }) => {
    const isNarrowed = unwanted.some((pattern) => matchesAny(pattern, clusters.names));
    return wanted.map((pattern): RuleSubject => {
      if (['eks-distro', ...clusters.names].includes(plainName(pattern))) return 'clusters';
      return isVersion && !isNarrowed ? subjectOfWildcard(pattern, clusters) : 'others';
    });
  });
  // Each matcher narrows the rule, so one that names only clusters is enough.
  if (scopes.some((own) => own.every((scope) => scope === 'clusters'))) return 'clusters';
  return scopes.every((own) => own.some((scope) => scope !== 'others')) ? 'mixed' : 'others';
}

function isForOtherSources(rule: ObjectNode): boolean {
  const excludes = (key: string, ours: RegExp): boolean => {
    const { wanted } = namePatterns(rule, key);
    return wanted.length > 0 && !wanted.some((name) => ours.test(name));
  };
  return (
    excludes('matchDatasources', /endoflife|git|custom|\*/) || excludes('matchManagers', /regex|jsonata|custom|\*/)
  );
}

function subjectOfWildcard(pattern: string, { names, possible }: ClusterNames): RuleSubject {
  if (matchesAny(pattern, names)) return /eks|cluster|kubernetes|k8s/i.test(pattern) ? 'clusters' : 'mixed';
  return possible.some((name) => name.test(plainName(pattern))) ? 'mixed' : 'others';
}

function subjectWithoutNames(rule: ObjectNode, { files }: ClusterNames): RuleSubject {
  if (textsOf(rule, 'matchSourceUrls').some((url) => /^[^!].*\/aws\/eks-distro\/?$/.test(url))) return 'clusters';
  const { wanted } = namePatterns(rule, 'matchFileNames');
  const reachesPins =
    wanted.length > 0
      ? wanted.some((pattern) => matchesAny(pattern, files))
      : textsOf(rule, 'matchDatasources').includes('endoflife-date');
  return reachesPins ? 'mixed' : 'others';
}

function matchesAny(pattern: string, names: readonly string[]): boolean {
  return names.some(matchesPattern(pattern));
}

/** `/^aws\/eks-distro$/` and `aws/eks-distro*` both come to `aws/eks-distro`. */
function plainName(pattern: string): string {
  return pattern.replace(/^\/(.*)\/i?$/, '$1').replace(/^\*+\/|\.?\*|\.\+|[\\^$]/g, '');
}
