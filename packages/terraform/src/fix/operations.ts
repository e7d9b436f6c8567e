import { isDeepStrictEqual } from 'node:util';
import { groupBy, isObject, unique, uniqueBy } from '#core/collections';
import { differences, isPortRule, unpacked, type Difference, type Path } from '../plan/differences.ts';
import { member } from '../plan/values.ts';
import { absentPart } from './hand-changes.ts';
import { isPolicy, valueAt } from './leaves.ts';

/** A key, or the item of a list that is most like this one: the code orders a set as it likes. */
type Step = string | { item: unknown };

/** What to do to the value at a path. */
export type Operation =
  | { kind: 'set'; value: unknown; isNew?: boolean }
  | { kind: 'delete'; key: string }
  /** After the items of `preceding`, or else at the end. */
  | { kind: 'add'; item: unknown; preceding?: unknown[] }
  | { kind: 'drop'; item: unknown };

export interface Instruction {
  path: Step[];
  operation: Operation;
  /** The last key is one that the code picks, as in `var.sizes.small`, and none of the resource's own map. */
  isPicked?: boolean;
}

/** How the code comes to say what is really there. */
export function instructionsFor(leaves: readonly Difference[], real: unknown): Instruction[] {
  const lists = groupBy(leaves, ({ path }) => JSON.stringify(path));
  const all = [...lists.values()].flatMap((same) => {
    const [{ path }] = same;
    const absent = absentPart(path, real);
    if (absent) return deletion(absent, real);
    const list = unpacked(valueAt(real, path));
    const isItem = ({ before, after }: Difference): boolean => before === undefined || after === undefined;
    const isOfList = Array.isArray(list)
      ? same.every(isItem) && !isWholeList(same[0], list)
      : same[0].before === undefined;
    return isOfList ? listInstructions(same, real) : same.map((leaf) => leafInstruction(leaf, real));
  });
  return uniqueBy(all, (each) => (each.operation.kind === 'delete' ? JSON.stringify(each) : each));
}

const isWholeList = ({ before }: Difference, list: unknown[]): boolean => isDeepStrictEqual(unpacked(before), list);

function leafInstruction({ path, before, after }: Difference, real: unknown): Instruction {
  if ((before ?? null) === null) return deletion(path, real);
  return { path: stepsOf(path, real), operation: { kind: 'set', value: before, isNew: (after ?? null) === null } };
}

function deletion(path: Path, real: unknown): Instruction {
  return { path: stepsOf(path.slice(0, -1), real), operation: { kind: 'delete', key: String(path.at(-1)) } };
}

function stepsOf(path: Path, real: unknown): Step[] {
  return path.map((step, depth) =>
    typeof step === 'string' ? step : { item: valueAt(real, path.slice(0, depth + 1)) },
  );
}

/** An item that took another's place is edited where it stands, so that its comments and references stay. */
function listInstructions(leaves: [Difference, ...Difference[]], real: unknown): Instruction[] {
  const [{ path: list }] = leaves;
  const path = stepsOf(list, real);
  const come = leaves.filter(({ before }) => before !== undefined).map(({ before }) => before);
  const gone = leaves.filter(({ after }) => after !== undefined).map(({ after }) => after);
  const [[item], [old]] = [come, gone];
  const isSwap = come.length === 1 && gone.length === 1;
  if (isSwap && typeof item !== 'object' && typeof old !== 'object')
    return [{ path: [...path, { item: old }], operation: { kind: 'set', value: item } }];

  const edits: Instruction[] = [];
  for (const rule of come.filter(isObject)) {
    const [earlier, ...others] = gone.filter((each) => isSameRule(rule, each));
    if (earlier === undefined || others.length > 0) continue;
    come.splice(come.indexOf(rule), 1);
    gone.splice(gone.indexOf(earlier), 1);
    edits.push(...ruleInstructions(rule, earlier, path));
  }
  const items = [unpacked(valueAt(real, list))].flat();
  const hasOrder = !isPolicy(member(real, String(list[0])));
  const add = (added: unknown): Instruction => {
    const index = items.findIndex((each) => isDeepStrictEqual(each, added));
    const preceding = hasOrder && index < items.length - 1 ? items.slice(0, index) : undefined;
    return { path, operation: { kind: 'add', item: added, preceding } };
  };
  return [
    ...edits,
    ...come.map(add),
    ...gone.map((each): Instruction => ({ path, operation: { kind: 'drop', item: each } })),
  ];
}

/** Each edit finds the rule as the one before has left it. */
function ruleInstructions(rule: Record<string, unknown>, earlier: unknown, list: Step[]): Instruction[] {
  const leaves = differences(rule, earlier, [0]).map((leaf) => ({ ...leaf, path: leaf.path.slice(1) }));
  let item = earlier;
  return instructionsFor(leaves, rule).map((instruction) => {
    const path = [...list, { item }, ...instruction.path];
    const [name = ''] = keysOf(instruction);
    item = Object.assign({}, item, { [name]: rule[name] });
    return { ...instruction, path };
  });
}

/** It differs in one attribute. A firewall rule may differ in its ports, or in anything but them. */
function isSameRule(one: Record<string, unknown>, other: unknown): boolean {
  if (!isObject(other)) return false;
  const names = unique(differences(one, other, [0]).map(({ path }) => String(path[1])));
  return isPortRule(one) ? unique(names.map((name) => name.endsWith('_port'))).length === 1 : names.length === 1;
}

/** The keys that an instruction is about, up to the first list. */
export function keysOf({ path, operation }: Instruction): string[] {
  const steps = operation.kind === 'delete' ? [...path, operation.key] : path;
  const item = steps.findIndex((step) => typeof step !== 'string');
  return steps.slice(0, item < 0 ? undefined : item).map(String);
}
