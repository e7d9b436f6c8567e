import path from 'node:path';
import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { readText, writeAtomically } from '#core/files';
import type { JobContext, Violation } from '#core/job';
import { resourceMatcher } from '#terraform/addresses/patterns';
import type { MigrationBlock } from '#terraform/migrate/migration';
import { migrationFile, migrationPath } from '#terraform/migrate/migration-file';
import { readState } from '#terraform/migrate/read-state';
import { guardPlan, type PlanViolation } from '#terraform/migrate/recipes/guard';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { decideMigration } from '#terraform/migrate/steps';
import type { Planner } from '#terraform/plan/planner';
import { StateError } from '#terraform/run/diagnostics';
import type { State } from '#terraform/states/state';
import { errorLog } from '../planning/error-log.ts';
import { planOne } from '../planning/plan-one.ts';
import type { MigrationRoot } from './select.ts';
import type { Inputs } from './spec.ts';

export interface MigrationRun {
  recipe: Recipe;
  planner: Planner;
  inputs: Inputs;
  context: JobContext;
}

export interface MigratedState {
  state: string;
  /** `unchecked` is a dry run, which has nothing to plan. */
  result: 'safe' | 'unsafe' | 'unchecked' | 'skipped' | 'failed';
  reason?: string;
  violations: PlanViolation[];
  /** What keeps running, unmanaged, after the apply. */
  forgotten: string[];
}

export interface RootResult {
  states: MigratedState[];
  edits: FileEdit[];
  tasks: Violation[];
}

export function withoutResult(state: string, result: 'skipped' | 'failed', reason: string): MigratedState {
  return { state, result, reason, violations: [], forgotten: [] };
}

/** A problem in one directory is its result, and stops no other. */
export function failedRoot({ states }: MigrationRoot, error: unknown, { inputs, context }: MigrationRun): RootResult {
  if (!(error instanceof UserError)) throw error;
  if (error instanceof StateError && error.privateText)
    errorLog(inputs, context)?.show(error.message, error.privateText);
  return { states: states.map(({ id }) => withoutResult(id, 'failed', error.message)), edits: [], tasks: [] };
}

export function write(edits: readonly FileEdit[], { inputs, context }: MigrationRun): void {
  if (inputs['dry-run']) return;
  for (const edit of edits) writeAtomically(path.join(context.git.root, edit.path), edit.text);
}

/** Reads every workspace before it writes, since the one file must fit them all. */
export async function migrateRoot(root: MigrationRoot, migration: MigrationRun): Promise<RootResult> {
  const { recipe, planner, inputs, context } = migration;
  const migrations = [];
  for (const state of root.states) {
    context.log.info(`Reading ${state.id}`);
    const inventory = await readState(planner, state, root.module);
    migrations.push({ state, ...decideMigration(recipe, root.calls, inventory) });
  }

  const isSkipped = resourceMatcher(inputs['skip-import']);
  const isWanted = (step: MigrationBlock): boolean => step.kind !== 'import' || !isSkipped(step.to);
  const steps = new Map(migrations.map((one) => [one.state.workspace ?? 'default', one.steps.filter(isWanted)]));
  const existing = readText(path.join(context.git.root, migrationPath(root.module.directory, recipe)));
  const file = migrationFile(root.module, recipe, steps, existing);
  const edits = file ? [file] : [];
  write(edits, migration);

  const states: MigratedState[] = [];
  for (const { state, forgotten } of migrations) states.push({ ...(await check(state, root, migration)), forgotten });
  return { states, edits, tasks: migrations.flatMap(({ tasks }) => tasks) };
}

async function check(
  state: State,
  { calls }: MigrationRoot,
  migration: MigrationRun,
): Promise<Omit<MigratedState, 'forgotten'>> {
  if (migration.inputs['dry-run']) return { state: state.id, result: 'unchecked', violations: [] };
  const recipes = [{ recipe: migration.recipe, calls: calls.map(({ address }) => address) }];
  const { planner, inputs, context } = migration;
  context.log.info(`Planning ${state.id}`);
  const plan = await planOne(planner, { state, privateLog: errorLog(inputs, context) });
  const violations = guardPlan(plan, { recipes });
  return { state: state.id, result: violations.length > 0 ? 'unsafe' : 'safe', violations };
}
