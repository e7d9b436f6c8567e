import path from 'node:path';
import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { readText, writeAtomically } from '#core/files';
import type { InputsOf, JobContext, Violation } from '#core/job';
import { migrationFile, migrationPath } from '#terraform/migration/migration-file';
import { readState } from '#terraform/migration/read-state';
import { decideMigration, type Step } from '#terraform/migration/steps';
import { StateError } from '#terraform/plan/diagnostics';
import { parsePlan } from '#terraform/plan/plan-json';
import type { Planner } from '#terraform/plan/planner';
import { failure, judgePlan } from '#terraform/plan/verdict';
import { guardPlan, type GuardedPlan, type PlanViolation } from '#terraform/recipes/guard';
import { resourceMatcher } from '#terraform/recipes/patterns';
import type { Recipe } from '#terraform/recipes/recipe';
import type { State } from '#terraform/states/state';
import type { Root } from './select.ts';
import type { spec } from './spec.ts';

export interface Work {
  recipe: Recipe;
  planner: Planner;
  inputs: InputsOf<typeof spec>;
  context: JobContext;
}

export interface StateResult {
  state: string;
  /** `unchecked` is a dry run, which has nothing to plan. */
  result: 'safe' | 'unsafe' | 'unchecked' | 'skipped' | 'failed';
  reason?: string;
  violations: PlanViolation[];
  /** What keeps running, unmanaged, after the apply. */
  forgotten: string[];
}

export interface RootResult {
  states: StateResult[];
  edits: FileEdit[];
  tasks: Violation[];
}

export function withoutResult(state: string, result: 'skipped' | 'failed', reason: string): StateResult {
  return { state, result, reason, violations: [], forgotten: [] };
}

/** A problem in one directory is its result, and stops no other. */
export function failedRoot({ states }: Root, error: unknown, { inputs, context }: Work): RootResult {
  if (!(error instanceof UserError)) throw error;
  showPrivately(error, inputs['show-errors'], context);
  return { states: states.map(({ id }) => withoutResult(id, 'failed', error.message)), edits: [], tasks: [] };
}

export function write(edits: readonly FileEdit[], { inputs, context }: Work): void {
  if (inputs['dry-run']) return;
  for (const edit of edits) writeAtomically(path.join(context.git.root, edit.path), edit.text);
}

/** Reads every workspace before it writes, since the one file must fit them all. */
export async function migrateRoot(root: Root, work: Work): Promise<RootResult> {
  const { recipe, planner, inputs, context } = work;
  const migrations = [];
  for (const state of root.states) {
    context.log.info(`Reading ${state.id}`);
    const inventory = await readState(planner, state, root.module);
    migrations.push({ state, ...decideMigration(recipe, root.calls, inventory) });
  }

  const isSkipped = resourceMatcher(inputs['skip-import']);
  const isWanted = (step: Step): boolean => step.kind !== 'import' || !isSkipped(step.to);
  const steps = new Map(migrations.map((one) => [one.state.workspace ?? 'default', one.steps.filter(isWanted)]));
  const existing = readText(path.join(context.git.root, migrationPath(root.module.directory, recipe)));
  const file = migrationFile(root.module, recipe, steps, existing);
  const edits = file ? [file] : [];
  write(edits, work);

  const states: StateResult[] = [];
  for (const { state, forgotten } of migrations) states.push({ ...(await check(state, root, work)), forgotten });
  return { states, edits, tasks: migrations.flatMap(({ tasks }) => tasks) };
}

async function check(state: State, { calls }: Root, work: Work): Promise<Omit<StateResult, 'forgotten'>> {
  if (work.inputs['dry-run']) return { state: state.id, result: 'unchecked', violations: [] };
  const recipes = [{ recipe: work.recipe, calls: calls.map(({ address }) => address) }];
  const violations = guardPlan(await planOf(state, work), { recipes });
  return { state: state.id, result: violations.length > 0 ? 'unsafe' : 'safe', violations };
}

async function planOf(state: State, { planner, inputs, context }: Work): Promise<GuardedPlan> {
  context.log.info(`Planning ${state.id}`);
  try {
    return judgePlan(parsePlan(await planner.open(state, (opened) => opened.planJson()), state.id));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    showPrivately(error, inputs['show-errors'], context);
    return failure(error instanceof StateError ? error.published : { phase: 'plan', summary: error.message });
  }
}

function showPrivately(error: UserError, wanted: boolean, { log }: JobContext): void {
  if (wanted && error instanceof StateError && error.privateText) log.details(error.message, error.privateText);
}
