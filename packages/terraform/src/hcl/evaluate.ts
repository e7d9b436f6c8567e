import { posix } from 'node:path';
import { unique } from '#core/collections';
import { valueOf, type OutlineAttribute } from './outline.ts';
import type { Expression } from './syntax.ts';

/** Stands, inside a string, for a part that only a real run could tell. No path holds this character. */
export const UNKNOWN = '\0';

/** A list or an object, whose items are worked out when asked for. */
export type Collection = ReadonlyMap<string, Lazy>;
export type Lazy = () => Promise<Values>;

/** Everything that an expression may come to: either branch of a condition may be the one. */
export type Values = readonly (string | Collection)[];

export interface EvalContext {
  /** What a name such as `local` or `path` stands for. */
  variable(name: string): Values | Promise<Values> | undefined;
  /** Functions that depend on where they are called. */
  call(name: string, args: readonly string[]): Values | Promise<Values> | undefined;
}

const MAX_ALTERNATIVES = 64;
const MAX_LENGTH = 100_000;
const MAY_GIVE_ANY_ARGUMENT = ['try', 'coalesce', 'merge', 'tostring', 'tolist', 'toset', 'tomap', 'pathexpand'];

export const isKnown = (text: string): boolean => !text.includes(UNKNOWN);

export function stringsOf(values: Values): string[] {
  return unique(values.map((value) => (typeof value === 'string' ? value : UNKNOWN)));
}

/** Computes once. A value that needs itself is unknown, so ask for one value at a time. */
export function lazy(compute: () => Promise<Values>): Lazy {
  let values: Values | undefined;
  return async () => {
    if (values) return values;
    values = [UNKNOWN];
    return (values = await compute());
  };
}

export const constant =
  (...values: Values): Lazy =>
  () =>
    Promise.resolve(values);

export async function evaluateAttribute(attribute: OutlineAttribute, context: EvalContext): Promise<Values> {
  const expression = await valueOf(attribute);
  return expression ? evaluate(expression, context) : [UNKNOWN];
}

/** Attributes as one object, as `local` is. Where two share a name, as with override files, either may count. */
export function collectionOf(attributes: readonly OutlineAttribute[], context: EvalContext): Collection {
  const items = new Map<string, Lazy>();
  for (const attribute of attributes) {
    const earlier = items.get(attribute.name) ?? constant();
    items.set(
      attribute.name,
      lazy(async () => [...(await earlier()), ...(await evaluateAttribute(attribute, context))]),
    );
  }
  return items;
}

/** Works out as much of a string as the code itself tells. Nothing is ever run. */
export async function evaluate(expression: Expression, context: EvalContext): Promise<Values> {
  const inner = (part: Expression): Promise<Values> => evaluate(part, context);
  switch (expression.kind) {
    case 'literal':
      return expression.value === null ? [] : [String(expression.value)];
    case 'template':
      return bounded(combinations(await inTurn(expression.parts, inner)).map((parts) => parts.join('')));
    case 'reference': {
      const [name = '', ...keys] = expression.path;
      let values = (await context.variable(name)) ?? [UNKNOWN];
      for (const key of keys) values = await itemsOf(values, [key]);
      return values;
    }
    case 'access':
      return itemsOf(await inner(expression.of), stringsOf(await inner(expression.key)));
    case 'conditional':
      return bounded((await inTurn([expression.whenTrue, expression.whenFalse], inner)).flat());
    case 'list':
      return [new Map(expression.items.map((item, index) => [String(index), lazy(() => inner(item))]))];
    case 'object': {
      const keyOf = (key: Expression): string => (key.kind === 'literal' ? String(key.value) : UNKNOWN);
      return [new Map(expression.entries.map(({ key, value }) => [keyOf(key), lazy(() => inner(value))]))];
    }
    case 'call':
      return bounded(await call(expression.name, await inTurn(expression.args, inner), context));
    case 'other':
      return [UNKNOWN];
  }
}

/** With an unknown key, any item may be the one. */
export async function itemsOf(values: Values, keys: readonly string[] = [UNKNOWN]): Promise<Values> {
  const items = values.flatMap((value) => {
    if (typeof value === 'string') return constant(UNKNOWN);
    return keys.flatMap((key) => (isKnown(key) ? (value.get(key) ?? constant(UNKNOWN)) : [...value.values()]));
  });
  return bounded((await inTurn(items, (item) => item())).flat());
}

async function call(name: string, args: Values[], context: EvalContext): Promise<Values> {
  const [first = [], second = [], third = []] = args;
  if (MAY_GIVE_ANY_ARGUMENT.includes(name)) return args.flat();
  if (name === 'lookup') return [...(await itemsOf(first, stringsOf(second))), ...third];
  if (name === 'join') return join(first, second);
  const results = await inTurn(
    combinations(args),
    async (strings) => context.call(name, strings) ?? [pure(name, strings)],
  );
  return results.flat();
}

async function join(separators: Values, lists: Values): Promise<Values> {
  const results = await inTurn(lists, async (list) => {
    if (typeof list === 'string') return [UNKNOWN];
    const items = await inTurn([...list.values()], (item) => item());
    return combinations([separators, ...items]).map(([separator, ...parts]) => parts.join(separator));
  });
  return results.flat();
}

function pure(name: string, args: readonly string[]): string {
  const [text = UNKNOWN, ...rest] = args;
  const [other = '', replacement = ''] = rest;
  if (name === 'format') return format(text, rest);
  if (name === 'dirname' && !isKnown(text)) return text;
  if (!args.every(isKnown)) return UNKNOWN;
  switch (name) {
    case 'dirname':
      return posix.dirname(text);
    case 'basename':
      return posix.basename(text);
    case 'lower':
      return text.toLowerCase();
    case 'chomp':
    case 'trimspace':
      return text.trim();
    case 'trimprefix':
      return text.startsWith(other) ? text.slice(other.length) : text;
    case 'trimsuffix':
      return text.endsWith(other) ? text.slice(0, text.length - other.length) : text;
    case 'replace':
      return /^\/.*\/$/.test(other) ? UNKNOWN : text.split(other).join(replacement);
    default:
      return UNKNOWN;
  }
}

function format(template: string, args: readonly string[]): string {
  if (/%[^sdv%]/.test(template)) return template.replace(/%.*/s, UNKNOWN);
  const pending = [...args];
  return template.replace(/%./g, (verb) => (verb === '%%' ? '%' : (pending.shift() ?? UNKNOWN)));
}

/** Every way to pick one string for each part. A part that would make too many is unknown. */
function combinations(parts: readonly Values[]): string[][] {
  let picks: string[][] = [[]];
  for (const part of parts) {
    const strings = stringsOf(part);
    const choices = strings.length > 0 && picks.length * strings.length <= MAX_ALTERNATIVES ? strings : [UNKNOWN];
    picks = picks.flatMap((pick) => choices.map((choice) => [...pick, choice]));
  }
  return picks;
}

function bounded(values: Values): Values {
  const distinct = unique(
    values.map((value) => (typeof value === 'string' && value.length > MAX_LENGTH ? UNKNOWN : value)),
  );
  return distinct.length > MAX_ALTERNATIVES ? [...distinct.slice(0, MAX_ALTERNATIVES), UNKNOWN] : distinct;
}

async function inTurn<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
