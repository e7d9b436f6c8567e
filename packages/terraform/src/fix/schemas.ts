import * as v from 'valibot';
import { isObject } from '#core/collections';
import { member } from '../plan/values.ts';

/** What a provider says of a resource or of a nested block. */
export interface BlockSchema {
  attributes?: Record<string, { required?: boolean; optional?: boolean; type?: unknown }>;
  block_types?: Record<string, { nesting_mode: string; block: BlockSchema }>;
}

const blockSchema: v.GenericSchema<BlockSchema> = v.object({
  attributes: v.optional(
    v.record(
      v.string(),
      v.object({ required: v.optional(v.boolean()), optional: v.optional(v.boolean()), type: v.optional(v.unknown()) }),
    ),
  ),
  block_types: v.optional(
    v.record(v.string(), v.object({ nesting_mode: v.string(), block: v.lazy(() => blockSchema) })),
  ),
});

const providersSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ provider_schemas: v.record(v.string(), v.unknown()) }),
);

/** Picks some types of resource from the output of `providers schema -json`. */
export function readSchemas(json: string, types: readonly string[]): Map<string, BlockSchema> {
  const parsed = v.safeParse(providersSchema, json);
  const providers = parsed.success ? Object.values(parsed.output.provider_schemas) : [];
  const entries = types.flatMap((type) => {
    const found = providers.map((provider) => member(member(provider, 'resource_schemas'), type)).find(Boolean);
    const block = v.safeParse(blockSchema, member(found, 'block'));
    return block.success ? [[type, block.output] as const] : [];
  });
  return new Map(entries);
}

/** Undefined unless the name is written as a block. Older providers take a set of objects in that way too. */
export function nestedSchema(schema: BlockSchema | undefined, name: string): BlockSchema | undefined {
  const type = schema?.attributes?.[name]?.type;
  const isSetOfObjects = member(type, '0') === 'set' && member(member(type, '1'), '0') === 'object';
  return schema?.block_types?.[name]?.block ?? (isSetOfObjects ? {} : undefined);
}

export const isBlockList = (value: unknown): value is Record<string, unknown>[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);
