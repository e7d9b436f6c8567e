import { isObject } from '#core/collections';
import { localDefinition } from '../hcl/locals.ts';
import { attributeOf, type Expression } from '../hcl/syntax.ts';
import { UNKNOWN } from '../plan/differences.ts';
import { member } from '../plan/values.ts';
import type { Site } from './places.ts';
import { otherReader } from './readers.ts';
import { attempt, Refusal } from './refusal.ts';
import { sourceOfVariable, type Source } from './variables.ts';

/** An expression gives what `site` holds under `keys`. */
export interface Hop {
  site: Source;
  keys: string[];
}

const GIVES_ITS_ARGUMENT = [
  'jsonencode',
  'tolist',
  'toset',
  'tomap',
  'tostring',
  'tonumber',
  'tobool',
  'try',
  'sort',
  'distinct',
  'compact',
];

/** One step towards the literal. `wanted` are the keys within the value that matter. Undefined at the end of the way. */
export function follow(site: Site, wanted: readonly string[]): Hop | undefined {
  const { expression } = site;
  const inner = (part: Expression | undefined, key?: Expression): Hop | undefined =>
    part && (key ? selected(site, part, key) : { site: within(site, part), keys: [] });
  switch (expression.kind) {
    case 'reference':
      return followReference(site, expression.path, wanted);
    case 'access':
      return inner(expression.of, expression.key);
    case 'template':
      return expression.parts.length === 1 ? inner(expression.parts[0]) : undefined;
    case 'conditional': {
      const condition = knownValue(within(site, expression.condition));
      return typeof condition === 'boolean' ? inner(condition ? expression.whenTrue : expression.whenFalse) : undefined;
    }
    case 'call':
      if (expression.name === 'lookup') return inner(expression.args[0], expression.args[1]);
      return GIVES_ITS_ARGUMENT.includes(expression.name) ? inner(expression.args[0]) : undefined;
    default:
      return undefined;
  }
}

export function within({ file, scope, instance, repeatedBy, shared, isInHeredoc }: Site, expression: Expression): Site {
  return { file, scope, instance, repeatedBy, shared, isInHeredoc, expression };
}

/** What an instance picks by its own key is its alone. */
function selected(site: Site, of: Expression, key: Expression): Hop | undefined {
  const value = knownValue(within(site, key));
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const repeatedBy = site.repeatedBy.filter((each) => !isOwnKey(key) || each !== site.instance);
  return { site: { ...within(site, of), repeatedBy }, keys: [String(value)] };
}

const isOwnKey = (expression: Expression): boolean =>
  expression.kind === 'reference' && ['each.key', 'count.index'].includes(expression.path.join('.'));

function followReference(site: Site, path: readonly string[], wanted: readonly string[]): Hop | undefined {
  const [kind, name = '', ...keys] = path;
  const { scope, instance, repeatedBy } = site;
  if (kind !== 'var' && kind !== 'local' && kind !== 'each') return undefined;
  const shared = site.shared ?? otherReader(site, [...path, ...wanted]);
  if (kind === 'var') return { site: sourceOfVariable({ ...site, shared }, name), keys };
  if (kind === 'local') {
    const definition = localDefinition(name, scope.files);
    return definition && { site: { ...definition, scope, repeatedBy, shared }, keys };
  }
  const repeating = instance?.blocks.findLast(({ block }) => attributeOf(block, 'for_each'));
  const expression = repeating && attributeOf(repeating.block, 'for_each');
  if (name !== 'value' || !expression || instance?.key === undefined) return undefined;
  const others = repeatedBy.filter((each) => each !== instance);
  return {
    site: { file: repeating.file, scope, repeatedBy: others, shared, expression },
    keys: [instance.key, ...keys],
  };
}

/** A value as far as literals tell it, with `UNKNOWN` for the other parts. Unlike `evaluate`, it keeps types. */
export function knownValue(site: Site): unknown {
  const { expression } = site;
  if (isOwnKey(expression)) return site.instance?.key ?? UNKNOWN;
  const hop = attempt(() => follow(site, []));
  if (hop instanceof Refusal) return UNKNOWN;
  if (hop) return hop.keys.reduce((value, key) => member(value, key) ?? UNKNOWN, knownValue(hop.site));
  const inner = (part: Expression): unknown => knownValue(within(site, part));
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'list':
      return expression.items.map(inner);
    case 'object': {
      const entries = expression.entries.map(({ key, value }) => [inner(key), inner(value)] as const);
      return entries.some(([key]) => key === UNKNOWN) ? UNKNOWN : Object.fromEntries(entries);
    }
    case 'template': {
      const parts = expression.parts.map(inner);
      return parts.includes(UNKNOWN) ? UNKNOWN : parts.join('');
    }
    case 'call':
      return combined(expression.name, expression.args.map(inner));
    case 'other': {
      const number = Number(site.file.text.slice(expression.start, expression.end));
      return Number.isNaN(number) ? compared(site, expression.children) : number;
    }
    default:
      return UNKNOWN;
  }
}

function combined(name: string, args: unknown[]): unknown {
  if (name === 'concat' && args.every(Array.isArray)) return args.flat();
  return name === 'merge' && args.every(isObject) ? Object.fromEntries(args.flatMap(Object.entries)) : UNKNOWN;
}

/** `==` and `!=`, by which code picks a value for each environment. */
function compared(site: Site, [left, right, ...others]: Expression[]): unknown {
  if (!left || !right || others.length > 0 || left.start !== site.expression.start) return UNKNOWN;
  const operator = site.file.text.slice(left.end, right.start).trim();
  const [one, other] = [left, right].map((part) => knownValue(within(site, part)));
  if (!/^[=!]=$/.test(operator) || one === UNKNOWN || other === UNKNOWN) return UNKNOWN;
  return (JSON.stringify(one) === JSON.stringify(other)) === (operator === '==');
}
