import type { ValueNode } from '@humanwhocodes/momoa';
import * as v from 'valibot';
import { UserError, type Location } from '#core/errors';
import { FileIndex } from '#core/file-index';
import type { JobContext } from '#core/job';
import { parseJson5, syntaxTree } from '#core/json5';
import { fromRoot } from '#core/paths';
import { readOne, type Tree } from '#core/tree';
import { currentRepository, type Repository } from '#github/repository';
import { objectsIn, optionOf, stringNodes, textsOf } from './nodes.ts';
import { locatePreset } from './presets.ts';

/** In Renovate's order: the first that exists is the config. */
export const CONFIG_FILES = [
  ...['renovate', '.github/renovate'].flatMap((stem) => [`${stem}.json`, `${stem}.jsonc`, `${stem}.json5`]),
  ...['.renovaterc', '.renovaterc.json', '.renovaterc.jsonc', '.renovaterc.json5', 'package.json'],
];

/** The repository's config, or a preset that it holds. */
export interface ConfigFile {
  kind: 'file';
  path: string;
  text: string;
  /** The settings, which need not be the whole file. */
  root: ValueNode;
}

/** A preset that we know only by its name. */
interface NamedPreset extends Location {
  kind: 'built-in' | 'remote';
  name: string;
}

export type Layer = ConfigFile | NamedPreset;

export interface RenovateConfig {
  /** The file that the search started from. */
  path: string;
  /** In the order that Renovate applies them, so later ones win. */
  layers: Layer[];
}

export interface ConfigSearch {
  /** Tells this repository's presets from those of others. */
  repository: Repository | undefined;
  /** Start from this file, and not from where Renovate looks. */
  file?: string;
}

export async function configSearch(
  { repository, 'renovate-config': file }: { repository?: Repository; 'renovate-config'?: string },
  context: JobContext,
): Promise<ConfigSearch> {
  return {
    repository: repository ?? (await currentRepository(context.env, context.git)),
    file: file && fromRoot(file, context),
  };
}

export async function readRenovateConfig(tree: Tree, search: ConfigSearch): Promise<RenovateConfig | undefined> {
  const main = await readFirst(tree, search.file === undefined ? CONFIG_FILES : [search.file]);
  if (!main) {
    if (search.file === undefined) return undefined;
    throw new UserError(`Input "renovate-config" names ${search.file}, which is not a file of this repository.`);
  }
  const ignored = textsOf(main.root, 'ignorePresets');
  const seen = new Set([identityOf(main)]);

  async function withPresets(file: ConfigFile): Promise<Layer[]> {
    const layers: Layer[] = [];
    for (const { value: name, loc } of [...objectsIn(file.root)].flatMap(({ object }) =>
      stringNodes(object, 'extends'),
    )) {
      if (ignored.includes(name)) continue;
      const layer = await readPreset(tree, name, { file: file.path, line: loc.start.line }, search.repository);
      if (layer.kind !== 'file') layers.push(layer);
      else if (!seen.has(identityOf(layer))) {
        seen.add(identityOf(layer));
        layers.push(...(await withPresets(layer)));
      }
    }
    return [...layers, file];
  }
  return { path: main.path, layers: await withPresets(main) };
}

function identityOf({ path, root }: ConfigFile): string {
  return `${path}:${root.loc.start.offset}`;
}

async function readPreset(tree: Tree, name: string, at: Location, repository: Repository | undefined): Promise<Layer> {
  const preset = locatePreset(name, at.file, repository);
  if (!('files' in preset)) return { kind: preset.kind, name, ...at };
  const file = await readFirst(tree, preset.files);
  const root = preset.keys.reduce<ValueNode | undefined>(optionOf, file?.root);
  if (file && root) return { ...file, root };
  if (preset.kind === 'maybe-here') return { kind: 'remote', name, ...at };
  const missing = file ? `${file.path} has no "${preset.keys.join('/')}"` : `there is no ${preset.files.join(' or ')}`;
  throw new UserError(`The preset "${name}" belongs to this repository, but ${missing}.`, at);
}

async function readFirst(tree: Tree, candidates: readonly string[]): Promise<ConfigFile | undefined> {
  const index = await FileIndex.of(tree);
  for (const path of candidates.flatMap((candidate) => index.realFile(candidate) ?? [])) {
    const written = (await readOne(tree, path)) ?? '';
    const text = written.trim() === '' ? '{}' : written;
    parseJson5(text, path, v.looseObject({}));
    const whole = syntaxTree(text, path);
    const root = path === 'package.json' ? optionOf(whole, 'renovate') : whole;
    if (root) return { kind: 'file', path, text, root };
  }
  return undefined;
}
