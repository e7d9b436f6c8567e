import { unique } from '#core/collections';
import { forgottenBy, type Forgotten } from '#terraform/migrate/forgotten';
import { guardPlan, type GuardResult, type PlanViolation } from '#terraform/migrate/recipes/guard';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { Plan } from '#terraform/plan/plan-json';
import type { State } from '#terraform/states/state';
import { errorLog } from '../planning/error-log.ts';
import { planOne } from '../planning/plan-one.ts';
import type { CheckedCall } from './check-calls.ts';
import type { MigrationRun } from './migration-run.ts';
import type { Upgrade } from './upgrades.ts';

export interface MigratedState extends GuardResult {
  state: string;
  /** `unchecked` is a dry run, which has nothing to plan. */
  result: 'safe' | 'unsafe' | 'unchecked' | 'skipped' | 'failed';
  reason?: string;
  calls: CheckedCall[];
  /** What keeps running, unmanaged, after the apply, and is there to be deleted. Only a whole plan tells. */
  forgotten: string[];
  /** What is forgotten too, but is still needed. */
  forgottenToKeep: Forgotten['toKeep'];
}

export function withoutPlan(state: string, result: MigratedState['result'], reason?: string): MigratedState {
  const empty = { violations: [], accepted: [], nullOutputs: [], calls: [], forgotten: [], forgottenToKeep: [] };
  return { state, result, reason, ...empty };
}

export async function judgeState(
  state: State,
  upgrades: readonly Upgrade[],
  calls: CheckedCall[],
  { planner, inputs, context }: MigrationRun,
): Promise<MigratedState> {
  if (inputs['dry-run']) return { ...withoutPlan(state.id, 'unchecked'), calls };
  const addressesWith = (recipe: Recipe | undefined): string[] =>
    addressesOf(upgrades.filter((one) => one.recipe === recipe));
  const recipes = unique(upgrades.flatMap(({ recipe }) => recipe ?? [])).map((recipe) => ({
    recipe,
    calls: addressesWith(recipe),
  }));

  context.log.info(`Planning ${state.id}`);
  let forgotten: Forgotten | undefined;
  const inspect = (json: Plan): void => void (forgotten = forgottenBy(json, addressesOf(upgrades)));
  const plan = await planOne(planner, { state, inspect, privateLog: errorLog(inputs, context) });
  const guarded = guardPlan(plan, { recipes, callsWithoutRecipe: addressesWith(undefined), accept: inputs.accept });
  const violations = [...guarded.violations, ...calls.flatMap(missingCheck)];
  const { toDelete = [], toKeep = [] } = (plan.verdict === 'changes' && !plan.partial && forgotten) || {};
  const result = violations.length > 0 ? 'unsafe' : 'safe';
  return { state: state.id, result, ...guarded, violations, calls, forgotten: toDelete, forgottenToKeep: toKeep };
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
