import type { Location } from '#core/errors';
import { HclParser } from '../../hcl/parser.ts';
import {
  attributeOf,
  attributesIn,
  blocksOf,
  childrenOf,
  stringOf,
  type Block,
  type Expression,
} from '../../hcl/syntax.ts';
import type { ModuleCall, ModuleFile } from '../../modules/load.ts';
import type { CallSite } from '../../modules/walk.ts';

export interface UsedOutput extends Required<Location> {
  name: string;
  /** It is inside `try` or `can`, or looked up with a fallback, so that nothing fails where the output is missing. */
  isTried: boolean;
}

/** How many steps lie between a value and an output's name: none for one instance, one for all of a repeated call. */
type Distance = number | undefined;

interface Scope {
  call: ModuleCall;
  file: ModuleFile;
  /** What the spans count in. For a string of a JSON file, that string. */
  text: string;
  /** The line of that string. */
  line?: number;
  /** Names that stand for the call or for one instance, such as `local.queue` and `each.value`. */
  aliases: ReadonlyMap<string, Distance>;
  isTried: boolean;
}

// Their addresses name resources inside the call.
const ADDRESS_BLOCKS = ['moved', 'removed'];
const SPLAT = /^[\s)]*(?:\[\s*\*\s*\]|\.\s*\*)\s*(?:\.\s*([\w-]+)|\[\s*"([\w-]+)"\s*\])?/;
const LOOP = /^\s*(?:[[{]|%\{~?)\s*for\s+(?:[\w-]+\s*,\s*)?([\w-]+)\s+in\b/;

/** The outputs of a call that the module around it reads. */
export async function usedOutputs({ call, module }: CallSite): Promise<UsedOutput[]> {
  const parser = await HclParser.load();
  const aliases = new Map<string, Distance>();
  const scopeOf = (file: ModuleFile): Scope => ({ call, file, text: file.text, aliases, isTried: false });
  const locals = module.files.flatMap((file) =>
    blocksOf(file.body, 'locals').flatMap(({ attributes }) => attributes.map((local) => ({ ...local, file }))),
  );
  // One local can stand for another that comes later.
  for (let known = -1; known < aliases.size;) {
    known = aliases.size;
    for (const { name, value, file } of locals) {
      const distance = distanceOf(value, scopeOf(file));
      if (distance !== undefined) aliases.set(`local.${name}`, distance);
    }
  }
  return module.files.flatMap((file) =>
    file.body.blocks
      .filter(({ type }) => !ADDRESS_BLOCKS.includes(type))
      .flatMap((block) => inBlock(block, scopeOf(file), parser)),
  );
}

function inBlock(block: Block, outer: Scope, parser: HclParser): UsedOutput[] {
  const repeatedBy = attributeOf(block, 'for_each');
  const scope = repeatedBy && distanceOf(repeatedBy, outer) === 1 ? withAlias(outer, 'each.value', 0) : outer;
  return attributesIn(block)
    .filter(({ name }) => name !== 'depends_on' && !(block.type === 'import' && name === 'to'))
    .flatMap(({ value }) => (scope.file.path.endsWith('.json') ? inJson(value, scope, parser) : usesIn(value, scope)));
}

/** The parts of a JSON string have no spans of their own, so it is read again as a heredoc. */
function inJson(value: Expression, scope: Scope, parser: HclParser): UsedOutput[] {
  if (value.kind !== 'template') return childrenOf(value).flatMap((child) => inJson(child, scope, parser));
  const text = `<<END_OF_STRING\n${String(JSON.parse(scope.text.slice(value.start, value.end)))}\nEND_OF_STRING`;
  return usesIn(parser.readValue({ source: text, end: text.length, line: 1 }), { ...scope, text, line: value.line });
}

function usesIn(expression: Expression, scope: Scope): UsedOutput[] {
  const name = outputIn(expression, scope);
  const { file, line = expression.line } = scope;
  const isTried = scope.isTried || (expression.kind === 'call' && expression.args.length > 2);
  const inner = scopeIn(expression, scope);
  return [
    ...(name === undefined ? [] : [{ name, file: file.realPath, line, isTried }]),
    ...childrenOf(expression).flatMap((child) => usesIn(child, inner)),
  ];
}

function scopeIn(expression: Expression, scope: Scope): Scope {
  if (expression.kind === 'call' && ['try', 'can'].includes(expression.name)) return { ...scope, isTried: true };
  const [collection] = expression.kind === 'other' ? expression.children : [];
  const item = collection && LOOP.exec(scope.text.slice(expression.start, collection.start))?.[1];
  return item ? withAlias(scope, item, distanceOf(collection, scope) === 1 ? 0 : undefined) : scope;
}

function withAlias(scope: Scope, name: string, distance: Distance): Scope {
  return { ...scope, aliases: new Map([...scope.aliases, [name, distance]]) };
}

/** The output that this very expression names. */
function outputIn(expression: Expression, scope: Scope): string | undefined {
  if (expression.kind === 'reference') {
    const at = outputAt(expression.path, scope);
    return at === undefined ? undefined : expression.path[at];
  }
  if (expression.kind === 'access')
    return distanceOf(expression.of, scope) === 0 ? stringOf(expression.key) : undefined;
  if (expression.kind === 'call') {
    const [of, key] = expression.args;
    return expression.name === 'lookup' && of && distanceOf(of, scope) === 0 ? stringOf(key) : undefined;
  }
  const splat = splatOf(expression, scope);
  return splat?.[1] ?? splat?.[2];
}

/** The tree keeps nothing of what follows a `[*]`. */
function splatOf(expression: Expression, scope: Scope): RegExpExecArray | null {
  const [of] = expression.kind === 'other' ? expression.children : [];
  return of && distanceOf(of, scope) !== undefined ? SPLAT.exec(scope.text.slice(of.end, expression.end)) : null;
}

/** Where in a reference's path an output's name would be. */
function outputAt(path: readonly string[], { call, aliases }: Scope): number | undefined {
  for (const length of [1, 2]) {
    const distance = aliases.get(path.slice(0, length).join('.'));
    if (distance !== undefined) return length + distance;
  }
  if (path[0] !== 'module' || path[1] !== call.name) return undefined;
  const blocks = [call, ...call.overrides].map(({ block }) => block);
  return blocks.some((block) => attributeOf(block, 'count') ?? attributeOf(block, 'for_each')) ? 3 : 2;
}

function distanceOf(expression: Expression, scope: Scope): Distance {
  switch (expression.kind) {
    case 'reference': {
      const at = outputAt(expression.path, scope) ?? -1;
      return at < expression.path.length ? undefined : at - expression.path.length;
    }
    case 'access':
      return distanceOf(expression.of, scope) === 1 ? 0 : undefined;
    case 'call': {
      const [first] = expression.args;
      if (first && expression.name === 'try') return distanceOf(first, scope);
      if (!first || distanceOf(first, scope) !== 1) return undefined;
      return expression.name === 'values' ? 1 : ['one', 'element'].includes(expression.name) ? 0 : undefined;
    }
    case 'conditional':
      return distanceOf(expression.whenTrue, scope) ?? distanceOf(expression.whenFalse, scope);
    case 'template':
      // As JSON writes an expression.
      return expression.parts.length === 1 && expression.parts[0] ? distanceOf(expression.parts[0], scope) : undefined;
    default: {
      const splat = splatOf(expression, scope);
      return splat && (splat[1] ?? splat[2]) === undefined ? 1 : undefined;
    }
  }
}
