import * as v from 'valibot';
import { closedObject } from '#core/json5';
import { editSchema, faultOf, keepSchema } from './edit-schema.ts';
import { address, described, inputName, text } from './fields.ts';
import { guardedAttributeSchema } from './guard-schema.ts';
import { placeholdersIn } from './templates.ts';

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
  defaults: v.optional(
    described(v.record(inputName, inputName), 'Format 2. For a map of objects, the input that holds its defaults.'),
    {},
  ),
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
  outputs: v.optional(described(v.record(inputName, text), 'Format 2. Advice, shown where an output is read.'), {}),
  keep: v.optional(described(v.array(keepSchema), 'Format 2. What moves, if the call can be made to fit it.'), []),
  edits: v.optional(described(v.array(editSchema), 'Format 2. Changes to the call, made in order.'), []),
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
    v.check(({ format, edits }) => format > 1 || edits.length === 0, NEEDS_FORMAT_2),
    ['edits'],
  ),
  v.forward(
    v.check(({ format, keep }) => format > 1 || keep.length === 0, NEEDS_FORMAT_2),
    ['keep'],
  ),
  v.forward(
    v.check(({ format, outputs }) => format > 1 || Object.keys(outputs).length === 0, NEEDS_FORMAT_2),
    ['outputs'],
  ),
  v.rawCheck(({ dataset, addIssue }) => {
    for (const field of ['keep', 'edits'] as const) {
      for (const [index, rule] of dataset.typed ? dataset.value[field].entries() : []) {
        const message = faultOf(rule);
        const step = { type: 'unknown', origin: 'value', input: dataset.value, value: rule } as const;
        if (message)
          addIssue({
            message,
            path: [
              { ...step, key: field },
              { ...step, key: index },
            ],
          });
      }
    }
  }),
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
