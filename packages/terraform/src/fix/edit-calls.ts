import { isObject } from '#core/collections';
import type { Expression } from '../hcl/syntax.ts';
import { UNKNOWN } from '../plan/differences.ts';
import type { CodeEdit } from './code.ts';
import { computed } from './computed.ts';
import type { Editor } from './edit-collections.ts';
import { knownValue, within } from './follow.ts';
import { nearest } from './nearest.ts';
import { keysOf, type Instruction } from './operations.ts';
import type { Site } from './places.ts';
import { attempt, Refusal, SharedRefusal } from './refusal.ts';

/** Edits the argument of `merge` whose key wins. Where that one is shared, a later one of its own overrides it. */
export function editMerge(site: Site, args: Expression[], instruction: Instruction, edit: Editor): CodeEdit {
  const { path, operation } = instruction;
  const [key = ''] = keysOf(instruction);
  const values = args.map((argument) => knownValue(within(site, argument)));
  const holds = values.findLastIndex((value) => isObject(value) && Object.hasOwn(value, key));
  const isNew = operation.kind === 'set' && operation.isNew && path.length === 1;
  const position = holds >= 0 || isNew ? holds : values.lastIndexOf(UNKNOWN);
  const holder = args[position];
  if (!holder) return editAny(site, args, instruction, edit, computed(site));

  const result = attempt(() => edit(within(site, holder), instruction));
  if (!(result instanceof Refusal)) return result;
  if (!(result instanceof SharedRefusal) || operation.kind !== 'set' || path.length > 1) throw result;
  return editAny(site, args.slice(position + 1), instruction, edit, result);
}

export function editConcat(site: Site, args: Expression[], instruction: Instruction, edit: Editor): CodeEdit {
  const { path, operation } = instruction;
  const [step] = path;
  if (step === undefined && operation.kind === 'add') return editAny(site, args, instruction, edit, computed(site));
  const item = typeof step === 'object' ? step.item : !step && operation.kind === 'drop' ? operation.item : undefined;
  if (item === undefined) throw computed(site);
  const items = args.flatMap((argument) =>
    [knownValue(within(site, argument))].flat().map((value) => ({ argument, value })),
  );
  return edit(within(site, nearest(items, ({ value }) => value, item, step === undefined).argument), instruction);
}

/** Adds to the last argument that takes it, and rather to one that is spelled out there. */
function editAny(site: Site, args: Expression[], instruction: Instruction, edit: Editor, otherwise: Refusal): CodeEdit {
  const isSpelledOut = ({ kind }: Expression): number => Number(kind === 'object' || kind === 'list');
  let refusal: Refusal | undefined;
  for (const argument of args.toReversed().sort((a, b) => isSpelledOut(b) - isSpelledOut(a))) {
    const result = attempt(() => edit(within(site, argument), instruction));
    if (!(result instanceof Refusal)) return result;
    refusal = result;
  }
  throw otherwise instanceof SharedRefusal ? otherwise : (refusal ?? otherwise);
}
