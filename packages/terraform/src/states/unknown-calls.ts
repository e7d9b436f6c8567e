import { CONFIG_FILE } from '#core/config';
import { formatLocation, type Location } from '#core/errors';
import type { PathMatcher } from '#core/globs';
import type { Violation } from '#core/job';
import { isKnown } from '../hcl/evaluate.ts';
import { childOf, parentOf } from '../modules/file-index.ts';
import { LOCK_FILE } from '../modules/file-names.ts';
import type { Read } from '../modules/reads.ts';
import { isDownloaded } from '../modules/scan.ts';
import type { CallWalk, UnknownCall } from '../modules/walk.ts';
import type { Layout } from './layout.ts';
import { calledDirectories } from './roots.ts';

const REMEDY = `Name what it reads under "watch" in ${CONFIG_FILE}.`;
const ANY_CODE = "each change to Terraform code outside a root's own files affects the states that use it";

interface AnyModule {
  directories: ReadonlySet<string>;
  /** Submodules, and symlinks to those directories. */
  links: string[];
}

const anyModules = new WeakMap<Layout, Promise<AnyModule>>();

/** Leads each unknown call to the modules in its known folder, and to those under `watch`. */
export async function followUnknownCalls(walk: CallWalk, { graph, scan }: Layout, watch?: PathMatcher): Promise<void> {
  const isWatched = (directory: string): boolean => scan.index.filesIn(directory).some((file) => watch?.(file));
  const watched = watch ? graph.modulesWithin('.').filter(isWatched) : [];
  const seen = new Set<string>();
  // The list grows as it is gone through.
  for (const call of walk.unknown) {
    const key = `${formatLocation(call)}\n${call.folder ?? ''}`;
    if (seen.has(key)) continue;
    seen.add(key);
    await walk.assume(call, call.folder === undefined ? watched : [...graph.reachableWithin(call.folder), ...watched]);
  }
}

/** The code that a source may lead to when nothing is known of it. `loads` picks the files of a directory. */
export async function anyModuleRead(layout: Layout, source: Required<Location>, loads: PathMatcher): Promise<Read> {
  const found = anyModules.get(layout) ?? findAnyModule(layout);
  anyModules.set(layout, found);
  const { directories, links } = await found;
  const only = (file: string): boolean => directories.has(parentOf(file)) && loads(file);
  const how = `may be in a module that this state calls, since the source at ${formatLocation(source)} cannot be worked out`;
  return { path: '.', links, only, how };
}

/** The Terragrunt files that an include may lead to when nothing is known of it. */
export function anyConfigRead({ roots }: Layout, include: Required<Location>): Read {
  const only = (file: string): boolean =>
    /\.hcl(\.json)?$/.test(file) && !file.endsWith(LOCK_FILE) && !isDownloaded(file) && !roots.has(parentOf(file));
  const how = `may be included, since the include at ${formatLocation(include)} cannot be worked out`;
  return { path: '.', links: [], only, how };
}

/** A root is left out unless it is seen to be called. Otherwise no update would touch one state alone. */
async function findAnyModule({ scan: { index }, graph, units, roots }: Layout): Promise<AnyModule> {
  const called = await calledDirectories({ index, graph, units });
  const directories = new Set(graph.modulesWithin('.').filter((path) => !roots.has(path) || called.has(path)));
  const leadsToModule = (link: string): boolean => {
    const { path } = index.resolve(link);
    return path !== undefined && graph.modulesWithin(path).some((directory) => directories.has(directory));
  };
  return { directories, links: [...index.submodules(), ...[...index.symlinks()].filter(leadsToModule)] };
}

export function unknownSource({ file, line, target, folder }: UnknownCall): Violation {
  const problem = isKnown(target) ? 'leads to code that cannot be seen in this repository' : 'cannot be worked out';
  const message =
    folder === undefined
      ? `This module source ${problem}, so ${ANY_CODE}. ${REMEDY}`
      : `This module source is computed, so every module in ${childOf(folder, '')} counts as called. ` +
        `If it can lead elsewhere, name those modules under "watch" in ${CONFIG_FILE}.`;
  return { file, line, message };
}

export function unknownInclude({ file, line }: Required<Location>): Violation {
  return { file, line, message: `What this includes cannot be read, so ${ANY_CODE}. ${REMEDY}` };
}
