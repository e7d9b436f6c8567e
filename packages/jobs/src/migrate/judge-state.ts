import { unique, uniqueBy } from '#core/collections';
import { placeInCall, typeOf } from '#terraform/addresses/resources';
import { forgottenBy, type Forgotten } from '#terraform/migrate/forgotten';
import { forgottenByBlocks } from '#terraform/migrate/forgotten-by-blocks';
import { readState } from '#terraform/migrate/read-state';
import {
  guardPlan,
  isUnusable,
  type GuardedPlan,
  type GuardResult,
  type PlanViolation,
} from '#terraform/migrate/recipes/guard';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { Plan } from '#terraform/plan/plan-json';
import { isDestructive, type PlannedChange } from '#terraform/plan/report';
import type { State } from '#terraform/states/state';
import { errorLog } from '../planning/error-log.ts';
import { planOne } from '../planning/plan-one.ts';
import type { CheckedCall } from './check-calls.ts';
import type { MigrationRun } from './migration-run.ts';
import type { SelectedRoot } from './select.ts';
import type { Upgrade } from './upgrades.ts';

export interface MigratedState extends GuardResult {
  state: string;
  /** `unchecked` is a dry run, which has nothing to plan. */
  result: 'safe' | 'unsafe' | 'unchecked' | 'skipped' | 'failed';
  reason?: string;
  calls: CheckedCall[];
  /** What the plan updates, replaces or deletes outside the calls, and the guard lets pass. */
  outside: Pick<PlannedChange, 'address' | 'action'>[];
  /** What keeps running, unmanaged, after the apply. From a plan, only what is there to be deleted. */
  forgotten: string[];
  /** `blocks` where there is no whole plan. */
  forgottenFrom: 'plan' | 'blocks';
  /** What is forgotten too, but is still needed. */
  forgottenToKeep: Forgotten['toKeep'];
}

export function withoutPlan(state: string, result: MigratedState['result'], reason?: string): MigratedState {
  const empty = { violations: [], accepted: [], nullOutputs: [], calls: [], outside: [], forgottenToKeep: [] };
  return { state, result, reason, ...empty, forgotten: [], forgottenFrom: 'blocks' };
}

export async function judgeState(
  state: State,
  { upgrades, module }: SelectedRoot,
  calls: CheckedCall[],
  { planner, inputs, context }: MigrationRun,
): Promise<MigratedState> {
  const unplanned = async (result: MigratedState['result']): Promise<MigratedState> => {
    // Their state has been read already.
    const followed = upgrades.flatMap(({ call, recipe }) => (recipe ? call : []));
    const inventory = followed[0] ? await readState(planner, state, module) : [];
    return { ...withoutPlan(state.id, result), calls, forgotten: forgottenByBlocks(module, followed, inventory) };
  };
  if (inputs['dry-run']) return unplanned('unchecked');

  context.log.info(`Planning ${state.id}`);
  let forgotten: Forgotten = { toDelete: [], toKeep: [] };
  let reason: string | undefined;
  const inspect = (json: Plan): void => {
    forgotten = forgottenBy(json, addressesOf(upgrades));
    reason = nothingHeld(json, upgrades);
  };
  const plan = await planOne(planner, { state, inspect, privateLog: errorLog(inputs, context) });
  const guarded = guardUpgrades(plan, upgrades, inputs.accept);
  // A recipe has rules of its own, and a plan that passes them shows that the call fits.
  guarded.violations.push(...calls.filter(({ recipe }) => !recipe).flatMap(missingCheck));
  const result = guarded.violations.length > 0 ? 'unsafe' : 'safe';
  if (isUnusable(plan)) return { ...(await unplanned(result)), ...guarded };
  const { toDelete, toKeep } = forgotten;
  return {
    state: state.id,
    result,
    reason,
    ...guarded,
    calls,
    forgotten: toDelete,
    forgottenFrom: 'plan',
    forgottenToKeep: toKeep,
  };
}

/** An output that changes can replace what lies outside a call. With no recipe, nothing says that this is meant. */
export function guardUpgrades(
  plan: GuardedPlan,
  upgrades: readonly Upgrade[],
  accept: readonly string[],
): GuardResult & Pick<MigratedState, 'outside'> {
  const addressesWith = (recipe: Recipe | undefined): string[] =>
    addressesOf(upgrades.filter((one) => one.recipe === recipe));
  const recipes = unique(upgrades.flatMap(({ recipe }) => recipe ?? [])).map((recipe) => ({
    recipe,
    calls: addressesWith(recipe),
  }));
  const [calls, callsWithoutRecipe] = [addressesOf(upgrades), addressesWith(undefined)];
  const changes = plan.changes
    .filter((change) => typeOf(change.address) && (isDestructive(change) || change.action === 'update'))
    .filter(({ address }) => !calls.some((call) => placeInCall(call, address)));

  const inside = guardPlan(plan, { recipes, callsWithoutRecipe, accept });
  const around = guardPlan({ ...plan, changes }, { protect: callsWithoutRecipe[0] ? ['*'] : [], accept });
  const both = (kind: 'violations' | 'accepted'): PlanViolation[] =>
    uniqueBy([...inside[kind], ...around[kind]], ({ name }) => name);
  const [violations, accepted] = [both('violations'), both('accepted')];
  const outside = changes
    .filter((change) => ![...violations, ...accepted].some(({ address }) => address === change.address))
    .map(({ address, action }) => ({ address, action }));
  return { ...inside, violations, accepted, outside };
}

/** Such a plan passes any guard, also where it reads the wrong state. */
export function nothingHeld({ resource_changes: all }: Plan, upgrades: readonly Upgrade[]): string | undefined {
  const empty = upgrades.find((upgrade) => {
    const inside = all.filter(({ address }) => addressesOf([upgrade]).some((call) => placeInCall(call, address)));
    return inside.length > 0 && inside.every(({ change }) => !change.before);
  });
  return empty && `The state holds nothing in ${empty.call.address}, so the plan creates all of it.`;
}

/** A call that was renamed counts under both names, since a plan deletes under the old one. */
function addressesOf(upgrades: readonly Upgrade[]): string[] {
  return unique(upgrades.flatMap(({ call, before = call }) => [call.address, before.address]));
}

function missingCheck({ address, notChecked }: CheckedCall): PlanViolation[] {
  return notChecked
    ? [{ address: '', action: 'error', message: `${address} was not checked against its module.` }]
    : [];
}
