import { isObject } from '#core/collections';
import { attributeNamed, attributeOf, blocksOf, stringOf, type Block, type Expression } from '../hcl/syntax.ts';
import { leavesOf, UNKNOWN } from '../plan/differences.ts';
import { member } from '../plan/values.ts';
import type { CodeEdit } from './code.ts';
import { computed } from './computed.ts';
import { editValue } from './edit-value.ts';
import { knownValue, within } from './follow.ts';
import { standsFor } from './nearest.ts';
import { keysOf, type Instruction, type Operation } from './operations.ts';
import type { Place, Site } from './places.ts';

/** A `dynamic` block, as far as its content copies the items of its list. */
export interface Dynamic {
  block: Block;
  content: Block;
  /** Its `for_each`. */
  list: Site;
  /** For each attribute that copies from the item: the key, or none for the whole of it. */
  copies: Map<string, string[]>;
}

export function dynamicBlocks(place: Place, parent: Block, type: string): Dynamic[] {
  return blocksOf(parent, 'dynamic').flatMap((block) => {
    const [[content], expression] = [blocksOf(block, 'content'), attributeOf(block, 'for_each')];
    if (block.labels[0] !== type || !content || !expression) return [];
    const iterator = attributeNamed(block, 'iterator')?.source ?? type;
    const copies = content.attributes.flatMap(({ name, value }) => {
      const [first, second, ...keys] = pathOf(value);
      return first === iterator && second === 'value' && keys.length <= 1 ? [[name, keys] as const] : [];
    });
    return { block, content, list: { ...place, expression }, copies: new Map(copies) };
  });
}

function pathOf(expression: Expression | undefined): string[] {
  if (expression?.kind === 'reference') return expression.path;
  if (expression?.kind !== 'call') return [];
  const [first, key] = expression.args;
  if (expression.name === 'lookup') return [...pathOf(first), stringOf(key) ?? ''];
  return expression.name === 'try' ? pathOf(first) : [];
}

/** The blocks that it makes. A list that is not known counts as one item. */
export function itemsOf(dynamic: Dynamic): unknown[] {
  const list = knownValue(dynamic.list);
  return (typeof list === 'object' ? Object.values(list ?? {}) : [UNKNOWN]).map((item) => blockFrom(dynamic, item));
}

function blockFrom({ content, copies, list }: Dynamic, item: unknown): Record<string, unknown> {
  const entries = content.attributes.map(({ name, value }): [string, unknown] => {
    const keys = copies.get(name);
    return [name, keys ? (keys.reduce(member, item) ?? UNKNOWN) : knownValue(within(list, value))];
  });
  return Object.fromEntries(entries);
}

/** The item of the list that makes this block. */
function itemFor({ copies }: Dynamic, block: unknown): unknown {
  const whole = [...copies].find(([, keys]) => keys.length === 0);
  if (whole) return member(block, whole[0]);
  return Object.fromEntries([...copies].map(([name, [key]]) => [key, member(block, name)]));
}

/** Edits the list. `editContent` is for what the only block has of its own. */
export function editDynamic(
  dynamic: Dynamic,
  { path, operation }: Instruction,
  editContent?: (content: Block) => CodeEdit,
): CodeEdit {
  const { list, copies, content } = dynamic;
  const [step, ...rest] = path;
  if (typeof step === 'object') {
    const keys = copies.get(keysOf({ path: rest, operation })[0] ?? '');
    const unset: Operation = { kind: 'set', value: null };
    const inList = [{ item: itemFor(dynamic, step.item) }, ...(keys ?? []), ...rest.slice(1)];
    if (keys) return editValue(list, { path: inList, operation: rest.length > 0 ? operation : unset, isPicked: true });
    if (editContent && itemsOf(dynamic).length === 1) return editContent(content);
  } else if ((operation.kind === 'add' || operation.kind === 'drop') && copies.size > 0) {
    const item = itemFor(dynamic, operation.item);
    const isList = Array.isArray(knownValue(list));
    if (isList && (operation.kind === 'drop' || makes(blockFrom(dynamic, item), operation.item)))
      return editValue(list, { path: [], operation: { kind: operation.kind, item } });
  }
  throw computed(list);
}

/** Whether the content has room for all that a block sets. */
function makes(made: Record<string, unknown>, block: unknown): boolean {
  const set = Object.entries(isObject(block) ? block : {}).filter(([, value]) => leavesOf(value).some(Boolean));
  return standsFor(made, block) && set.every(([name]) => name in made);
}
