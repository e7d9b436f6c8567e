import { by } from '#core/collections';
import { CONFIG_FILE, settingsLookup, type Config, type Settings } from '#core/config';
import { globMatcher } from '#core/globs';
import { LimitError, MAX_STATES } from '#core/limits';
import type { Tree } from '#core/tree';
import { count } from '#core/words';
import { childOf, parentOf, upwardsFrom } from '../modules/file-index.ts';
import { isModuleFile, LOCK_FILE } from '../modules/file-names.ts';
import { ModuleGraph } from '../modules/graph.ts';
import { isDownloaded, scanTree, type Scan, type ScanOptions } from '../modules/scan.ts';
import { terragruntFiles } from '../terragrunt/files.ts';
import { readUnit, type Unit } from '../terragrunt/unit.ts';
import { readPins, type PinLookup } from './pinned-version.ts';
import type { State } from './state.ts';

/** The states of one tree, and all that is needed to tell what they read. */
export interface Layout {
  states: State[];
  /** Why each root is one, by directory. */
  roots: ReadonlyMap<string, string>;
  units: ReadonlyMap<string, Unit>;
  graph: ModuleGraph;
  scan: Scan;
  pins: PinLookup;
  isExcluded: (directory: string) => boolean;
}

export async function readLayout(tree: Tree, config: Config, options?: ScanOptions): Promise<Layout> {
  const scan = await scanTree(tree, options);
  const graph = new ModuleGraph(scan);
  const units = await readUnits(tree, scan);
  const excluded = globMatcher(config.exclude);
  const isExcluded = (directory: string): boolean =>
    config.exclude.length > 0 &&
    upwardsFrom(directory).some((above) => (above !== '.' || directory === '.') && excluded(above));

  const roots = await findRoots(scan, graph, units, config);
  for (const directory of roots.keys()) if (isExcluded(directory)) roots.delete(directory);
  const settingsOf = settingsLookup(config);
  const states = [...roots.keys()].flatMap((path) => statesOf(path, units.has(path), settingsOf(path)));
  if (states.length > MAX_STATES) {
    throw new LimitError(
      `${count(states.length, 'state')} are past the limit of ${count(MAX_STATES, 'state')}. Leave some out with "exclude" in ${CONFIG_FILE}.`,
    );
  }
  return { states: states.sort(by(({ id }) => id)), roots, units, graph, scan, pins: await readPins(tree), isExcluded };
}

/** A `terragrunt.hcl` that others include is their parent, not a unit. */
async function readUnits(tree: Tree, { index }: Scan): Promise<Map<string, Unit>> {
  const { unitFiles } = await terragruntFiles(tree);
  const units = new Map<string, Unit>();
  for (const file of unitFiles) units.set(parentOf(file), await readUnit(tree, parentOf(file)));
  const included = new Set([...units.values()].flatMap((unit) => unit.includes));
  for (const file of unitFiles) if (included.has(file) && !index.isSymlink(file)) units.delete(parentOf(file));
  return units;
}

async function findRoots(
  { index }: Scan,
  graph: ModuleGraph,
  units: ReadonlyMap<string, Unit>,
  config: Config,
): Promise<Map<string, string>> {
  const roots = new Map<string, string>();
  const called = new Set<string | undefined>();
  const directories = [...index.directories()].filter(
    (path) => !isDownloaded(path) && index.filesIn(path).some(isModuleFile),
  );
  for (const directory of directories) {
    const { backend, calls } = await graph.module(directory);
    if (backend) roots.set(directory, 'It has a backend or cloud block.');
    for (const { path } of calls) if (path !== directory) called.add(path);
  }
  for (const { directory, sources, includes } of units.values()) {
    roots.set(directory, 'It is a Terragrunt unit.');
    for (const source of sources) if (source.kind === 'local') called.add(source.directory);
    for (const file of includes) if (/(^|\/)terragrunt\.hcl(\.json)?$/.test(file)) called.add(parentOf(file));
  }
  const included = globMatcher(config.include);
  for (const directory of directories.filter((path) => !roots.has(path))) {
    if (!called.has(directory) && index.realFile(childOf(directory, LOCK_FILE))) {
      roots.set(directory, 'It has a lock file, and no module calls it.');
    } else if (included(directory)) roots.set(directory, `It is under "include" in ${CONFIG_FILE}.`);
  }
  return roots;
}

function statesOf(path: string, terragrunt: boolean, settings: Settings): State[] {
  const filledIn = (workspace: string): Settings => {
    const fill = (text: string): string =>
      text.replace(/\{(path|workspace)\}/g, (name) => (name === '{path}' ? path : workspace));
    const { varFiles, backendConfig, watch, matrix } = settings;
    const values = Object.entries(matrix ?? {}).map(
      ([key, value]) => [key, typeof value === 'string' ? fill(value) : value] as const,
    );
    return {
      ...settings,
      ...(varFiles && { varFiles: varFiles.map(fill) }),
      ...(backendConfig && { backendConfig: backendConfig.map(fill) }),
      ...(watch && { watch: watch.map(fill) }),
      ...(matrix && { matrix: Object.fromEntries(values) }),
    };
  };
  const workspaces = [...new Set(settings.workspaces)];
  if (workspaces.length === 0) return [{ id: path, path, terragrunt, settings: filledIn('default') }];
  return workspaces.map((workspace) => ({
    id: `${path}:${workspace}`,
    path,
    workspace,
    terragrunt,
    settings: filledIn(workspace),
  }));
}
