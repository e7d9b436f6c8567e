import {
  attributeOf,
  blocksOf,
  entryOf,
  stringOf,
  withDescendants,
  type Block,
  type Body,
  type Expression,
} from '#terraform/hcl/syntax';

/** An add-on whose version follows its releases. */
export interface FloatingAddon {
  cause: string;
  line: number;
}

export function floatingAddons(body: Body): FloatingAddon[] {
  return [...fromDataSources(body), ...fromMaps(body)];
}

function fromDataSources(body: Body): FloatingAddon[] {
  return blocksOf(body, 'data')
    .filter(({ labels }) => labels[0] === 'aws_eks_addon_version')
    .map(({ line }) => ({ cause: 'An add-on version comes from the aws_eks_addon_version data source', line }));
}

/** Add-ons given to a module as a map, directly or through locals, inputs, a variable's default or a var file. */
function fromMaps(body: Body): FloatingAddon[] {
  const holders = [body, ...body.blocks];
  return holders.flatMap((holder) =>
    addonMaps(holder).flatMap(({ name, value }) =>
      [...withDescendants(value)].flatMap((settings) => {
        if (settings.kind !== 'object') return [];
        return settings.entries.flatMap(({ key, value: addon }) => {
          // The EKS module looks up the version of every add-on that has none.
          const looksUp = settings === value && isEksModule(holder) && /^(cluster_)?addons$/.test(name);
          return whyFloating(stringOf(key) ?? 'An add-on', addon, looksUp) ?? [];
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

function whyFloating(name: string, addon: Expression, looksUp: boolean): FloatingAddon | undefined {
  if (addon.kind !== 'object' || entryOf(addon, 'addon_version')) return undefined;
  const mostRecent = entryOf(addon, 'most_recent');
  if (mostRecent?.kind === 'literal' && mostRecent.value === true)
    return { cause: `${name} is set to most_recent`, line: mostRecent.line };
  return looksUp
    ? { cause: `${name} has no addon_version and the EKS module looks one up`, line: addon.line }
    : undefined;
}
