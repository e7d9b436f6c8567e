import { formatLocation } from '#core/errors';
import { withoutInstanceKeys, keysOnTheWay } from '../addresses/resources.ts';
import { localDefinition, localPathOf } from '../hcl/locals.ts';
import { attributeOf, blocksOf, type Block, type Expression } from '../hcl/syntax.ts';
import { filesOf, type CodeFile, type StateCode } from './code.ts';
import { BY_HAND, Refusal, SharedRefusal, UNSHARE } from './refusal.ts';
import type { Syntax } from './text/render.ts';

/** The files in which `var` and `local` mean the same. */
export interface Scope {
  code: StateCode;
  files: CodeFile[];
  /** The call that gives its variables. */
  call?: Instance;
}

/** One instance of a resource or of a module call. */
export interface Instance {
  /** The block, and those that override it. */
  blocks: [FileBlock, ...FileBlock[]];
  scope: Scope;
  key?: string;
}

export interface FileBlock {
  block: Block;
  file: CodeFile;
}

/** Somewhere on the way from a resource's attribute to its literal. */
export interface Place {
  file: CodeFile;
  scope: Scope;
  /** What `each` and `count` refer to. */
  instance?: Instance;
  /** The blocks with several instances, all of which get what is written here. */
  repeatedBy: readonly Instance[];
  /** How something else comes to read what is written here. */
  shared?: string;
  isInHeredoc?: boolean;
}

export interface Site extends Place {
  expression: Expression;
}

/** The block of a resource. `addresses` are all that the plan has, which tell what has several instances. */
export function placeOfResource(
  code: StateCode,
  address: string,
  addresses: readonly string[],
): Place & { instance: Instance } {
  const names = withoutInstanceKeys(address).split('.');
  const repeatedBy: Instance[] = [];
  let scope: Scope = { code, files: filesOf(code, code.modules.get('')) };
  for (let depth = 0; ; depth++) {
    const [type = '', name = ''] = names.slice(2 * depth);
    const isCall = 2 * depth + 2 < names.length;
    const [first, ...overrides] = isCall ? blocksIn(scope, 'module', name) : blocksIn(scope, 'resource', type, name);
    if (!first) throw new Refusal(`its block was not found in the code. ${BY_HAND}`);
    const instance: Instance = { blocks: [first, ...overrides], scope, key: keyOf(keysOnTheWay(address)[depth]) };
    if (isFiltered(instance) || addresses.some((other) => isSibling(address, other, depth))) repeatedBy.push(instance);
    if (!isCall) return { file: first.file, scope, instance, repeatedBy };
    const calls = names.slice(0, 2 * depth + 2).filter((_, index) => index % 2 === 1);
    scope = { code, files: filesOf(code, code.modules.get(calls.join('.'))), call: instance };
  }
}

/** A `for_each` with an `if` may have instances that are switched off today. */
function isFiltered({ blocks, scope }: Instance): boolean {
  const filters = (file: CodeFile, expression: Expression | undefined): boolean => {
    if (!expression) return false;
    const local = localDefinition(localPathOf(expression)?.[0] ?? '', scope.files);
    if (local) return filters(local.file, local.expression);
    return /[{[]\s*for\s.*\sif[\s(]/s.test(file.text.slice(expression.start, expression.end));
  };
  return blocks.some(({ block, file }) => filters(file, attributeOf(block, 'for_each')));
}

/** Whether the other address is in another instance of the same block. */
function isSibling(address: string, other: string, depth: number): boolean {
  const blockOf = (each: string): string =>
    withoutInstanceKeys(each)
      .split('.', 2 * depth + 2)
      .join('.');
  return blockOf(address) === blockOf(other) && keysOnTheWay(address)[depth] !== keysOnTheWay(other)[depth];
}

function keyOf(written: string | undefined): string | undefined {
  if (!written?.startsWith('"')) return written;
  const json = written
    .replace(/([$%])\1\{/g, '$1{')
    .replace(/\\(?:U(\w{8})|.)/g, (escape, point?: string) =>
      point ? String.fromCodePoint(parseInt(point, 16)) : escape,
    );
  return String(JSON.parse(json));
}

export function blocksIn({ files }: Scope, type: string, ...labels: string[]): FileBlock[] {
  return files.flatMap((file) =>
    blocksOf(file.body, type)
      .filter((block) => labels.every((label, index) => block.labels[index] === label))
      .map((block) => ({ block, file })),
  );
}

export const locationOf = (file: CodeFile, { line }: { line: number }): string =>
  formatLocation({ file: file.path, line });

/** Refuses unless what is written here reaches one instance of one resource, in one state. */
export function checkOwn({ file, shared, repeatedBy: [repeating] }: Place): void {
  const why = shared ? `${shared}. ${UNSHARE}` : file.locked;
  if (why) throw new SharedRefusal(why);
  if (!repeating) return;
  const [{ block, file: declaring }] = repeating.blocks;
  throw new SharedRefusal(`all instances of the block at ${locationOf(declaring, block)} share the value. ${UNSHARE}`);
}

export function syntaxOf({ file, scope, isInHeredoc }: Place): Syntax {
  if (isInHeredoc) return 'json-template';
  if (file.path.endsWith('.json')) return 'json';
  return scope.files.length === 0 ? 'constants' : 'hcl';
}
