import { unique } from '#core/collections';
import type { Change } from '#core/change';
import { memoized } from '#core/memoized';
import type { Tree } from '#core/tree';
import { moduleLoader, type Module, type ModuleCall, type ModuleLoader } from '../modules/load.ts';
import type { State } from '../states/state.ts';
import type { Tool } from '../tool.ts';
import { within } from './addresses.ts';
import { mayCross, sameModule, type ModuleRelease } from './module-versions.ts';
import type { Recipe } from './recipe.ts';

export interface CallSite {
  call: ModuleCall;
  /** The module that makes the call. */
  module: Module;
}

/** A call of a remote module, by one way from a root. */
export interface RemoteCall extends CallSite, ModuleRelease {
  /** Without keys, such as `module.platform.module.eks`. */
  address: string;
  /** The calls of local modules that lead to it, from the root. */
  through: CallSite[];
}

export type CallFinder = (state: State) => Promise<RemoteCall[]>;

/** `tool` is for states whose settings name none. */
export function callFinder(tree: Tree, tool: Tool): CallFinder {
  const loaderFor = memoized((program: Tool) => moduleLoader(tree, program));
  return (state) => remoteCalls(loaderFor(state.settings.tool ?? tool), state.path, []);
}

async function remoteCalls(loader: ModuleLoader, directory: string, through: CallSite[]): Promise<RemoteCall[]> {
  if (through.some(({ module }) => module.directory === directory)) return [];
  const module = await loader.module(directory);
  const found: RemoteCall[] = [];
  for (const call of module.calls) {
    const way = [...through, { call, module }];
    const { source, version } = call;
    if (call.directory !== undefined) found.push(...(await remoteCalls(loader, call.directory, way)));
    else if (source !== undefined) {
      const address = way.reduce((outer, site) => within(outer, `module.${site.call.name}`), '');
      found.push({ call, module, source, version, address, through });
    }
  }
  return found;
}

export function isCallOf({ sources }: Pick<Recipe, 'sources'>, { source }: ModuleRelease): boolean {
  return sources.some((known) => sameModule(known, source));
}

/** Gives the addresses of a state's calls that a change takes across a recipe's major. */
export function crossingFinder(change: Change, tool: Tool): (state: State, recipe: Recipe) => Promise<string[]> {
  const [callsBefore, callsAfter] = [callFinder(change.before, tool), callFinder(change.after, tool)];
  return async (state, recipe) => crossingCalls(await callsBefore(state), await callsAfter(state), recipe);
}

/** A call that is renamed as it is upgraded counts under both names, since a plan deletes under the old one. */
function crossingCalls(before: readonly RemoteCall[], after: readonly RemoteCall[], recipe: Recipe): string[] {
  const gone = before.filter((old) => isCallOf(recipe, old) && !after.some(({ address }) => address === old.address));
  const addresses = after.flatMap((call) => {
    const same = before.find(({ address }) => address === call.address);
    if (!isCallOf(recipe, call) && !(same && isCallOf(recipe, same))) return [];
    const crossed = (same ? [same] : gone).filter((old) => mayCross(old, call, recipe.major));
    return crossed.flatMap((old) => [call.address, old.address]);
  });
  return unique(addresses);
}
