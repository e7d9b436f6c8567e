import { groupBy, uniqueBy } from '#core/collections';
import { applyEdits, type FileEdit, type TextEdit } from '#core/edits';
import type { Violation } from '#core/job';
import type { Attribute, Block } from '../hcl/syntax.ts';
import type { ModuleCall, ModuleFile } from '../modules/load.ts';
import type { Recipe } from './recipes/recipe.ts';

/** Lays HCL out as `terraform fmt` does. */
export type Formatter = (text: string) => Promise<string>;

interface CallInput {
  attribute: Attribute;
  block: Block;
  file: ModuleFile;
  /** The recipe's name for it, if that differs. */
  newName?: string;
  /** The call has an input of the new name too. */
  clashes: boolean;
}

/** What is left for a person to add or rework in a call. */
export function inputTasks(call: ModuleCall, recipe: Recipe): Violation[] {
  const inputs = inputsOf(call, recipe);
  const rework = new Map(Object.entries(recipe.inputs.rework));
  const toRework = inputs.flatMap(({ attribute: { name, line }, file, newName, clashes }) => {
    const advice = [
      clashes && `It is now ${newName}, which is set too. Keep one.`,
      newName && !clashes && rework.has(name) && `It is now ${newName}.`,
      rework.get(name),
    ].filter(Boolean);
    return advice.length > 0 ? { file: file.realPath, line, message: `Rework ${name}. ${advice.join(' ')}` } : [];
  });
  const toAdd = Object.entries(recipe.inputs.add)
    .filter(([name]) => !inputs.some(({ attribute, newName }) => (newName ?? attribute.name) === name))
    .map(([name, advice]) => ({ file: call.file.realPath, line: call.block.line, message: `Add ${name}. ${advice}` }));
  return [...toAdd, ...toRework];
}

/** Renames inputs in place. Only the blocks of these calls are laid out anew, and comments stay. */
export async function renameInputs(
  calls: readonly ModuleCall[],
  recipe: Recipe,
  format: Formatter,
): Promise<FileEdit[]> {
  const renamed = calls.flatMap((call) => inputsOf(call, recipe)).filter(({ newName, clashes }) => newName && !clashes);
  const edits: FileEdit[] = [];
  for (const [path, inFile] of groupBy(renamed, ({ file }) => file.realPath)) {
    const blockEdits: TextEdit[] = [];
    for (const inBlock of groupBy(inFile, ({ block }) => block.start).values()) {
      blockEdits.push(await renameInBlock(inBlock, format));
    }
    edits.push({ path, text: applyEdits(inFile[0].file.text, blockEdits) });
  }
  return edits;
}

async function renameInBlock(inputs: [CallInput, ...CallInput[]], format: Formatter): Promise<TextEdit> {
  const [{ block, file }] = inputs;
  const text = file.text.slice(block.start, block.end);
  // Several roots can reach one block, through a shared module or a symlink.
  const edits = uniqueBy(inputs, ({ attribute }) => attribute.start).map(({ attribute, newName }) => {
    const start = text.indexOf(attribute.name, attribute.start - block.start);
    return { start, end: start + attribute.name.length, text: newName ?? attribute.name };
  });
  const renamed = applyEdits(text, edits);
  const laidOut = file.path.endsWith('.json') ? renamed : (await format(`${renamed}\n`)).trimEnd();
  return { start: block.start, end: block.end, text: laidOut };
}

function inputsOf(call: ModuleCall, recipe: Recipe): CallInput[] {
  const renames = new Map(Object.entries(recipe.inputs.rename));
  const inputs = [call, ...call.overrides].flatMap(({ block, file }) =>
    block.attributes.map((attribute) => ({ attribute, block, file, newName: renames.get(attribute.name) })),
  );
  return inputs.map((input) => ({
    ...input,
    clashes: inputs.some(({ attribute }) => attribute.name === input.newName),
  }));
}
