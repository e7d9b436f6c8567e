import { isObject, unique } from '#core/collections';
import { attempt, Refusal } from '../../fix/refusal.ts';
import { render } from '../../fix/text/render.ts';
import { entryOf, stringOf, type Expression } from '../../hcl/syntax.ts';
import type { Comparable, Edit } from '../recipes/edit-schema.ts';
import { effectivePath, inputIs, pathIn, type Scope } from './conditions.ts';
import type { Path, Value } from './draft.ts';
import { splitReference, stateValue } from './facts.ts';
import { asMap, copyOf, literal, type Code } from './members.ts';

export interface Operation {
  /** What a person does in its place. It holds no value from the state. */
  says: string;
  /** The names that it is about. */
  names: string[];
  /** The input whose expression it copies. */
  copies?: string;
  /** The name that it takes away. */
  takes?: string;
  /** False when there is nothing to do. */
  run(): boolean;
}

const shown = (value: unknown): string => render(value, 'constants', true);

/** In the order in which they are made. `defaults` are the inputs that hold a map's defaults. */
export function operationsOf(edit: Edit, scope: Scope, defaults: readonly string[]): Operation[] {
  const isDefaults = scope.at.length === 1;
  return [
    ...Object.entries(edit.rename).map(([from, to]) => rename(scope, from, to)),
    ...Object.entries(edit.replace).map(([name, change]) => replace(scope, name, change)),
    ...edit.unwrap.map((name) => unwrap(scope, name)),
    ...Object.entries(edit.toMap).map(([name, keying]) => toMap(scope, name, keying)),
    ...(edit.inherit ? inherit(scope) : []),
    ...edit.merge.flatMap((name) => inherit(scope, name)),
    ...(isDefaults ? [] : settings(edit.set, scope)),
    ...edit.remove.map((name) => remove(scope, name, defaults.includes(name))),
  ];
}

/** What is left to a person, when operations that belong together cannot all be made. */
export interface Unmade {
  operations: Omit<Operation, 'run'>[];
  why: string;
}

/** Makes all or none. With a `doubt` it makes none, and only finds those that would be needed. */
export function makeAll(operations: readonly Operation[], { call }: Scope, doubt?: Refusal): Unmade | undefined {
  const undo = call.mark();
  const results = operations.map((operation) => attempt(() => operation.run()));
  const needed = operations.filter((_, index) => results[index] !== false);
  const refusal = results.find((result) => result instanceof Refusal) ?? doubt;
  if (!refusal || needed.length === 0) return undefined;
  undo();
  return { operations: needed, why: refusal.message };
}

export function rename(scope: Scope, from: string, to: string): Operation {
  const { call } = scope;
  const [old, now] = [pathIn(scope, from), pathIn(scope, to)];
  const run = (): boolean => {
    const member = call.find(old);
    if (!member) return false;
    if (call.find(now)) throw new Refusal(`${to} is set too`);
    if (old.slice(0, -1).join() === now.slice(0, -1).join()) call.rename(old, now.at(-1) ?? to);
    else {
      call.add(now, copyOf(member, 'beside'));
      call.remove(old);
    }
    return true;
  };
  return { says: `rename ${from} to ${to}`, names: [from, to], takes: from, run };
}

function remove(scope: Scope, name: string, keepsComments: boolean): Operation {
  const run = (): boolean => {
    if (!scope.call.find(pathIn(scope, name))) return false;
    if (keepsComments) scope.call.liftComments(pathIn(scope, name));
    scope.call.remove(pathIn(scope, name));
    return true;
  };
  return { says: `remove ${name}`, names: [name], takes: name, run };
}

function replace(scope: Scope, name: string, { from, to }: { from: Comparable; to: unknown }): Operation {
  const run = (): boolean => {
    const value = scope.call.valueAt(pathIn(scope, name));
    if (!value || !inputIs(scope.call, pathIn(scope, name), from)) return false;
    const { start, end } = value.expression;
    scope.call.apply(value, [{ start, end, text: literal(to)(value).source }]);
    return true;
  };
  return { says: `make ${name} ${shown(to)} where it is ${shown(from)}`, names: [name], run };
}

/** The list that a name is set to, if it is one. */
function listAt(scope: Scope, name: string): (Value & { items: Expression[] }) | undefined {
  const value = scope.call.valueAt(pathIn(scope, name));
  if (!value || ['object', 'literal'].includes(value.expression.kind)) return undefined;
  if (value.expression.kind !== 'list') throw new Refusal(`${pathIn(scope, name).join('.')} is computed`);
  return { ...value, items: value.expression.items };
}

