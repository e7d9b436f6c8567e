import type { UserError } from '#core/errors';
import { guardPlan, type PlanViolation } from '#terraform/migrate/recipes/guard';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { StateError } from '#terraform/run/diagnostics';
import type { State } from '#terraform/states/state';
import { errorLog } from '../planning/error-log.ts';
import { planOne } from '../planning/plan-one.ts';
import type { MigrationRun } from './migration-run.ts';
import type { MigrationRoot } from './select.ts';

export interface MigratedState {
  state: string;
  /** `unchecked` is a dry run, which has nothing to plan. */
  result: 'safe' | 'unsafe' | 'unchecked' | 'skipped' | 'failed';
  reason?: string;
  violations: PlanViolation[];
  /** What keeps running, unmanaged, after the apply. */
  forgotten: string[];
}

export function withoutResult(state: string, result: 'skipped' | 'failed', reason: string): MigratedState {
  return { state, result, reason, violations: [], forgotten: [] };
}

export function failedRoot({ states }: MigrationRoot, error: UserError, run: MigrationRun): MigratedState[] {
  if (error instanceof StateError && error.privateText)
    errorLog(run.inputs, run.context)?.show(error.message, error.privateText);
  return states.map(({ id }) => withoutResult(id, 'failed', error.message));
}

export async function judgeState(
  state: State,
  { calls }: MigrationRoot,
  recipe: Recipe,
  { planner, inputs, context }: MigrationRun,
): Promise<MigratedState> {
  if (inputs['dry-run']) return { state: state.id, result: 'unchecked', violations: [], forgotten: [] };
  const recipes = [{ recipe, calls: calls.map(({ address }) => address) }];
  context.log.info(`Planning ${state.id}`);
  const plan = await planOne(planner, { state, privateLog: errorLog(inputs, context) });
  const { violations } = guardPlan(plan, { recipes });
  const forgotten = plan.changes
    .filter(({ action }) => action === 'forget')
    .map(({ address, previousAddress }) => previousAddress ?? address);
  return { state: state.id, result: violations.length > 0 ? 'unsafe' : 'safe', violations, forgotten };
}
