import { by, isObject, unique } from '#core/collections';
import { stringOf, type Expression } from '../../hcl/syntax.ts';

/** The value of a constant, as a default must be. What takes a calculation stands as its text, without spaces. */
export function constantOf(expression: Expression, text: string): unknown {
  const source = text.slice(expression.start, expression.end);
  switch (expression.kind) {
    case 'literal':
      return source.startsWith('<<') ? heredocValue(String(expression.value), source) : expression.value;
    case 'list':
      return expression.items.map((item) => constantOf(item, text));
    case 'object':
      return Object.fromEntries(
        expression.entries.map(({ key, value }) => [String(constantOf(key, text)), constantOf(value, text)]),
      );
    default: {
      const bare = source.replace(/\s+/g, '');
      return Number.isNaN(Number(bare)) ? bare : Number(bare);
    }
  }
}

function heredocValue(raw: string, source: string): string {
  const text = raw.replaceAll('\r\n', '\n');
  if (!source.startsWith('<<-')) return text;
  const indent = Math.min(...(text.match(/^[ \t]*(?=\S)/gm) ?? ['']).map(({ length }) => length));
  return text.replace(new RegExp(`^[ \\t]{${indent}}`, 'gm'), '');
}

/** What the module sees: a set has no order, and an `optional` attribute that is left out has its own default. */
export function asType(value: unknown, type: Expression | undefined, text: string): unknown {
  if (value === null || !type) return value;
  if (type.kind === 'reference') return type.path[0] === 'number' && typeof value === 'string' ? Number(value) : value;
  if (type.kind !== 'call') return value;
  const [inner] = type.args;
  if (Array.isArray(value)) {
    const items = value.map((item, index) => asType(item, inner?.kind === 'list' ? inner.items[index] : inner, text));
    return type.name === 'set' ? items.toSorted(by(comparable)) : items;
  }
  if (!isObject(value)) return value;
  if (inner?.kind !== 'object')
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asType(item, inner, text)]));
  const attributes = inner.entries.map(({ key, value: declared }): [string, unknown] => {
    const name = stringOf(key) ?? '';
    const [own, fallback] = declared.kind === 'call' && declared.name === 'optional' ? declared.args : [declared];
    const given = Object.hasOwn(value, name) ? value[name] : null;
    return [name, asType(given ?? (fallback ? constantOf(fallback, text) : null), own, text)];
  });
  return Object.fromEntries(attributes.filter(([, item]) => item !== null));
}

/** Terraform turns `5` into `"5"` and `"true"` into `true` as needed, so these are the same. */
export function isSameValue(one: unknown, other: unknown): boolean {
  return comparable(one) === comparable(other);
}

function comparable(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(comparable).join()}]`;
  if (!isObject(value))
    return JSON.stringify(typeof value === 'string' || value === null ? value : JSON.stringify(value));
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${comparable(value[key])}`).join()}}`;
}

/** Two objects without the entries that they share, so that a long default still shows what differs. */
export function differingParts(one: unknown, other: unknown): [unknown, unknown] {
  if (!isObject(one) || !isObject(other)) return [one, other];
  const keys = unique([...Object.keys(one), ...Object.keys(other)]).filter(
    (key) => !Object.hasOwn(one, key) || !Object.hasOwn(other, key) || !isSameValue(one[key], other[key]),
  );
  const part = (object: object): object =>
    Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key)));
  return [part(one), part(other)];
}
