import path from 'node:path';
import type { FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { readText } from '#core/files';
import type { Violation } from '#core/job';
import { resourceMatcher } from '#terraform/addresses/patterns';
import { editCalls, type EditedCalls } from '#terraform/migrate/edits/edit-calls';
import type { HeldResource } from '#terraform/migrate/inventory';
import { placeOf, type MigrationBlock } from '#terraform/migrate/migration';
import { migrationFile, migrationPath } from '#terraform/migrate/migration-file';
import { formatter, requireRemovedBlocks } from '#terraform/migrate/programs';
import { readState } from '#terraform/migrate/read-state';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { decideMigration, instancesOf } from '#terraform/migrate/steps';
import type { State } from '#terraform/states/state';
import { write, type MigrationRun } from './migration-run.ts';
import type { MigrationRoot } from './select.ts';

interface Work {
  /** Already written, unless this is a dry run. */
  edits: FileEdit[];
  tasks: Violation[];
}

export interface FollowedRecipe extends Work, Pick<EditedCalls, 'asked'> {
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
  const edited = await updateCalls(recipe, read, [...failures.keys()], run);
  const work: Work[] = [edited];
  for (const one of read) work.push(...(await attempt(one.root, () => writeMigration(recipe, one, edited, run))));
  return {
    edits: work.flatMap(({ edits }) => edits),
    tasks: work.flatMap(({ tasks }) => tasks),
    asked: edited.asked,
    failures,
  };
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
async function updateCalls(
  recipe: Recipe,
  read: readonly ReadRoot[],
  failed: readonly MigrationRoot[],
  run: MigrationRun,
): Promise<EditedCalls> {
  if (!read[0]) return { edits: [], tasks: [], asked: [], kept: new Map() };
  const uses = read.flatMap(({ root, held }) =>
    held.flatMap(({ inventory }) => root.calls.map((call) => ({ call, instances: instancesOf(call, inventory) }))),
  );
  const edited = await editCalls(recipe, {
    calls: read.flatMap(({ root }) => root.calls),
    instances: uses.flatMap(({ instances }) => instances),
    empty: uses.flatMap(({ call, instances }) => (instances[0] ? [] : placeOf(call))),
    unread: [...run.shared, ...failed.flatMap(({ calls }) => calls.map(placeOf))],
    isSkipped: resourceMatcher(run.inputs['skip-keep']),
    format: formatter(run.planner, read[0].root.states[0]),
  });
  write(edited.edits, run);
  return edited;
}

/** The one file must fit every workspace of the root. */
function writeMigration(recipe: Recipe, { root, held }: ReadRoot, { kept }: EditedCalls, run: MigrationRun): Work {
  const migrations = held.map(({ state, inventory }) => ({
    state,
    ...decideMigration(recipe, root.calls, inventory, kept),
  }));
  const isSkipped = resourceMatcher(run.inputs['skip-import']);
  const isWanted = (step: MigrationBlock): boolean => step.kind !== 'import' || !isSkipped(step.to);
  const steps = new Map(migrations.map((one) => [one.state.workspace ?? 'default', one.steps.filter(isWanted)]));
  const existing = readText(path.join(run.context.git.root, migrationPath(root.module.directory, recipe)));
  const file = migrationFile(root.module, recipe, steps, existing);
  const edits = file ? [file] : [];
  write(edits, run);
  return { edits, tasks: migrations.flatMap(({ tasks }) => tasks) };
}
