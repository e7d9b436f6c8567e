import { CONFIG_FILES, readRenovateConfig, type ConfigSearch, type Layer } from '#bots/renovate/config';
import { uniqueBy } from '#core/collections';
import { UserError } from '#core/errors';
import type { Tree } from '#core/tree';
import { someOf } from '#core/words';
import { filtersInComments, filtersInConfig } from './filters.ts';
import type { Fleet } from './fleet.ts';
import { rulesIn } from './rules.ts';
import type { Setting } from './setting.ts';

export interface RenovateSettings {
  all: Setting[];
  /** The config and its presets. Empty if there is no config. */
  layers: Layer[];
}

/** Every rule and filter of a tree. */
export async function readSettings(tree: Tree, search: ConfigSearch, fleet: Fleet): Promise<RenovateSettings> {
  const layers = (await readRenovateConfig(tree, search))?.layers ?? [];
  const configs = layers.filter((layer) => layer.kind === 'file');
  const found = [
    ...rulesIn(configs, fleet.environments),
    ...configs.flatMap((file) => filtersInConfig(file, configs, fleet)),
    ...fleet.files.flatMap((file) => filtersInComments(file, fleet)),
  ];
  // A file can be extended both whole and in part.
  return {
    all: uniqueBy(found, ({ file, line, written, version }) => `${file}:${line}:${version?.start ?? written}`),
    layers,
  };
}

export function refuseEmpty({ all, layers }: RenovateSettings): void {
  if (all.length > 0) return;
  const read = layers.flatMap((layer) => (layer.kind === 'file' ? [layer.path] : []));
  const remote = layers.flatMap((layer) => (layer.kind === 'remote' ? [layer.name] : []));
  const sentences = [
    'Found no rule or filter to keep in step. Looked for "allowedVersions" in a rule for aws/eks-distro or amazon-eks,',
    `and for an add-on filter ("clusterVersion" or "kubernetesVersion"), in ${[...read, 'Terraform comments'].join(', ')}.`,
    read.length === 0 && `There is no Renovate config at ${CONFIG_FILES.join(', ')}.`,
    remote.length > 0 && `Not read, since it is in another repository: ${someOf(remote)}.`,
    'If the config is elsewhere in this repository, name it with "renovate-config".',
  ];
  throw new UserError(sentences.filter(Boolean).join(' '));
}
