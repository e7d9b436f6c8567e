import { isObject, unique } from '#core/collections';
import { attributeNamed, blocksOf, type Block } from '../hcl/syntax.ts';
import { leavesOf, UNKNOWN } from '../plan/differences.ts';
import { member, namesIn } from '../plan/values.ts';
import type { CodeEdit } from './code.ts';
import { dynamicBlocks, editDynamic, itemsOf, type Dynamic } from './dynamic.ts';
import { editPlace, emptyFor } from './edit-collections.ts';
import { editValue, isConstant } from './edit-value.ts';
import { knownValue } from './follow.ts';
import { nearest } from './nearest.ts';
import { keysOf, type Instruction } from './operations.ts';
import type { Place } from './places.ts';
import { attempt, BY_HAND, Refusal } from './refusal.ts';
import { nestedSchema, type BlockSchema } from './schemas.ts';
import { addToBody, removeFromBody } from './text/members.ts';
import { renderBlock } from './text/render-block.ts';
import { renderEntry } from './text/render.ts';

/** A resource's block, or one within it. */
export interface BlockSite {
  place: Place;
  block: Block;
  schema: BlockSchema | undefined;
}

export function editBlock(site: BlockSite, instruction: Instruction): CodeEdit {
  const { place, block, schema } = site;
  const { file } = place;
  const { path, operation } = instruction;
  const [name = ''] = keysOf(instruction);
  const inner = { operation, path: path.slice(1) };
  const attribute = attributeNamed(block, name);
  if (attribute) {
    const value = { ...place, expression: attribute.value };
    if (path.length > 0) return editValue(value, inner);
    if (isConstant(attribute.value)) return editPlace(place, [removeFromBody(file.text, attribute)]);
    return editValue(value, { path: [], operation: { kind: 'set', value: null } });
  }
  const addsObject = path.length === 1 && operation.kind === 'add' && isObject(operation.item);
  const isWritten = blocksOf(block, name).length + dynamicBlocks(place, block, name).length > 0;
  if (isWritten || (schema ? nestedSchema(schema, name) : addsObject)) return editNested(site, name, inner);

  if (operation.kind === 'delete' || operation.kind === 'drop')
    throw new Refusal(`the provider, not the code, gives the value. ${BY_HAND}`);
  const edit = addToBody(file.text, block, renderEntry(name, emptyFor(inner), 'hcl'));
  return { ...editPlace(place, [edit]), isPreparation: path.length > 1 || operation.kind !== 'set' };
}

/** The instruction's path starts within the blocks of this type. */
function editNested(site: BlockSite, type: string, instruction: Instruction): CodeEdit {
  const { place, block } = site;
  const { path, operation } = instruction;
  const [step, ...rest] = path;
  const schema = nestedSchema(site.schema, type);
  const [blocks, dynamics] = [blocksOf(block, type), dynamicBlocks(place, block, type)];
  if (step === undefined && operation.kind === 'add') return addNested(site, type, operation.item);

  const item = typeof step === 'object' ? step.item : !step && operation.kind === 'drop' ? operation.item : undefined;
  if (item === undefined) {
    // There can be one block of this type, and the plan has it as an object.
    if (blocks[0]) return editBlock({ place, block: blocks[0], schema }, instruction);
    return { ...addNested(site, type, {}), isPreparation: true };
  }
  const candidates: { source: Block | Dynamic; value: unknown }[] = [
    ...blocks.map((source) => ({ source, value: valueOfBlock(place, source) })),
    ...dynamics.flatMap((source) => itemsOf(source).map((value) => ({ source, value }))),
  ];
  const { source, value } = nearest(candidates, (each) => each.value, item, step === undefined);
  // What is not known yet cannot be compared with the state, so it may be a change in the code.
  if (!step && namesIn(value).some((name) => leavesOf(member(item, name)).includes(UNKNOWN)))
    throw new Refusal('its block was removed by hand, but has a value that waits for an apply, so choose one');
  if ('content' in source)
    return editDynamic(source, instruction, (content) =>
      editBlock({ place, block: content, schema }, { operation, path: rest }),
    );
  if (step) return editBlock({ place, block: source, schema }, { operation, path: rest });
  return editPlace(place, [removeFromBody(place.file.text, source)]);
}

function addNested({ place, block, schema }: BlockSite, type: string, item: unknown): CodeEdit {
  if (!isObject(item)) throw new Refusal(`the plan does not have it as a block. ${BY_HAND}`);
  const [blocks, dynamics] = [blocksOf(block, type), dynamicBlocks(place, block, type)];
  const toLists = dynamics.map((dynamic) =>
    attempt(() => editDynamic(dynamic, { path: [], operation: { kind: 'add', item } })),
  );
  const toList = toLists.find((edit): edit is CodeEdit => !(edit instanceof Refusal));
  if (toList) return toList;
  const habit = unique(
    [...blocks, ...dynamics.map(({ content }) => content)].flatMap(({ attributes }) =>
      attributes.map(({ name }) => name),
    ),
  );
  const code = renderBlock(type, item, nestedSchema(schema, type), habit);
  return editPlace(place, [addToBody(place.file.text, block, code, blocks.at(-1) ?? dynamics.at(-1)?.block)]);
}

function valueOfBlock(place: Place, block: Block): unknown {
  const types = unique(block.blocks.map(({ type }) => type)).filter((type) => type !== 'dynamic');
  return Object.fromEntries([
    ...block.attributes.map(({ name, value }) => [name, knownValue({ ...place, expression: value })]),
    ...types.map((type) => [type, blocksOf(block, type).map((each) => valueOfBlock(place, each))]),
  ]);
}
