import * as v from 'valibot';
import { isObject } from '#core/collections';
import { closedObject } from '#core/json5';
import { ADDRESS, address, described, inputName, text } from './fields.ts';
import { placeholdersIn } from './templates.ts';

const path = v.pipe(v.string(), v.regex(/^[A-Za-z_][\w-]*(\.[\w-]+)*$/, 'must be a name, or names with dots between.'));
const inState = v.pipe(v.string(), v.regex(ADDRESS, 'must be an address, which the name of an attribute may follow.'));

const comparable = v.union(
  [v.string(), v.number(), v.boolean(), v.strictTuple([]), v.strictObject({})],
  'must be a string, a number, true, false, [] or {}.',
);

const testSchema = closedObject({
  input: v.optional(described(path, 'An input of the call.')),
  key: v.optional(described(path, 'A key of the entry, or else of its defaults.')),
  state: v.optional(described(inState, "An address in the state, or an attribute of one. {key} is the entry's key.")),
  is: v.optional(described(comparable, 'Without it, the test holds if there is a value.')),
  sameAs: v.optional(described(inState, 'In place of "is", another attribute in the state.')),
  because: v.optional(described(text, 'In "keep", the reason that is shown if the test holds.')),
});

const originSchema = v.union([
  closedObject({ $input: described(path, "Copies this input's expression.") }),
  closedObject({ $state: described(inState, 'Copies this attribute from the state.') }),
]);

const valueSchema = v.union([originSchema, v.unknown()]);

const set = v.optional(described(v.record(path, valueSchema), 'Values for what is left out.'), {});
const tests = (description: string): v.GenericSchema<Test[] | undefined, Test[]> =>
  v.optional(described(v.array(testSchema), description), []);
const paths = (description: string): v.GenericSchema<string[] | undefined, string[]> =>
  v.optional(described(v.array(path), description), []);

export const editSchema = closedObject({
  each: v.optional(described(v.array(inputName), 'Maps of objects. The edit is made in each of their entries.'), []),
  if: tests('All must hold.'),
  unless: tests('None may hold.'),
  rename: v.optional(described(v.record(path, path), 'New names by old name.'), {}),
  replace: v.optional(
    described(v.record(path, closedObject({ from: comparable, to: v.unknown() })), 'Literals to replace.'),
    {},
  ),
  unwrap: paths('Lists of one item, which become that item.'),
  toMap: v.optional(
    described(
      v.record(path, v.union([closedObject({ keyAfter: text }), closedObject({ keyFrom: inputName })])),
      'Lists that become maps: strings by what follows a text in them, or objects by one of their keys.',
    ),
    {},
  ),
  inherit: v.optional(described(v.boolean(), 'Copies the defaults that an entry leaves out into it.'), false),
  merge: paths("Maps of an entry that also get the keys of its defaults' map."),
  set,
  remove: paths('Names to remove.'),
  rework: paths('Names that a person must rework.'),
  advice: v.optional(described(text, 'Ends each task that this edit leaves.')),
});

export const keepSchema = closedObject({
  from: address("The old address, with {key} for an entry's key."),
  to: address('The new address.'),
  each: v.optional(described(v.array(inputName), 'The map that has the entry: its old name, then any new one.'), []),
  unless: tests('None may hold.'),
  set,
  otherwise: described(text, 'What happens to one that is not kept.'),
});

export type Test = v.InferOutput<typeof testSchema>;
export type Comparable = string | number | boolean | object;
export type Edit = v.InferOutput<typeof editSchema>;
export type Keep = v.InferOutput<typeof keepSchema>;

/** What is wrong between the fields of an edit or of an entry of `keep`, which JSON Schema cannot state. */
export function faultOf(rule: Edit | Keep): string | undefined {
  const isEdit = 'if' in rule;
  const all = [...(isEdit ? rule.if : []), ...rule.unless];
  if (all.some(({ input, key, state }) => [input, key, state].filter(Boolean).length !== 1))
    return 'has a test that has not exactly one of "input", "key" and "state".';
  if (all.some(({ state, is, sameAs }) => sameAs && (!state || is !== undefined)))
    return 'has a test with "sameAs", which needs "state" and takes the place of "is".';
  const isMistyped = (value: unknown): boolean =>
    isObject(value) && Object.keys(value).some((key) => key.startsWith('$')) && !v.is(originSchema, value);
  if (Object.values(rule.set).some(isMistyped))
    return 'sets what is neither a literal, { $input: NAME } nor { $state: ADDRESS.ATTRIBUTE }.';
  if (isEdit && Object.entries(rule.rename).some(([from, to]) => `${to}.`.startsWith(`${from}.`)))
    return 'renames something to itself, or to a key inside it.';
  const needsEntry =
    JSON.stringify(rule).includes('{key}') || all.some(({ key }) => key) || (isEdit && (rule.inherit || rule.merge[0]));
  if (needsEntry && rule.each.length === 0) return 'speaks of an entry, so it needs "each".';
  const isPlain = (value: unknown): boolean => value === null || v.is(comparable, value) || v.is(originSchema, value);
  if (!isEdit && !Object.values(rule.set).every(isPlain)) return 'sets a list or an object. Set each key, as "a.b".';
  if (!isEdit && [rule.from, rule.to].some((one) => placeholdersIn(one).join() !== (rule.each[0] ? 'key' : '')))
    return 'must have {key} in "from" and "to" if it has "each", and no other placeholder.';
  return undefined;
}
