import { isObject } from '#core/collections';
import { isPortRule, leavesOf } from '../../plan/differences.ts';
import { isBlockList, nestedSchema, type BlockSchema } from '../schemas.ts';
import { indented, render } from './render.ts';

/**
 * A nested block, without what the provider computes and what is not set. `habit` names the attributes of the blocks
 * beside it, which give the order, and show where `false` or `0` is not the default.
 */
export function renderBlock(
  type: string,
  item: Record<string, unknown>,
  schema: BlockSchema | undefined,
  habit: readonly string[] = [],
): string {
  const isWritten = (name: string, value: unknown): boolean => {
    const attribute = schema?.attributes?.[name];
    if (value === null || (attribute && !attribute.optional && !attribute.required)) return false;
    if (attribute?.required === true || (isPortRule(item) && name.endsWith('_port'))) return true;
    return leavesOf(value).some(Boolean) || (habit.includes(name) && (value === false || value === 0));
  };
  const rank = (name: string): number => (habit.includes(name) ? habit.indexOf(name) : habit.length);
  const attributes: string[] = [];
  const blocks: string[] = [];
  for (const [name, value] of Object.entries(item).sort(([a], [b]) => rank(a) - rank(b))) {
    const nested = schema?.block_types?.[name] && nestedSchema(schema, name);
    if (nested ?? (!schema && isBlockList(value)))
      blocks.push(
        ...[value]
          .flat()
          .filter(isObject)
          .map((each) => renderBlock(name, each, nested)),
      );
    else if (isWritten(name, value)) attributes.push(`${name} = ${render(value, 'hcl')}`);
  }
  const body = [attributes.join('\n'), ...blocks].filter(Boolean).join('\n\n');
  return body ? `${type} {\n${indented(body)}\n}` : `${type} {}`;
}
