import type { Change } from '#core/change';
import { unique } from '#core/collections';
import { memoized } from '#core/memoized';
import type { Tree } from '#core/tree';
import { within } from '../../addresses/resources.ts';
import { attributeOf } from '../../hcl/syntax.ts';
import { moduleLoader, type Module, type ModuleCall, type ModuleLoader } from '../../modules/load.ts';
import type { ConfiguredModule } from '../../plan/plan-json.ts';
import type { Tool } from '../../run/tool.ts';
import type { State } from '../../states/state.ts';
import { readUnit } from '../../terragrunt/unit.ts';
import { mayCross, sameModule, type ModuleRelease } from '../../versions/module-versions.ts';
import type { Recipe } from './recipe.ts';

export interface CallSite {
  call: ModuleCall;
  /** The module that makes the call. */
  module: Module;
}

export interface PlacedRelease extends ModuleRelease {
  /** Of the call, without keys, such as `module.platform.module.eks`. */
  address: string;
}

/** A call of a remote module, by one way from a root. */
export interface RemoteCall extends CallSite, PlacedRelease {
  /** The calls of local modules that lead to it, from the root. */
  through: CallSite[];
}

export interface StateCalls {
  /** For a Terragrunt unit, its own files together with those of its local source. */
  root: Module;
  calls: RemoteCall[];
  /** The calls, and a unit's remote source, which is the root module and so has an empty address. */
  releases: PlacedRelease[];
}

export type CallFinder = (state: State) => Promise<StateCalls>;

/** `tool` is for states whose settings name none. */
export function callFinder(tree: Tree, tool: Tool): CallFinder {
  const loaderFor = memoized((program: Tool) => moduleLoader(tree, program));
  return async ({ path, settings, terragrunt }) => {
    const loader = loaderFor(settings.tool ?? tool);
    let root = await loader.module(path);
    const unitSources: PlacedRelease[] = [];
    for (const source of terragrunt ? (await readUnit(tree, path)).sources : []) {
      if (source.kind === 'remote' && source.address) unitSources.push({ address: '', source: source.address });
      if (source.kind !== 'local' || source.directory === path) continue;
      const { files, calls } = await loader.module(source.directory);
      root = { ...root, files: [...files, ...root.files], calls: [...calls, ...root.calls] };
    }
    const calls = await remoteCalls(loader, root, []);
    return { root, calls, releases: [...calls, ...unitSources] };
  };
}

async function remoteCalls(loader: ModuleLoader, module: Module, through: CallSite[]): Promise<RemoteCall[]> {
  if (through.some((site) => site.module.directory === module.directory)) return [];
  const found: RemoteCall[] = [];
  for (const call of module.calls) {
    const way = [...through, { call, module }];
    const { source, version } = call;
    if (call.directory !== undefined)
      found.push(...(await remoteCalls(loader, await loader.module(call.directory), way)));
    else if (source !== undefined) {
      const address = way.reduce((outer, site) => within(outer, `module.${site.call.name}`), '');
      const computed = version === undefined && attributeOf(call.block, 'version') !== undefined;
      found.push({ call, module, source, version, computed, address, through });
    }
  }
  return found;
}

/** The calls of a plan's own configuration, at any depth. */
export function plannedCalls(module: ConfiguredModule | undefined, outer = ''): PlacedRelease[] {
  return Object.entries(module?.module_calls ?? {}).flatMap(([name, call]) => {
    const address = within(outer, `module.${name}`);
    return [
      { address, source: call.source ?? '', version: call.version_constraint },
      ...plannedCalls(call.module, address),
    ];
  });
}

export function isCallOf({ sources }: Pick<Recipe, 'sources'>, { source }: ModuleRelease): boolean {
  return sources.some((known) => sameModule(known, source));
}

/** The addresses of calls that a change takes across a recipe's major. */
export interface Crossings {
  crossing: string[];
  /** With no earlier version to go by: new, or out of a vendored copy, another module or another directory. */
  appearing: string[];
}

export function crossingFinder(
  change: Change,
  tool: Tool,
  crosses: typeof mayCross = mayCross,
): (state: State, recipe: Recipe) => Promise<Crossings> {
  const [callsBefore, callsAfter] = [callFinder(change.before, tool), callFinder(change.after, tool)];
  return async (state, recipe) =>
    crossingCalls((await callsBefore(state)).releases, (await callsAfter(state)).releases, recipe, crosses);
}

/** A call that is renamed as it is upgraded counts under both names, since a plan deletes under the old one. */
function crossingCalls(
  before: readonly PlacedRelease[],
  after: readonly PlacedRelease[],
  recipe: Recipe,
  crosses: typeof mayCross,
): Crossings {
  const gone = before.filter((old) => isCallOf(recipe, old) && !after.some(({ address }) => address === old.address));
  const addresses = after.flatMap((call) => {
    const same = before.find(({ address }) => address === call.address);
    if (!isCallOf(recipe, call) && !(same && isCallOf(recipe, same))) return [];
    const crossed = (same ? [same] : gone).filter((old) => crosses(old, call, recipe.major));
    return crossed.flatMap((old) => [call.address, old.address]);
  });
  const appearing = after.filter(
    (call) =>
      isCallOf(recipe, call) &&
      !before.some(({ address }) => address === call.address) &&
      crosses({ source: '' }, call, recipe.major),
  );
  return { crossing: unique(addresses), appearing: gone.length > 0 ? [] : appearing.map(({ address }) => address) };
}
