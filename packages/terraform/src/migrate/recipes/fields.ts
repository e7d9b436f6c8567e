import * as v from 'valibot';

export const text = v.pipe(v.string(), v.nonEmpty('must not be empty.'));
export const NAME = /^[A-Za-z_][\w-]*$/;
export const inputName = v.pipe(v.string(), v.regex(NAME, 'must be the name of an input.'));

// What is written into a block must be an address and nothing else.
export const STEP = String.raw`[A-Za-z_][\w-]*(\[(\d+|\{\w+\}|"[^"\\$%\n]*")\])?`;
export const ADDRESS = new RegExp(`^${STEP}(\\.${STEP})+$`);

export function address(description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(ADDRESS, 'must be an address, such as aws_iam_role.this[0].'),
    v.description(description),
  );
}

export function described<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.description(description));
}
