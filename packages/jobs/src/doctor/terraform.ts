import type { PathMatcher } from '#core/globs';
import { parentOf } from '#core/paths';
import type { Tree } from '#core/tree';
import { isConfiguration, isNativeModuleFile } from '#terraform/files/kinds';
import { parseFile, parseHcl } from '#terraform/hcl/parser';
import {
  attributeOf,
  blocksOf,
  entryOf,
  HclSyntaxError,
  stringOf,
  withDescendants,
  type Block,
  type Body,
  type Expression,
} from '#terraform/hcl/syntax';
import { skipped, type CheckResult, type Finding } from './finding.ts';

// Most files of a large repository hold none of these, and need no parsing.
const WORTH_PARSING = /addon|^\s*provider\s|"provider"\s*:|\0/m;

/** Checks what is written in Terraform and Terragrunt files, but for the folders that the config excludes. */
export async function checkTerraform(tree: Tree, isExcluded: PathMatcher): Promise<CheckResult[]> {
  const paths = [...(await tree.files())]
    .filter(([file, kind]) => kind === 'file' && !isExcluded(parentOf(file)))
    .map(([file]) => file)
    .filter(isConfiguration);
  const results: CheckResult[] = [];
  for (const [file, text] of await tree.read(paths.sort())) {
    if (!WORTH_PARSING.test(text)) continue;
    try {
      const body = await parseFile(text, file);
      results.push(...findingsIn(body, file));
      for (const code of generatedCode(body)) results.push(...findingsIn(await parseHcl(code, file), file));
    } catch (error) {
      if (!(error instanceof HclSyntaxError)) throw error;
      results.push(...skipped(['addon-versions', 'provider-versions'], error.message));
    }
  }
  return results;
}

function findingsIn(body: Body, file: string): Finding[] {
  return [...providerVersions(body, file), ...addonLookups(body, file), ...floatingAddons(body, file)];
}

/** What Terragrunt's `generate` heredocs write, on the lines that it has in the file. Interpolations become `null`. */
function generatedCode(body: Body): string[] {
  return blocksOf(body, 'generate').flatMap((block) => {
    const contents = attributeOf(block, 'contents');
    if (!contents || !isNativeModuleFile(stringOf(attributeOf(block, 'path')) ?? 'main.tf')) return [];
    const parts = contents.kind === 'template' ? contents.parts : [contents];
    const code = parts.map((part) => stringOf(part) ?? 'null').join('');
    // An interpolation alone on its line stands for whole attributes or blocks.
    return WORTH_PARSING.test(code) ? '\n'.repeat(contents.line) + code.replace(/^[ \t]*null(?=\s*$)/gm, '') : [];
  });
}

function providerVersions(body: Body, file: string): Finding[] {
  return blocksOf(body, 'provider').flatMap((provider): Finding[] => {
    const version = attributeOf(provider, 'version');
    if (!version) return [];
    return [
      {
        check: 'provider-versions',
        message: `The version of ${provider.labels.join('.')} is set in its provider block, which Terraform deprecates.`,
        fix: "Move it to terraform { required_providers { … } }, so that an update need not touch the provider's settings.",
        file,
        line: version.line,
      },
    ];
  });
}

function drifting(cause: string, file: string, line: number): Finding {
  return {
    check: 'addon-versions',
    message: `${cause}, so the state drifts at each release of the add-on.`,
    fix: 'Pin addon_version to a build and let Renovate update it, as examples/eks does.',
    file,
    line,
  };
}

function addonLookups(body: Body, file: string): Finding[] {
  return blocksOf(body, 'data')
    .filter(({ labels }) => labels[0] === 'aws_eks_addon_version')
    .map(({ line }) => drifting('An add-on version comes from the aws_eks_addon_version data source', file, line));
}

/** Add-ons given to a module as a map, directly or through locals, inputs, a variable's default or a var file. */
function floatingAddons(body: Body, file: string): Finding[] {
  const holders = [body, ...body.blocks];
  return holders.flatMap((holder) =>
    addonMaps(holder).flatMap(({ name, value }) =>
      [...withDescendants(value)].flatMap((settings) => {
        if (settings.kind !== 'object') return [];
        return settings.entries.flatMap(({ key, value: addon }) => {
          // The EKS module looks up the version of every add-on that has none.
          const looksUp = settings === value && isEksModule(holder) && /^(cluster_)?addons$/.test(name);
          const cause = whyFloating(stringOf(key) ?? 'An add-on', addon, looksUp);
          return cause ? [drifting(cause.text, file, cause.line)] : [];
        });
      }),
    ),
  );
}

function addonMaps(holder: Body | Block): { name: string; value: Expression }[] {
  const variable = 'type' in holder && holder.type === 'variable' ? holder.labels[0] : undefined;
  const attributes = holder.attributes.map(({ name, value }) => ({ name: variable ?? name, value }));
  const nested = attributes
    .flatMap(({ value }) => (value.kind === 'object' ? value.entries : []))
    .map(({ key, value }) => ({ name: stringOf(key) ?? '', value }));
  const named = [...attributes, ...nested].filter(({ name }) => /addons$/.test(name));
  return named.filter(
    ({ value }) =>
      !named.some((outer) => outer.value !== value && outer.value.start <= value.start && value.end <= outer.value.end),
  );
}

function isEksModule(holder: Body | Block): boolean {
  const source = 'type' in holder && holder.type === 'module' ? stringOf(attributeOf(holder, 'source')) : undefined;
  return /terraform-aws-modules\/(eks\/aws$|terraform-aws-eks\b)/.test(source ?? '');
}

function whyFloating(name: string, addon: Expression, looksUp: boolean): { text: string; line: number } | undefined {
  if (addon.kind !== 'object' || entryOf(addon, 'addon_version')) return undefined;
  const mostRecent = entryOf(addon, 'most_recent');
  if (mostRecent?.kind === 'literal' && mostRecent.value === true)
    return { text: `${name} is set to most_recent`, line: mostRecent.line };
  return looksUp
    ? { text: `${name} has no addon_version and the EKS module looks one up`, line: addon.line }
    : undefined;
}
