import * as v from 'valibot';
import { closedObject } from '#core/json5';
import { guardedAttributeSchema } from './guard-schema.ts';
import { placeholdersIn } from './templates.ts';

const text = v.pipe(v.string(), v.nonEmpty('must not be empty.'));
const inputName = v.pipe(v.string(), v.regex(/^[A-Za-z_][\w-]*$/, 'must be the name of an input.'));

// What is written into a block must be an address and nothing else.
const STEP = String.raw`[A-Za-z_][\w-]*(\[(\d+|\{\w+\}|"[^"\\$%\n]*")\])?`;
const ADDRESS = new RegExp(`^${STEP}(\\.${STEP})+$`);

function address(description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(ADDRESS, 'must be an address, such as aws_iam_role.this[0].'),
    v.description(description),
  );
}

function described<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.description(description));
}

const moveSchema = closedObject({
  from: address('A resource, an instance or a module. {name} in a key matches any text.'),
  to: address('It may use what "from" matched, and {partition}.'),
  except: v.optional(described(v.array(text), 'Patterns for addresses that stay where they are.'), []),
});

const adoptionSchema = closedObject({
  to: address('The new address, with {key} in it.'),
  keysOf: described(text, 'The input, a map, that gives each {key}.'),
  owner: address('The resource that they belong to. Nothing is adopted where the state lacks it.'),
  id: described(text, 'The import id. It may use {key}, and any input of the call as {name}.'),
  outside: v.optional(
    described(
      closedObject({ keyAttribute: text, ownerAttribute: text }),
      "Finds one that the state holds elsewhere, by the attributes that hold its key and its owner's id.",
    ),
  ),
});

const inputsSchema = closedObject({
  rename: v.optional(described(v.record(inputName, inputName), 'New names by old name.'), {}),
  add: v.optional(described(v.record(inputName, text), 'Advice, shown when a call lacks the input.'), {}),
  rework: v.optional(described(v.record(inputName, text), 'Advice, shown when a call has the input.'), {}),
});

export const recipeSchema = closedObject({
  $schema: v.optional(v.string()),
  format: described(
    v.picklist([1, 2], 'must be 1 or 2. A later format needs a newer steadystate.'),
    "The version of this file's format.",
  ),
  sources: described(
    v.pipe(v.array(text), v.minLength(1, 'must name the module.')),
    'The registry addresses and git repositories that the module is called by.',
  ),
  major: described(
    v.pipe(v.number(), v.integer('must be a whole number.'), v.minValue(1, 'must be 1 or more.')),
    'The major version that the recipe leads to.',
  ),
  inputs: v.optional(inputsSchema, {}),
  move: v.optional(described(v.array(moveSchema), 'For each address, the first that matches applies.'), []),
  forget: v.optional(described(v.array(text), 'Patterns for what leaves the state and keeps running.'), []),
  forgetDeclared: v.optional(described(v.array(text), 'The same, for what the new version still declares.'), []),
  adopt: v.optional(described(v.array(adoptionSchema), 'What exists already, and the module takes over.'), []),
  protect: v.optional(described(v.array(text), 'Patterns for what the plan must not delete or replace.'), []),
  guard: v.optional(described(v.array(guardedAttributeSchema), 'Format 2. Attributes that must not change.'), []),
  expect: v.optional(described(v.array(text), 'Changes that the plan must have, as "ACTION PATTERN".'), []),
  beforeApply: v.optional(described(v.array(text), 'Steps for a person before the apply.'), []),
  afterApply: v.optional(described(v.array(text), 'Steps for a person after the apply.'), []),
});

/** How to carry a module across one major version. Addresses and patterns are relative to the module's call. */
export type Recipe = v.InferOutput<typeof recipeSchema> & {
  /** The file's name, without its extension. */
  name: string;
};
export type Adoption = Recipe['adopt'][number];

const NEEDS_FORMAT_2 = 'is not part of format 1. Set "format" to 2.';

/** The schema, and the rules between fields that JSON Schema cannot state. */
export const checkedRecipeSchema = v.pipe(
  recipeSchema,
  v.forward(
    v.check(({ format, guard }) => format > 1 || guard.length === 0, NEEDS_FORMAT_2),
    ['guard'],
  ),
  v.forward(
    v.check(({ move }) => move.every(fillsItsTarget), 'has a "to" with a {name} that its "from" lacks.'),
    ['move'],
  ),
  v.forward(
    v.check(
      ({ adopt }) => adopt.every(({ to }) => placeholdersIn(to).join() === 'key'),
      'has a "to" whose one placeholder is not {key}.',
    ),
    ['adopt'],
  ),
  v.forward(
    v.check(
      ({ inputs: { rename } }) => Object.values(rename).every((name) => !Object.hasOwn(rename, name)),
      'gives a new name that is itself renamed, so a second run would rename it again.',
    ),
    ['inputs', 'rename'],
  ),
);

function fillsItsTarget({ from, to }: v.InferOutput<typeof moveSchema>): boolean {
  return placeholdersIn(to).every((name) => name === 'partition' || placeholdersIn(from).includes(name));
}
