import { groupBy, unique } from '#core/collections';
import { lineBreakOf, type FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { withoutBom } from '#core/files';
import { childOf } from '#core/paths';
import { escapeHcl } from '../addresses/resources.ts';
import type { Module } from '../modules/load.ts';
import type { MigrationBlock } from './migration.ts';
import type { Recipe } from './recipes/recipe.ts';
import { withoutSpaces, writtenAddress } from './written-moves.ts';

const MARK = '# Written by steadystate migrate (format 1)';

/** The steps of each workspace of one directory. */
export type StepsByWorkspace = ReadonlyMap<string, readonly MigrationBlock[]>;

export function migrationPath(directory: string, recipe: Recipe): string {
  return childOf(directory, `migrate-${recipe.name}.tf`);
}

/**
 * The root's migration file with the blocks that no file of the root has yet, or undefined if there are none.
 * It only ever appends, so a person's edits, and blocks that another workspace still needs, stay.
 * `existing` is the file as it is on disk.
 */
export function migrationFile(
  root: Module,
  recipe: Recipe,
  stepsByWorkspace: StepsByWorkspace,
  existing: string | undefined,
): FileEdit | undefined {
  const path = migrationPath(root.directory, recipe);
  const blocks = missingBlocks(root, stepsByWorkspace);
  if (blocks.length === 0) return undefined;
  if (existing !== undefined && !withoutBom(existing).startsWith(MARK)) {
    throw new UserError('steadystate did not write this file, and leaves it alone. Give it another name.', {
      file: path,
    });
  }
  if (existing !== undefined && !root.files.some((file) => file.realPath === path)) {
    throw new UserError('This file is a symlink, or git ignores it, so its blocks cannot be reviewed.', { file: path });
  }
  const start = existing?.trimEnd() ?? header(recipe);
  const addition = `\n\n${blocks.join('\n\n')}\n`;
  return { path, text: start + addition.replaceAll('\n', lineBreakOf(start)) };
}

function header({ name }: Recipe): string {
  return `${MARK} from the recipe ${name}.\n# Review it with the plan. Delete it once every state of this directory has been applied.`;
}

function missingBlocks(root: Module, stepsByWorkspace: StepsByWorkspace): string[] {
  const written = writtenSubjects(root);
  const wanted = [...stepsByWorkspace]
    .flatMap(([workspace, steps]) => steps.map((step) => ({ workspace, step })))
    .filter(({ step }) => !written.has(withoutSpaces(subjectOf(step))));
  return [...groupBy(wanted, ({ step }) => subjectOf(step)).values()].map((uses) => {
    const [{ step }] = uses;
    const workspaces = unique(uses.map(({ workspace }) => workspace));
    if (uses.some((use) => render(use.step) !== render(step))) {
      throw new UserError(
        `The workspaces ${workspaces.join(', ')} need different blocks for "${subjectOf(step)}", and share one ` +
          'directory. Write that block by hand, and apply one workspace at a time.',
      );
    }
    return render(step, workspaces.length < stepsByWorkspace.size ? workspaces : undefined);
  });
}

/** What Terraform allows only one block for. */
function subjectOf(step: MigrationBlock): string {
  return `${step.kind} ${step.kind === 'import' ? step.to : step.from}`;
}

function writtenSubjects({ files }: Module): Set<string> {
  const subjects = files.flatMap(({ body, text }) =>
    body.blocks.flatMap((block) => {
      const address = writtenAddress(block, block.type === 'import' ? 'to' : 'from', text);
      return address ? block.type + address : [];
    }),
  );
  return new Set(subjects);
}

/** A move or removal of what a workspace lacks does nothing there. An import would fail, so it names its workspaces. */
function render(step: MigrationBlock, onlyIn?: readonly string[]): string {
  if (step.kind === 'moved') return `moved {\n  from = ${step.from}\n  to   = ${step.to}\n}`;
  if (step.kind === 'removed') return `removed {\n  from = ${step.from}\n\n  lifecycle {\n    destroy = false\n  }\n}`;
  const names = onlyIn?.map((name) => `"${escapeHcl(name)}"`).join(', ');
  const forEach = names ? `  for_each = setintersection([terraform.workspace], [${names}])\n\n` : '';
  return `import {\n${forEach}  to = ${step.to}\n  id = ${step.id}\n}`;
}
