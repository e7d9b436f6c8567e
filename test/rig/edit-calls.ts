import { expect } from '@jest/globals';
import { readText } from '#core/files';
import { editCalls } from '#terraform/migrate/edits/edit-calls';
import { placeOf } from '#terraform/migrate/migration';
import { callFinder } from '#terraform/migrate/recipes/calls';
import { loadRecipe } from '#terraform/migrate/recipes/load';
import { decideMigration, instancesOf } from '#terraform/migrate/steps';
import { writeFiles } from './files.ts';
import { memoryTree } from './memory-tree.ts';
import { succeeded } from './process.ts';
import { tempDir } from './temp.ts';
import { terraform } from './terraform.ts';

export const eks = (major) => loadRecipe(`terraform-aws-eks-${major}`, '.');
export const call = (inputs = '') => `module "eks" {\n  source = "terraform-aws-modules/eks/aws"\n${inputs}\n}\n`;
export const squeezed = (text) => text.replace(/\s+/g, ' ');

export async function fmt(text) {
  const dir = writeFiles(tempDir(), { 'main.tf': text });
  succeeded(await terraform(dir, ['fmt']));
  return readText(`${dir}/main.tf`);
}

/** Runs twice, and holds the second run to no edit and the same moves. Only tests of layout start the formatter. */
export async function migrate(recipe, given, states = [[]], options = {}) {
  const { format = async (text) => text, isSkipped = () => false, isShared = false } = options;
  const files = typeof given === 'string' ? { 'main.tf': given } : { ...given };
  async function run() {
    const { calls } = await callFinder(memoryTree({ ...files }), 'terraform')({ id: '.', path: '.', settings: {} });
    const instances = states.flatMap((held) => calls.flatMap((one) => instancesOf(one, held)));
    const unread = isShared ? calls.map(placeOf) : [];
    const work = { calls: [...calls, ...calls], instances, unread, empty: [], isSkipped, format };
    const edited = await editCalls(recipe, work);
    for (const { path, text } of edited.edits) files[path] = text;
    const { steps } = decideMigration(recipe, calls, states[0], edited.kept);
    return { ...edited, steps: steps.map(({ kind, from }) => `${kind} ${from?.replace('module.eks.', '')}`) };
  }
  const [{ tasks, steps, asked }, again] = [await run(), await run()];
  expect([again.edits, again.steps]).toEqual([[], steps]);
  const text = files['main.tf'];
  return { files, text, flat: squeezed(text ?? ''), steps, asked, tasks: tasks.map(({ message }) => message) };
}
