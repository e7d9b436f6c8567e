import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { unique } from '#core/collections';
import { CONFIG_FILE } from '#core/config';
import { readText } from '#core/files';
import { relativePath } from '#core/paths';
import { someOf } from '#core/words';
import type { Invocation } from '../run/commands.ts';
import { dataFolderOf } from '../run/install.ts';

const manifestSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ Modules: v.array(v.object({ Key: v.optional(v.string(), ''), Dir: v.string() })) }),
);

/**
 * The directories from which init loaded code, from the repository's root. Those of downloaded modules are among
 * them. `source` is a unit's, as Terragrunt worked it out.
 */
export function loadedModules(invocation: Invocation, source: string | undefined): string[] {
  const { root, state, cwd } = invocation;
  const modules = recordedIn(dataFolderOf(invocation)).map(({ Dir }) => Dir);
  const found = state.terragrunt
    ? loadedByUnit(path.join(root, state.path), cwd, source ?? '.', modules)
    : modules.map((module) => path.resolve(cwd, module));
  return unique(found.filter(existsSync).map((each) => relativePath(realpathSync(root), realpathSync(each))));
}

/** The absolute directory of each module, by the names of the calls that lead to it. The root's is empty. */
export function moduleDirectories(invocation: Invocation): Map<string, string> {
  const recorded = [{ Key: '', Dir: '.' }, ...recordedIn(dataFolderOf(invocation))];
  return new Map(recorded.map(({ Key, Dir }) => [Key, path.resolve(invocation.cwd, Dir)]));
}

/** The path in a unit's `source`, which means something only if that is local. */
export const sourcePath = (source: string): string => source.replace(/^file:\/\//, '').replace(/\?.*/, '');

export function missedModulesProblem(directories: readonly string[]): string {
  return (
    `Init loaded ${someOf(directories)}, which discovery does not see this state call, so a change there would go ` +
    `unplanned. Add that to the state's "watch" in ${CONFIG_FILE}.`
  );
}

/** Terragrunt runs in a copy of the source, with the unit's files laid over it. A module may come from either. */
function loadedByUnit(unit: string, copy: string, source: string, modules: readonly string[]): string[] {
  const address = sourcePath(source);
  return ['.', ...modules].flatMap((module) => [
    // An absolute source is a symlink there, back into the repository.
    path.resolve(copy, module),
    path.resolve(unit, address, module),
    ...(module.startsWith('..') ? [] : [path.resolve(unit, module)]),
  ]);
}

/** There is no manifest where the root calls no module. */
function recordedIn(data: string): { Key: string; Dir: string }[] {
  const manifest = v.safeParse(manifestSchema, readText(path.join(data, 'modules', 'modules.json')));
  return manifest.success ? manifest.output.Modules : [];
}
