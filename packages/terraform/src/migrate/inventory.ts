import * as v from 'valibot';
import { UserError } from '#core/errors';
import { escapeHcl, within } from '../addresses/resources.ts';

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
          }),
        ),
      }),
    ),
    [],
  ),
});

/** An instance of a managed resource. Its values can be compared but not read, so none can reach a file or a log. */
export class HeldResource {
  readonly address: string;
  readonly #attributes: Record<string, unknown>;

  constructor(address: string, attributes: Record<string, unknown>) {
    this.address = address;
    this.#attributes = attributes;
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
        .map(({ index_key: key, attributes }) => {
          return new HeldResource(within(module, `${type}.${name}${bracketed(key)}`), attributes);
        }),
    );
}

function bracketed(key: string | number | undefined): string {
  if (key === undefined) return '';
  return typeof key === 'number' ? `[${key}]` : `["${escapeHcl(key)}"]`;
}
