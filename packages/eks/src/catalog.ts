import { statSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { UserError } from '#core/errors';
import { readText, withoutBom } from '#core/files';
import type { JobContext } from '#core/job';
import type { SizeLimit } from '#core/limits';
import { download, withoutSecrets } from './download.ts';
import { compareBuilds, parseMinor, type Minor } from './versions.ts';

interface AddonBuild {
  build: string;
  clusters: Minor[];
  /** The clusters on which EKS installs it unless told otherwise. */
  defaultFor: Minor[];
}

/** Each add-on's builds, newest first. */
export type Catalog = ReadonlyMap<string, AddonBuild[]>;

const CATALOG_SIZE: SizeLimit = { bytes: 64 * 1024 * 1024, label: 'the limit of 64 MiB for an add-on catalog' };
const DOWNLOAD_TIMEOUT_MS = 30_000;

/** `{addon}`, or Renovate's `{{packageName}}`, so that a datasource's address can be pasted. */
const PLACEHOLDER = /\{+\s*\w+\s*\}+/g;

const addonSchema = v.object({
  addonName: v.optional(v.string()),
  addonVersions: v.array(
    v.object({
      addonVersion: v.string(),
      compatibilities: v.array(v.object({ clusterVersion: v.string(), defaultVersion: v.optional(v.boolean()) })),
    }),
  ),
});

const documentSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([addonSchema, v.object({ addons: v.array(addonSchema) })]),
);

type Addon = v.InferOutput<typeof addonSchema>;

/** Looks up these add-ons. One that the catalog lacks is left out. */
export async function readCatalog(place: string, names: readonly string[], context: JobContext): Promise<Catalog> {
  const isUrl = /^https?:\/\//i.test(place);
  const addressesOf = isUrl ? (name: string) => [place.replace(PLACEHOLDER, name)] : filesOf(place, context.directory);
  const documents = new Map<string, Addon[]>();

  async function addonsAt(address: string): Promise<Addon[]> {
    const text = isUrl
      ? await download(address, { limit: CATALOG_SIZE, timeoutMs: DOWNLOAD_TIMEOUT_MS, signal: context.signal })
      : readText(path.resolve(context.directory, address), CATALOG_SIZE, address);
    return text === undefined ? [] : parseDocument(text, isUrl ? withoutSecrets(address) : address);
  }

  const catalog = new Map<string, AddonBuild[]>();
  // The names come from the change under review, and go into a path or an address.
  for (const name of new Set(names.filter((candidate) => /^\w[\w-]*$/.test(candidate)))) {
    for (const address of addressesOf(name)) {
      const addons = documents.get(address) ?? (await addonsAt(address));
      documents.set(address, addons);
      const entries = addons.filter(({ addonName }) => (addonName ? addonName === name : address !== place));
      if (entries.length > 0) catalog.set(name, buildsOf(entries));
    }
  }
  return catalog;
}

function filesOf(place: string, directory: string): (name: string) => string[] {
  if (place.match(PLACEHOLDER)) return (name) => [place.replace(PLACEHOLDER, name)];
  const stats = statSync(path.resolve(directory, place), { throwIfNoEntry: false });
  if (!stats) throw new UserError(`Input "addon-catalog" names "${place}", which is no file, folder or URL.`);
  if (!stats.isDirectory()) return () => [place];
  return (name) =>
    [`${name}.json`, `${name}/addon.json`, `data/${name}/addon.json`].map((file) => path.join(place, file));
}

function parseDocument(text: string, file: string): Addon[] {
  const result = v.safeParse(documentSchema, withoutBom(text));
  if (result.success) return 'addons' in result.output ? result.output.addons : [result.output];
  const cause =
    result.issues[0].type === 'parse_json' ? 'It is not JSON in UTF-8.' : 'Its fields are not the expected ones.';
  throw new UserError(
    `Not an add-on catalog. ${cause} Give the JSON output of \`aws eks describe-addon-versions\`, or one of its "addons".`,
    { file },
  );
}

function buildsOf(entries: readonly Addon[]): AddonBuild[] {
  const minors = (clusters: { clusterVersion: string }[]): Minor[] =>
    clusters.flatMap(({ clusterVersion }) => parseMinor(clusterVersion) ?? []);
  return entries
    .flatMap(({ addonVersions }) => addonVersions)
    .map(({ addonVersion, compatibilities }) => ({
      build: addonVersion,
      clusters: minors(compatibilities),
      defaultFor: minors(compatibilities.filter(({ defaultVersion }) => defaultVersion)),
    }))
    .sort((one, other) => compareBuilds(other.build, one.build));
}
