import * as v from 'valibot';
import { isObject } from '#core/collections';
import { UserError } from '#core/errors';
import { escapeHcl, within } from '../addresses/resources.ts';
import { Refusal } from '../fix/refusal.ts';

const stateSchema = v.object({
  version: v.literal(4),
  resources: v.optional(
    v.array(
      v.object({
        module: v.optional(v.string(), ''),
        mode: v.string(),
        type: v.string(),
        name: v.string(),
        instances: v.array(
          v.object({
            index_key: v.optional(v.union([v.string(), v.number()])),
            deposed: v.optional(v.string()),
            attributes: v.nullish(v.record(v.string(), v.unknown()), {}),
            // Each is a path, whose first step names an attribute. In any other shape, all counts as sensitive.
            sensitive_attributes: v.fallback(v.nullish(v.array(v.array(v.object({ value: v.unknown() }))), []), [[]]),
          }),
        ),
      }),
    ),
    [],
  ),
});

/** An instance of a managed resource. Its values are private: one is read only by a name that a recipe gives. */
export class HeldResource {
  readonly address: string;
  readonly #attributes: Record<string, unknown>;
  readonly #sensitive: readonly unknown[];

  constructor(address: string, attributes: Record<string, unknown>, sensitive: readonly unknown[] = []) {
    this.address = address;
    this.#attributes = attributes;
    this.#sensitive = sensitive;
  }

  /** `a.b` is `b` in the block or map `a`. Refuses if the state marks any part of `a` as sensitive. */
  read(attribute: string): unknown {
    const names = attribute.split('.');
    if (this.#sensitive.some((name) => name === undefined || name === names[0]))
      throw new Refusal(`the state marks ${names[0]} as sensitive`);
    return names.reduce<unknown>((value, name) => {
      const [block] = [value].flat();
      return isObject(block) && Object.hasOwn(block, name) ? block[name] : undefined;
    }, this.#attributes);
  }

  has(attribute: string, value: string): boolean {
    return this.#attributes[attribute] === value;
  }

  refersTo(attribute: string, other: HeldResource): boolean {
    const { id } = other.#attributes;
    return typeof id === 'string' && this.has(attribute, id);
  }

  /** Such as `aws` or `aws-cn`. */
  get partition(): string | undefined {
    const arn = this.#attributes.arn ?? this.#attributes.policy_arn;
    return typeof arn === 'string' ? /^arn:(aws(?:-[a-z]{1,4}){0,2}):/.exec(arn)?.[1] : undefined;
  }
}

/** Reads what `state pull` prints, which is nothing for a state that was never applied. */
export function readInventory(text: string): HeldResource[] {
  if (text.trim() === '') return [];
  const state = v.safeParse(v.pipe(v.string(), v.parseJson(), stateSchema), text);
  // The parser's own message would quote the state.
  if (!state.success) throw new UserError('"state pull" did not print a state of format 4.');
  return state.output.resources
    .filter(({ mode }) => mode === 'managed')
    .flatMap(({ module, type, name, instances }) =>
      instances
        .filter(({ deposed }) => deposed === undefined)
        .map(({ index_key: key, attributes, sensitive_attributes: paths }) => {
          const sensitive = paths.map(([first]) => first?.value);
          return new HeldResource(within(module, `${type}.${name}${bracketed(key)}`), attributes, sensitive);
        }),
    );
}

function bracketed(key: string | number | undefined): string {
  if (key === undefined) return '';
  return typeof key === 'number' ? `[${key}]` : `["${escapeHcl(key)}"]`;
}
