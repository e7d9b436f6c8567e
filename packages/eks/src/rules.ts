import type { ObjectNode, StringNode } from '@humanwhocodes/momoa';
import type { ConfigFile } from '#bots/renovate/config';
import { objectsIn, sourceRange, stringNodes, textsOf } from '#bots/renovate/nodes';
import { UserError } from '#core/errors';
import type { ClusterEnvironment } from './environments.ts';
import { clusterNames, subjectOf } from './rule-subject.ts';
import { isTemplate, type Setting, type WrittenMinor } from './setting.ts';

/** The forms that set an upper limit with one version. The group is its minor. */
const LIMITS = [
  /^\/\^?\(?(?:v\??)?1(?:\\?[.-]|\[[\\.-]+\])(\d\d)(?!\d)[^|]*\/i?$/d,
  /^\s*(?:<=?|==?|~)?\s*v?1[.-](\d\d)(?:\.(?:\d+|[x*]))?\s*$/d,
];

/** The `allowedVersions` of the rules that are about EKS clusters. */
export function rulesIn(files: readonly ConfigFile[], environments: ClusterEnvironment[]): Setting[] {
  const clusters = clusterNames(files, environments);
  return files.flatMap((file) =>
    [...objectsIn(file.root)].flatMap(({ object: rule }): Setting[] => {
      const [limit] = stringNodes(rule, 'allowedVersions');
      if (!limit || isForOneVersion(rule)) return [];
      const scope = subjectOf(rule, limit.value, clusters);
      if (scope === 'others') return [];
      const setting = {
        kind: 'rule',
        file: file.path,
        line: limit.loc.start.line,
        written: limit.value,
        environments,
        decidedBy: 'all',
        reason: 'a rule is for every cluster',
      } as const;
      if (isTemplate(limit.value, setting)) return [setting];
      if (scope === 'mixed') {
        const problem = 'This allowedVersions is ambiguous: its rule can match EKS and other packages too.';
        const remedy = 'Give EKS a rule of its own, with matchPackageNames of "amazon-eks" or "aws/eks-distro".';
        throw new UserError(`${problem} ${remedy}`, setting);
      }
      return [{ ...setting, version: readLimit(limit, file) }];
    }),
  );
}

/** A ladder of rules, one for each version, is right whatever the clusters run. */
function isForOneVersion(rule: ObjectNode): boolean {
  const current = textsOf(rule, 'matchCurrentVersion', 'matchCurrentValue');
  return current.some((text) => LIMITS.some((form) => form.test(text)));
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
  const exclusive = /^\s*<\s*v?1[.-]\d+(\.[0x*])?\s*$/.test(limit.value);
  return { minor: Number(limit.value.slice(from, to)), ...sourceRange(text, limit, from, to), exclusive };
}
