import { unique } from '#core/collections';
import { formatLocation, UserError } from '#core/errors';
import { isWithin, parentOf } from '#core/paths';
import type { Tree } from '#core/tree';
import { count } from '#core/words';
import { addonPinsIn, type AddonPin } from './addon-pins.ts';
import type { SourceFile } from './assignments.ts';
import { asPin, clusterPinsIn, type ClusterPin } from './cluster-pins.ts';
import { resolveDefaults } from './defaults.ts';
import { nameEnvironments, refuseConflicts, type ClusterEnvironment } from './environments.ts';
import { ownershipLookup, type OwnershipLookup } from './ownership.ts';
import { readRoots } from './roots.ts';
import { readSources, type PinSearch, type Sources } from './sources.ts';

/** The clusters and add-ons that a tree pins. */
export interface Fleet {
  environments: ClusterEnvironment[];
  addons: AddonPin[];
  /** The Terraform files that speak of these clusters. */
  files: SourceFile[];
  /** Every Terraform file. */
  paths: string[];
  ownershipOf: OwnershipLookup;
}

const USUAL_KEYS = ['cluster_version', 'kubernetes_version', 'eks_cluster_version', 'eks_version', 'cluster_versions'];

/** Refuses whatever would leave a cluster's version in doubt. */
export async function readFleet(tree: Tree, search: PinSearch): Promise<Fleet> {
  const sources = await readSources(tree, search);
  const clusters = clustersOf(sources, search);
  const [error] = [...sources.errors, ...clusters.errors];
  if (error) throw error;
  if (clusters.environments.length === 0) throw await noVersion(tree, search);
  refuseConflicts(clusters.environments);
  return fleetOf(tree, sources, clusters);
}

/** Reads what it can, since the change under review may be the one that repairs the rest. */
export async function readEarlierFleet(
  tree: Tree,
  search: PinSearch,
  now: Fleet,
): Promise<Fleet & { unread: UserError[] }> {
  // A pin that the change marks was unmarked before, so look under its key too.
  const keys = now.environments.flatMap(({ pins }) => pins.map((pin) => pin.keys.join('.')));
  const wider = { ...search, keys: unique([...search.keys, ...keys]) };
  const sources = await readSources(tree, wider);
  return { ...(await fleetOf(tree, sources, clustersOf(sources, wider))), unread: sources.errors };
}

/** The files that `Fleet.files` would hold, for a tree whose versions do not matter. */
export async function readPinnedFiles(tree: Tree, search: PinSearch): Promise<SourceFile[]> {
  return clustersOf(await readSources(tree, search), search).files;
}

type Clusters = Pick<Fleet, 'environments' | 'files'> & { errors: UserError[] };

async function fleetOf(tree: Tree, sources: Sources, { environments, files }: Clusters): Promise<Fleet> {
  const ownershipOf = ownershipLookup(environments, await readRoots(tree, sources, environments), sources);
  const found = { files, paths: sources.paths, ownershipOf };
  return { environments, addons: addonPinsIn(found), ...found };
}

function clustersOf(sources: Sources, search: PinSearch): Clusters {
  const pinsWhere = (wanted: boolean): ReturnType<typeof clusterPinsIn> =>
    clusterPinsIn(
      sources.parsed.filter(({ path }) => sources.isVersionFile(path) === wanted),
      search.keys,
    );
  const { pins, errors } = pinsWhere(true);
  const environments = nameEnvironments(resolveDefaults(pins, sources));
  const others = pinsWhere(false).pins;
  const files = sources.parsed.filter(
    ({ path }) => sources.isVersionFile(path) || !isOfOtherCluster(path, others, pins),
  );
  return { environments, files, errors };
}

/** A cluster that `version-files` leaves out takes its add-ons and their filters with it. */
function isOfOtherCluster(path: string, others: readonly ClusterPin[], ours: readonly ClusterPin[]): boolean {
  return others.some(({ file }) => {
    const folder = parentOf(file);
    return file === path || (isWithin(path, folder) && !ours.some((pin) => isWithin(pin.file, folder)));
  });
}

async function noVersion(tree: Tree, search: PinSearch): Promise<UserError> {
  const { parsed, paths, isVersionFile } = await readSources(tree, { ...search, keys: USUAL_KEYS });
  const kind = search.files.length > 0 ? `matching ${search.files.join(', ')}` : 'ending in .tf, .tfvars or .hcl';
  const named = search.keys.length > 0 ? `, or under the name ${search.keys.join(' or ')},` : '';
  const problem =
    `Found no cluster version. Looked for a value such as "1.33" or "1-33" marked "# renovate:eks"${named} ` +
    `in ${count(paths.filter(isVersionFile).length, 'file')} ${kind}.`;

  for (const pin of parsed.filter(({ path }) => isVersionFile(path)).flatMap((file) => file.assignments)) {
    const key = USUAL_KEYS.find((name) => pin.keys.includes(name));
    if (key && asPin(pin))
      return new UserError(`${problem} If ${formatLocation(pin)} is one, set "version-key" to ${key}.`);
  }
  return new UserError(`${problem} Mark the version, or name it with "version-key".`);
}
