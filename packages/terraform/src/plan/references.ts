import { isObject, unique } from '#core/collections';
import { memoized } from '#core/memoized';
import { withoutInstanceKeys } from '../addresses/resources.ts';
import type { ConfiguredCall, ConfiguredModule, Plan } from './plan-json.ts';
import { member } from './values.ts';

/** In place of what a local refers to, which the plan leaves out. */
export const ANYTHING = '*';

interface Scope {
  /** Such as `module.a.`, and empty for the root. */
  prefix: string;
  module: ConfiguredModule;
  caller?: { scope: Scope; call: ConfiguredCall };
}

/** Which resources an expression takes its value from, through variables and modules. No address has instance keys. */
export class References {
  readonly #scopes = new Map<string, Scope>();

  constructor(plan: Plan) {
    const enter = (scope: Scope): void => {
      this.#scopes.set(scope.prefix, scope);
      for (const [name, call] of Object.entries(scope.module.module_calls ?? {}))
        enter({ prefix: `${scope.prefix}module.${name}.`, module: call.module ?? {}, caller: { scope, call } });
    };
    enter({ prefix: '', module: plan.configuration?.root_module ?? {} });
  }

  /** For an output, or for some attributes of a resource. With none named, also the resources and modules that it waits for. */
  of(address: string, attributes?: readonly string[]): string[] {
    const plain = withoutInstanceKeys(address);
    const [prefix = ''] = /^(module\.[^.]+\.)*/.exec(plain) ?? [];
    const [scope, name] = [this.#scopes.get(prefix), plain.slice(prefix.length)];
    if (!scope) return [];
    if (name.startsWith('output.')) return this.#sources(scope, member(scope.module.outputs, name.split('.')[1] ?? ''));
    const resource = scope.module.resources?.find((each) => each.address === name);
    const read = attributes?.map((each) => member(resource?.expressions, each)) ?? resource?.expressions;
    const awaited = attributes ? [] : awaitedIn(scope, resource?.depends_on);
    return [...this.#sources(scope, read, resource?.for_each_expression), ...awaited];
  }

  #sources(scope: Scope, expressions: unknown, forEach?: unknown): string[] {
    const names = referencesIn(expressions);
    const all = names.some((name) => name.startsWith('each.')) ? [...names, ...referencesIn(forEach)] : names;
    // Beside `module.a.b` the plan also lists `module.a`.
    const exact = all.filter((name) => !name.startsWith('module.') || !all.some((it) => it.startsWith(`${name}.`)));
    return unique(exact.flatMap(this.#resolverIn(scope)));
  }

  readonly #resolverIn = memoized((scope: Scope) => {
    const known = new Map<string, string[]>();
    return (reference: string): string[] => {
      // Terraform tells the instances of a module apart, so what is a circle here need not be one there.
      if (!known.has(reference)) known.set(reference, [ANYTHING]).set(reference, this.#resolve(scope, reference));
      return known.get(reference) ?? [];
    };
  });

  #resolve({ prefix, caller }: Scope, reference: string): string[] {
    const [kind = '', name = '', part] = reference.split('.');
    if (kind === 'local') return [ANYTHING];
    if (kind === 'var') {
      const given = member(caller?.call.expressions, name);
      return caller ? this.#sources(caller.scope, given, caller.call.for_each_expression) : [];
    }
    if (kind !== 'module') return [`${prefix}${kind}.${name}${kind === 'data' ? `.${part}` : ''}`];
    const called = this.#scopes.get(`${prefix}module.${name}.`);
    const outputs = called?.module.outputs;
    return called ? this.#sources(called, part === undefined ? outputs : member(outputs, part)) : [];
  }
}

/** The `depends_on` of a call holds for all that is in it. */
function awaitedIn({ prefix, caller }: Scope, dependsOn: readonly string[] = []): string[] {
  const own = dependsOn.map((name) => prefix + withoutInstanceKeys(name));
  return caller ? [...own, ...awaitedIn(caller.scope, caller.call.depends_on)] : own;
}

function referencesIn(expressions: unknown): string[] {
  if (!isObject(expressions)) return Array.isArray(expressions) ? expressions.flatMap(referencesIn) : [];
  if ('constant_value' in expressions) return [];
  return Object.entries(expressions).flatMap(([key, value]) =>
    key === 'references' && Array.isArray(value)
      ? value.flatMap((name) => (typeof name === 'string' ? withoutInstanceKeys(name) : referencesIn(name)))
      : referencesIn(value),
  );
}
