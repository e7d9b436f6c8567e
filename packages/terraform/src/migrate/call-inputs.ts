import { MAX_NESTING } from '#core/limits';
import { escapeHcl, keysOnTheWay } from '../addresses/resources.ts';
import { localDefinition } from '../hcl/locals.ts';
import { attributeOf, blocksOf, stringOf, withDescendants, type Body, type Expression } from '../hcl/syntax.ts';
import type { ModuleFile } from '../modules/load.ts';
import type { CallSite } from '../modules/walk.ts';
import type { Instance } from './migration.ts';
import type { RemoteCall } from './recipes/calls.ts';

/** An expression, and the calls that lead to it. It stands in the module that makes the last of them. */
interface Placed {
  expression: Expression;
  file: ModuleFile;
  chain: readonly CallSite[];
}

export function hasInput(call: CallSite, name: string): boolean {
  return inputOf([call], name) !== undefined;
}

/** The keys of a map that a call is given: none when the input is absent, and undefined when they are computed. */
export function keysOfInput(call: RemoteCall, name: string): string[] | undefined {
  const input = inputOf([...call.through, call], name);
  if (!input) return [];
  const { expression } = definitionOf(input);
  if (expression.kind !== 'object') return undefined;
  const keys = expression.entries.flatMap(({ key }) => stringOf(key) ?? []);
  return keys.length === expression.entries.length ? keys : undefined;
}

/**
 * An input of a call, as text for a string template in the root module.
 * Import ids are made from it, so that they copy no value from the state and are right in every workspace.
 */
export function inputAtRoot({ call, address }: Instance, name: string): string | undefined {
  const input = inputOf([...call.through, call], name);
  return input && templateText(input, keysOnTheWay(address), 0);
}

function templateText(placed: Placed, keys: readonly (string | undefined)[], depth: number): string | undefined {
  const { expression, file, chain } = placed;
  if (depth > MAX_NESTING) return undefined;
  if (expression.kind === 'literal') return escapeHcl(String(expression.value));
  if (expression.kind === 'template') {
    const parts = expression.parts.map((part) => templateText({ ...placed, expression: part }, keys, depth + 1));
    return parts.includes(undefined) ? undefined : parts.join('');
  }

  const text = file.text.slice(expression.start, expression.end);
  if (text === 'each.key' || text === 'count.index') return keys[chain.length - 1]?.replace(/^"|"$/g, '');
  const meansTheSameAtRoot = chain.length === 1 && ![...withDescendants(expression)].some(isPerInstance);
  if (meansTheSameAtRoot && !file.path.endsWith('.json') && !/\n|^%\{/.test(text)) return `\${${text}}`;
  const referent = referentOf(placed);
  return referent && templateText(referent, keys, depth + 1);
}

export function isPerInstance(expression: Expression): boolean {
  return expression.kind === 'reference' && ['each', 'count'].includes(expression.path[0] ?? '');
}

function definitionOf(placed: Placed, depth = 0): Placed {
  const referent = depth < MAX_NESTING ? referentOf(placed) : undefined;
  return referent ? definitionOf(referent, depth + 1) : placed;
}

/** What `local.NAME` or a local module's `var.NAME` stands for. A root's variables can be set from anywhere. */
function referentOf({ expression, chain }: Placed): Placed | undefined {
  if (expression.kind !== 'reference' || expression.path.length !== 2) return undefined;
  const [scope, name = ''] = expression.path;
  const files = chain.at(-1)?.module.files ?? [];
  const local = scope === 'local' && localDefinition(name, files);
  if (local) return { ...local, chain };
  if (scope !== 'var' || chain.length === 1) return undefined;
  const declarations = files.flatMap((file) =>
    blocksOf(file.body, 'variable').flatMap((block) => (block.labels[0] === name ? { block, file } : [])),
  );
  return inputOf(chain.slice(0, -1), name) ?? lastValue(declarations, 'default', chain);
}

function inputOf(chain: readonly CallSite[], name: string): Placed | undefined {
  const call = chain.at(-1)?.call;
  return call && lastValue([call, ...call.overrides], name, chain);
}

function lastValue(
  blocks: readonly { block: Body; file: ModuleFile }[],
  name: string,
  chain: readonly CallSite[],
): Placed | undefined {
  const values = blocks.flatMap(({ block, file }) => {
    const expression = attributeOf(block, name);
    return expression ? { expression, file, chain } : [];
  });
  return values.at(-1);
}