function unwrap(scope: Scope, name: string): Operation {
  const run = (): boolean => {
    const list = listAt(scope, name);
    const [item, ...others] = list?.items ?? [];
    if (!list || !item) return false;
    const { start, end } = list.expression;
    const around = list.file.text.slice(start, item.start) + list.file.text.slice(item.end, end);
    if (others.length > 0 || !/^\[[\s,]*\]$/.test(around))
      throw new Refusal(`${name} holds more than one item, or a comment`);
    scope.call.apply(list, [{ start, end, text: list.file.text.slice(item.start, item.end) }]);
    return true;
  };
  return { says: `make ${name} its one item where it is a list`, names: [name], run };
}

function toMap(scope: Scope, name: string, keying: Edit['toMap'][string]): Operation {
  const keyOf = (item: Expression): string => {
    const key = 'keyFrom' in keying ? stringOf(entryOf(item, keying.keyFrom)) : textAfter(item, keying.keyAfter);
    if (key === undefined) throw new Refusal(`an item of ${name} does not show its key`);
    return key;
  };
  const run = (): boolean => {
    const list = listAt(scope, name);
    if (!list) return false;
    const keys = list.items.map((item) => ({ start: item.start, name: keyOf(item) }));
    if (unique(keys.map((key) => key.name)).length < keys.length) throw new Refusal(`${name} would have a key twice`);
    scope.call.apply(list, asMap(list.file, list.expression, keys));
    return true;
  };
  const key = 'keyFrom' in keying ? `its ${keying.keyFrom}` : `what follows "${keying.keyAfter}"`;
  return { says: `make ${name} a map where it is a list, each item under ${key}`, names: [name], run };
}

function textAfter(item: Expression, mark: string): string | undefined {
  const end = stringOf(item.kind === 'template' ? item.parts.at(-1) : item) ?? '';
  return end.includes(mark) ? end.slice(end.indexOf(mark) + mark.length) : undefined;
}

/** Copies what the entry lacks from its defaults, or from a map that both have. */
function inherit(scope: Scope, name?: string): Operation[] {
  const { call, at, defaults } = scope;
  if (defaults === undefined) return [];
  const inner = name?.split('.') ?? [];
  const [from, to]: [Path, Path] = [
    [defaults, ...inner],
    [...at, ...inner],
  ];
  const run = (): boolean => {
    if (!call.find(from) || !call.find(to)) return false;
    const missing = call.membersAt(from).filter((member) => !call.find([...to, member.name]));
    if (missing.some(({ isComputed }) => isComputed)) throw new Refusal(`${from.join('.')} has a computed key`);
    for (const member of missing) call.add([...to, member.name], copyOf(member, 'all'));
    return missing.length > 0;
  };
  return [{ says: `copy what ${name ?? 'the entry'} leaves out from ${from.join('.')}`, names: [], run }];
}

/** Where a value of `set` comes from. It is a literal if it has neither. */
export function originOf(value: unknown): { input?: string; state?: string } {
  const { $input, $state } = isObject(value) ? value : {};
  return { input: $input as string | undefined, state: $state as string | undefined };
}

const isBlank = (source: string): boolean => ['null', '""', '[]', '{}'].includes(source);

export function settings(set: Edit['set'], scope: Scope): Operation[] {
  const { call, facts, key } = scope;
  return Object.entries(set).map(([name, value]) => {
    const { input, state } = originOf(value);
    const codeOf = (): Code | undefined => {
      const member = input === undefined ? undefined : call.find(input.split('.'));
      if (input !== undefined) return member && !isBlank(member.source) ? copyOf(member, 'none') : undefined;
      const written = state === undefined ? value : stateValue(facts, state, key);
      return written === undefined ? undefined : literal(written);
    };
    const run = (): boolean => {
      // With nothing to write, it does not matter that the place is computed.
      if (attempt(codeOf) === undefined) return false;
      const path = effectivePath(scope, name);
      if (call.find(path) || path.join() !== pathIn(scope, name).join()) return false;
      const code = codeOf();
      if (code) call.add(path, code);
      return true;
    };
    const what = input ?? (state ? `the state's ${splitReference(state).attribute ?? state}` : shown(value));
    return { says: `set ${name} to ${what} where it is left out`, names: [name], copies: input, run };
  });
}
