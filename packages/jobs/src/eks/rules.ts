import type { ObjectNode, StringNode } from '@humanwhocodes/momoa';
import { UserError } from '#core/errors';
import { escapeRegExp } from '#core/globs';
import type { ConfigFile } from '../shared/renovate/config.ts';
import { objectsIn, sourceRange, stringsOf, textsOf } from '../shared/renovate/nodes.ts';
import type { Environment } from './environments.ts';
import { isTemplate, type Setting, type WrittenMinor } from './setting.ts';

const CLUSTER_PACKAGE = /^((aws\/)?eks-distro|amazon-eks)$/;

// Renovate still migrates the older of these.
const NAME_MATCHERS = [
  ...['matchPackageNames', 'matchDepNames', 'matchPackagePatterns', 'matchDepPatterns'],
  ...['matchPackagePrefixes', 'matchDepPrefixes', 'packageNames', 'packagePatterns'],
];

/** The forms that set an upper limit with one version. The group is its minor. */
const LIMITS = [
  /^\/\^?\(?(?:v\??)?1(?:\\?[.-]|\[[\\.-]+\])(\d\d)(?!\d)[^|]*\/i?$/d,
  /^\s*(?:<=?|==?|~)?\s*v?1[.-](\d\d)(?:\.(?:\d+|[x*]))?\s*$/d,
];

/** The `allowedVersions` of the rules that are about EKS clusters. */
export function rulesIn(files: readonly ConfigFile[], environments: Environment[]): Setting[] {
  const aliases = files.flatMap(clusterDepNames);
  const isCluster = (pattern: string): boolean =>
    [CLUSTER_PACKAGE, ...aliases].some((name) => name.test(plainName(pattern)));

  return files.flatMap((file) =>
    [...objectsIn(file.root)].flatMap(({ object: rule }): Setting[] => {
      const [limit] = stringsOf(rule, 'allowedVersions');
      if (!limit || !namesIn(rule).flat().some(isCluster) || isForOneVersion(rule)) return [];
      const setting = {
        kind: 'rule',
        file: file.path,
        line: limit.loc.start.line,
        written: limit.value,
        environments,
      } as const;
      if (isTemplate(limit.value)) return [setting];
      // Each matcher narrows the rule, so one that names only clusters is enough.
      if (!namesIn(rule).some((names) => names.length > 0 && names.every(isCluster))) {
        const problem = 'This allowedVersions is ambiguous: its rule matches EKS and other packages too.';
        throw new UserError(`${problem} Give EKS a rule of its own.`, setting);
      }
      return [{ ...setting, version: readLimit(limit, file) }];
    }),
  );
}

function namesIn(rule: ObjectNode): string[][] {
  return NAME_MATCHERS.map((key) => textsOf(rule, key).filter((name) => !name.startsWith('!')));
}

/** A ladder of rules, one for each version, is right whatever the clusters run. */
function isForOneVersion(rule: ObjectNode): boolean {
  const current = textsOf(rule, 'matchCurrentVersion', 'matchCurrentValue');
  return current.some((text) => LIMITS.some((form) => form.test(text)));
}

/** `/^aws\/eks-distro$/` and `aws/eks-distro*` both come to `aws/eks-distro`. */
function plainName(pattern: string): string {
  return pattern.replace(/^\/(.*)\/i?$/, '$1').replace(/^\*+\/|\.?\*|\.\+|[\\^$]/g, '');
}

/** The names that custom managers give to clusters, such as `eks-{{environment}}`. */
function clusterDepNames({ root }: ConfigFile): RegExp[] {
  return [...objectsIn(root)]
    .filter(({ object }) => textsOf(object, 'packageNameTemplate').some((name) => CLUSTER_PACKAGE.test(name)))
    .flatMap(({ object }) => textsOf(object, 'depNameTemplate'))
    .map((template) => template.split(/-?\{\{+[^{}]*\}\}+/))
    .filter((parts) => parts.join('') !== '')
    .map((parts) => new RegExp(`^${parts.map(escapeRegExp).join('.*')}$`));
}

function readLimit(limit: StringNode, { path, text }: ConfigFile): WrittenMinor {
  const [from, to] = LIMITS.map((form) => form.exec(limit.value)?.indices?.[1]).find(Boolean) ?? [];
  if (from === undefined || to === undefined) {
    throw new UserError(
      `The allowedVersions "${limit.value}" is ambiguous: it is not one upper limit. ` +
        'Write it as "/^1-34$/", "/^1\\\\.34$/", "<=1.34" or "<1.35".',
      { file: path, line: limit.loc.start.line },
    );
  }
  const exclusive = /^\s*<\s*v?1[.-]\d+(\.0)?\s*$/.test(limit.value);
  return { minor: Number(limit.value.slice(from, to)), ...sourceRange(text, limit, from, to), exclusive };
}
