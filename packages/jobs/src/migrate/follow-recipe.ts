import path from 'node:path';
import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { readText } from '#core/files';
import type { Violation } from '#core/job';
import { resourceMatcher } from '#terraform/addresses/patterns';
import type { HeldResource } from '#terraform/migrate/inventory';
import type { MigrationBlock } from '#terraform/migrate/migration';
import { migrationFile, migrationPath } from '#terraform/migrate/migration-file';
import { formatter, requireRemovedBlocks } from '#terraform/migrate/programs';
import { readState } from '#terraform/migrate/read-state';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { inputTasks, renameInputs } from '#terraform/migrate/rename-inputs';
import { decideMigration } from '#terraform/migrate/steps';
import type { State } from '#terraform/states/state';
import { write, type MigrationRun } from './migration-run.ts';
import type { MigrationRoot } from './select.ts';

interface Work {
  /** Already written, unless this is a dry run. */
  edits: FileEdit[];
  tasks: Violation[];
}

export interface FollowedRecipe extends Work {
  /** A problem in one directory is its result, and stops no other. */
  failures: Map<MigrationRoot, UserError>;
}

interface ReadRoot {
  root: MigrationRoot;
  held: { state: State; inventory: HeldResource[] }[];
}

/** Reads every state, edits the calls, and writes each root's migration file. */
export async function followRecipe(
  recipe: Recipe,
  roots: readonly MigrationRoot[],
  run: MigrationRun,
): Promise<FollowedRecipe> {
  const failures = new Map<MigrationRoot, UserError>();
  const attempt = async <Result>(root: MigrationRoot, step: () => Result | Promise<Result>): Promise<Result[]> => {
    try {
      return [await step()];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      failures.set(root, error);
      return [];
    }
  };
  const read = (await run.limit.map(roots, (root) => attempt(root, () => readRoot(root, run)))).flat();
  const work = [await editCalls(recipe, read, run)];
  for (const one of read) work.push(...(await attempt(one.root, () => writeMigration(recipe, one, run))));
  return { edits: work.flatMap(({ edits }) => edits), tasks: work.flatMap(({ tasks }) => tasks), failures };
}

async function readRoot(root: MigrationRoot, { planner, context }: MigrationRun): Promise<ReadRoot> {
  await requireRemovedBlocks(planner, root.states[0]);
  const held = [];
  for (const state of root.states) {
    context.log.info(`Reading ${state.id}`);
    held.push({ state, inventory: await readState(planner, state, root.module) });
  }
  return { root, held };
}

/** Once for all roots, since several can share a call. */
async function editCalls(recipe: Recipe, read: readonly ReadRoot[], run: MigrationRun): Promise<Work> {
  const calls = read.flatMap(({ root }) => root.calls.map(({ call }) => call));
  const edits = read[0] ? await renameInputs(calls, recipe, formatter(run.planner, read[0].root.states[0])) : [];
  write(edits, run);
  return { edits, tasks: calls.flatMap((call) => inputTasks(call, recipe)) };
}

/** The one file must fit every workspace of the root. */
function writeMigration(recipe: Recipe, { root, held }: ReadRoot, run: MigrationRun): Work {
  const migrations = held.map(({ state, inventory }) => ({ state, ...decideMigration(recipe, root.calls, inventory) }));
  const isSkipped = resourceMatcher(run.inputs['skip-import']);
  const isWanted = (step: MigrationBlock): boolean => step.kind !== 'import' || !isSkipped(step.to);
  const steps = new Map(migrations.map((one) => [one.state.workspace ?? 'default', one.steps.filter(isWanted)]));
  const existing = readText(path.join(run.context.git.root, migrationPath(root.module.directory, recipe)));
  const file = migrationFile(root.module, recipe, steps, existing);
  const edits = file ? [file] : [];
  write(edits, run);
  return { edits, tasks: migrations.flatMap(({ tasks }) => tasks) };
}
