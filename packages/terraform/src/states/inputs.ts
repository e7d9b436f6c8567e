import { posix } from 'node:path';
import { CONFIG_FILE } from '#core/config';
import { globMatcher, type PathMatcher } from '#core/globs';
import type { Violation } from '#core/job';
import { memoized } from '#core/memoized';
import { isWithin, nameOf } from '../modules/file-index.ts';
import { isModuleFile, LOCK_FILE } from '../modules/file-names.ts';
import type { ModuleGraph, ModuleNode } from '../modules/graph.ts';
import { locate, type Read, type Reads } from '../modules/reads.ts';
import type { Layout } from './layout.ts';
import type { State } from './state.ts';

/** One directory that a state loads, and what the code there reads. */
export interface Stop {
  directory: string;
  /** The directories that call it, nearest first and without the state's own. Absent for the state's own. */
  callers?: string[];
  /** Which of the directory's own files are loaded. */
  loads: PathMatcher;
  reads: Read[];
  unresolved: Violation[];
}

const ALWAYS_LOADED =
  /^(terraform\.(tfstate|tfvars(\.json)?)|.*\.auto\.tfvars(\.json)?|terragrunt(\.values)?\.hcl(\.json)?)$/;

const loadedByRoot = (file: string): boolean =>
  isModuleFile(file) || nameOf(file) === LOCK_FILE || ALWAYS_LOADED.test(nameOf(file));

/** With no `varFiles` to say otherwise, a var file beside a root may be passed to it. */
const maybeLoadedByRoot = (file: string): boolean => loadedByRoot(file) || /\.(tfvars(\.json)?|tfbackend)$/.test(file);

const watchMatcher = memoized((patterns: string) => globMatcher(patterns.split('\n').flatMap(withContents)));

function withContents(pattern: string): string[] {
  const plain = pattern.replace(/[^!].*/, (glob) => posix.normalize(glob)).replace(/\/$/, '');
  return [plain, `${plain}/**`];
}

/** The state's own directory, then every local module that it calls, nearest first. */
export async function stopsOf(state: State, layout: Layout): Promise<Stop[]> {
  const unit = layout.units.get(state.path);
  const sources = (unit?.sources ?? []).filter((source) => source.kind === 'local');
  const own: Stop = {
    directory: state.path,
    loads: state.settings.varFiles ? loadedByRoot : maybeLoadedByRoot,
    reads: [...(unit?.reads ?? []), ...configuredReads(state, layout)],
    unresolved: unit?.unresolved ?? [],
  };
  const stops = new Map([[state.path, own]]);
  const call = (from: Stop, directory: string | undefined, links: string[], loads: PathMatcher): void => {
    if (links.length > 0) from.reads = [...from.reads, { links, how: 'leads to a module that is called' }];
    if (directory === undefined || stops.has(directory)) return;
    const callers = from.callers ? [from.directory, ...from.callers] : [];
    stops.set(directory, { directory, callers, loads, reads: [], unresolved: [] });
  };
  for (const { directory, links } of sources) call(own, directory, links, loadedByRoot);

  // Terragrunt runs in a copy of the source with the unit's files laid over it.
  const copied = sources.map(({ directory }) => directory).filter((directory) => directory !== state.path);
  for (const stop of stops.values()) {
    const node = await layout.graph.module(stop.directory);
    const found: Reads[] = [node];
    if (node.files.some(({ facts }) => facts.paths.length > 0)) {
      for (const root of copied) found.push(await layout.graph.readsOf(node, root));
      const readsFromState = copied.includes(stop.directory)
        ? readsInOverlay(node, state.path, layout.graph)
        : layout.graph.readsOf(node, state.path);
      found.push(await readsFromState);
    }
    for (const { reads, unresolved } of found) {
      if (reads.length > 0) stop.reads = stop.reads.concat(reads);
      if (unresolved.length > 0) stop.unresolved = stop.unresolved.concat(unresolved);
    }
    for (const { path, links } of node.calls) call(stop, path, links, isModuleFile);
  }
  return [...stops.values()];
}

/** The files of a unit that its source finds beside its own. */
async function readsInOverlay(source: ModuleNode, unit: string, graph: ModuleGraph): Promise<Reads> {
  const { reads } = await graph.readsOf({ ...source, directory: unit }, unit);
  const isInUnit = ({ path, links }: Read): boolean => [path, ...links].some((found) => found && isWithin(found, unit));
  return { reads: reads.filter(isInUnit), unresolved: [] };
}

function configuredReads({ path, settings, terragrunt }: State, { scan: { index }, pins }: Layout): Read[] {
  const { varFiles = [], backendConfig = [], watch = [] } = settings;
  const named = (setting: string) => (file: string) => ({
    ...locate(index, file, path),
    how: `is under "${setting}" in ${CONFIG_FILE}`,
  });
  const reads: Read[] = [
    ...pins(path)
      .filter(({ program }) => terragrunt || program !== 'terragrunt')
      .map(({ file, program }) => ({ ...index.resolve(file), how: `pins the version of ${program}` })),
    ...varFiles.map(named('varFiles')),
    ...backendConfig.filter((value) => !value.includes('=')).map(named('backendConfig')),
  ];
  if (watch.length === 0) return reads;
  return [
    ...reads,
    { path: '.', links: [], only: watchMatcher(watch.join('\n')), how: `is under "watch" in ${CONFIG_FILE}` },
  ];
}
