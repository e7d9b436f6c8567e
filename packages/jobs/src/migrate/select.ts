import { groupBy, uniqueBy } from '#core/collections';
import { unless, UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { parentOf } from '#core/paths';
import { workTree } from '#core/tree';
import { HclSyntaxError } from '#terraform/hcl/syntax';
import { placeOf } from '#terraform/migrate/migration';
import { callFinder, type CallFinder, type PlacedRelease, type RemoteCall } from '#terraform/migrate/recipes/calls';
import { loadRecipe, shippedRecipes } from '#terraform/migrate/recipes/load';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { Module } from '#terraform/modules/load';
import { allStates } from '#terraform/states/discover';
import type { State } from '#terraform/states/state';
import { selectStates } from '../selection/select-states.ts';
import { earlierTrees, treesChanging } from './earlier-trees.ts';
import type { Inputs } from './spec.ts';
import { choose, earlierFinder, type Criteria, type Upgrade } from './upgrades.ts';

const UNIT_SOURCE =
  "The module is this Terragrunt unit's own source, so there is no call to edit. Write its blocks by hand, and check them with plan-guard.";

/** A directory to migrate. Its workspaces share its files, so all of them take part. */
export interface SelectedRoot {
  states: [State, ...State[]];
  module: Module;
  upgrades: Upgrade<RemoteCall>[];
}

/** The same, with the calls of one recipe. */
export interface MigrationRoot extends Omit<SelectedRoot, 'upgrades'> {
  calls: RemoteCall[];
}

const GENERATED_UNIT = 'A stack generates this unit, so its folder cannot keep a migration file. Migrate it by hand.';

const FIND_THE_RAISE =
  'Raise one first. If that is merged already, or this clone lacks the main branch, name a revision from before it with --base, or a recipe with --recipe.';

interface LeftOut {
  state: string;
  reason: string;
  /** It should have been migrated, and cannot be. */
  failed: boolean;
}

export interface RootSelection {
  roots: SelectedRoot[];
  leftOut: LeftOut[];
  /** The places of the calls that a state which is not migrated has too. */
  shared: string[];
}

export async function selectRoots(inputs: Inputs, context: JobContext): Promise<RootSelection> {
  const recipe = namedRecipe(inputs, context);
  const { states, config, change } = await selectStates(inputs, context);
  const tree = workTree(context.git);
  const everyState = inputs.states || change ? (await allStates(tree, config)).states : states;
  const chosen = new Set(states.map(({ path }) => path));
  const directories = groupBy([...everyState, ...states], ({ path }) => path);
  const callsIn = callFinder(tree, inputs.tool);
  const earlier = earlierFinder(await earlierTrees(context.git, change), inputs.tool);
  const nearest: Finders['nearest'] = async (state, call, calls) => {
    const files = [call.call, ...call.call.overrides].map(({ file }) => file.realPath);
    return earlierFinder(await treesChanging(context.git, files), inputs.tool)(state, call, calls);
  };
  const criteria = { recipe, shipped: shippedRecipes(), forks: inputs.source, named: inputs.states !== undefined };

  const selection: RootSelection = { roots: [], leftOut: [], shared: [] };
  const others: State[] = [];
  for (const [path, listed] of directories) {
    const [first, ...rest] = uniqueBy(listed, ({ id }) => id);
    if (!first) continue;
    if (chosen.has(path)) await consider([first, ...rest], selection, criteria, { callsIn, earlier, nearest });
    if (selection.roots.at(-1)?.states[0] !== first) others.push(first);
  }
  for (const { state, place } of await sharingCalls(others, selection.roots, callsIn)) {
    selection.shared.push(place);
    if (!selection.leftOut.some((one) => one.state === state))
      selection.leftOut.push({ state, reason: `It shares the call at ${place}. Migrate it too.`, failed: false });
  }
  if (selection.roots.length + selection.leftOut.length > 0 || inputs.states?.length === 0) return selection;
  if (!recipe) throw new UserError(`No state has a module whose major version is raised. ${FIND_THE_RAISE}`);
  throw new UserError(`No state calls ${recipe.sources[0]}. If you call a fork of it, name that with --source.`);
}

function namedRecipe({ recipe, source }: Inputs, { directory }: JobContext): Recipe | undefined {
  if (recipe !== undefined) return loadRecipe(recipe, directory, source);
  if (source.length > 0) throw new UserError("--source names a fork of a recipe's module, so it needs --recipe.");
  return undefined;
}

interface Finders {
  callsIn: CallFinder;
  earlier: ReturnType<typeof earlierFinder>;
  /** Goes back commit by commit. */
  nearest: (state: State, call: RemoteCall, calls: readonly PlacedRelease[]) => Promise<PlacedRelease | undefined>;
}

async function consider(
  states: SelectedRoot['states'],
  selection: RootSelection,
  criteria: Criteria,
  { callsIn, earlier, nearest }: Finders,
): Promise<void> {
  const { recipe, named } = criteria;
  const leaveOut = (reason: string, failed: boolean): void =>
    void selection.leftOut.push(...states.map(({ id }) => ({ state: id, reason, failed })));
  try {
    const { root, calls, releases } = await callsIn(states[0]);
    const upgrades: SelectedRoot['upgrades'] = [];
    const refusals: { refusal: string; failed: boolean }[] = [];
    for (const release of releases) {
      const before = await earlier(states[0], release, releases);
      const choice = choose({ call: release, before }, criteria);
      const call = calls.find((one) => one === release);
      if (!choice) continue;
      if (!call) refusals.push({ refusal: UNIT_SOURCE, failed: named });
      else if ('refusal' in choice) refusals.push(choice);
      else if (!choice.jump) upgrades.push({ call, before, ...choice });
      else upgrades.push({ call, before: (await nearest(states[0], call, releases)) ?? before, ...choice });
    }
    // With no recipe named, the result speaks for every raise in the state.
    const [refused] = recipe && upgrades[0] ? [] : refusals;
    if (refused) leaveOut(refused.refusal, refused.failed);
    else if (upgrades[0] && states[0].stack) leaveOut(GENERATED_UNIT, named);
    else if (upgrades[0]) selection.roots.push({ states, upgrades, module: root });
    else if (named && recipe) leaveOut(`It has no call of ${recipe.sources[0]}. Name a fork with --source.`, true);
    else if (named) leaveOut(`It has no module whose major version is raised. ${FIND_THE_RAISE}`, true);
  } catch (error) {
    if (!(error instanceof HclSyntaxError)) throw error;
    leaveOut(error.message, true);
  }
}

/** A call in a shared module changes for the states that were not chosen too. */
async function sharingCalls(
  others: readonly State[],
  roots: readonly SelectedRoot[],
  callsIn: CallFinder,
): Promise<{ state: string; place: string }[]> {
  const isShared = ({ call: { file } }: RemoteCall, { module }: SelectedRoot): boolean =>
    parentOf(file.realPath) !== module.directory;
  const places = new Set(
    roots.flatMap((root) =>
      root.upgrades
        .map(({ call }) => call)
        .filter((call) => isShared(call, root))
        .map(placeOf),
    ),
  );
  const sharing = [];
  for (const state of places.size > 0 ? others : []) {
    const { calls = [] } = (await unless(HclSyntaxError, callsIn(state))) ?? {};
    for (const place of calls.map(placeOf)) if (places.has(place)) sharing.push({ state: state.id, place });
  }
  return sharing;
}
