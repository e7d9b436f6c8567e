import * as v from 'valibot';
import { closedObject } from '#core/json5';
import { described, inputName, NAME, text } from './fields.ts';

/** One entry of a recipe's `guard`. */
export const guardedAttributeSchema = closedObject({
  resource: described(text, 'A pattern for the resources.'),
  attribute: v.pipe(
    v.string(),
    v.regex(/^[a-z_]\w*(\.[a-z_]\w*)*$/, 'must be names with dots between them, such as vpc_config.subnet_ids.'),
    v.description('The attribute, after the blocks that it is in. A block covers all that is in it.'),
  ),
  onlyWith: v.optional(
    v.pipe(
      v.string(),
      v.regex(NAME, 'must be the name of a block.'),
      v.description('A top-level block. A resource that lacks it may change the attribute.'),
    ),
  ),
  effect: described(text, 'A sentence on what would follow from the change.'),
  input: described(inputName, "The input that prevents the change, by its name in the recipe's major."),
  hint: v.optional(described(text, 'A sentence on how to set that input.')),
});

export type GuardedAttribute = v.InferOutput<typeof guardedAttributeSchema>;
