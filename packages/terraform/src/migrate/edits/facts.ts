import { isObject, unique, uniqueBy } from '#core/collections';
import { escapeHcl } from '../../addresses/resources.ts';
import { Refusal } from '../../fix/refusal.ts';
import type { Instance } from '../migration.ts';
import type { Test } from '../recipes/edit-schema.ts';
import { STEP } from '../recipes/fields.ts';
import { matchTemplate } from '../recipes/templates.ts';

/** What the states hold in one `module` block. */
export interface Facts {
  /** From every state that reaches the block. One that holds nothing there has no say in a test. */
  instances: readonly Instance[];
  /** Why the block may also serve others, which must not inherit these instances' names and roles. */
  whyShared?: string;
}

const REFERENCE = new RegExp(`^(?<address>(module\\.${STEP}\\.)*${STEP}\\.${STEP})(\\.(?<attribute>.+))?$`);

export function splitReference(reference: string): { address: string; attribute?: string } {
  const { address = reference, attribute } = REFERENCE.exec(reference)?.groups ?? {};
  return { address, attribute };
}

export function withKey(template: string, key: string | undefined): string {
  return key === undefined ? template : template.replaceAll('{key}', () => escapeHcl(key));
}

const isEmpty = (value: unknown): boolean =>
  (value ?? '') === '' || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);

/** For each instance, the attribute, or `true` for an address that it holds. With no key, any entry may be the one. */
function valuesOf({ instances }: Facts, reference: string, key: string | undefined): unknown[] {
  const { address, attribute } = splitReference(reference);
  const wanted = withKey(address, key);
  return instances.flatMap(({ held }) => {
    const isWanted = (one: string): boolean =>
      key === undefined
        ? matchTemplate(address, one) !== undefined
        : one.startsWith(wanted) && /^($|[.[])/.test(one.slice(wanted.length));
    const found = [...held].filter(([one]) => isWanted(one));
    if (found.length === 0) return [undefined];
    return found.map(([, resource]) => attribute === undefined || resource.read(attribute));
  });
}

function disagreement(reference: string, key: string | undefined): Refusal {
  const { address, attribute } = splitReference(reference);
  const subject =
    key === undefined && address.includes('{key}')
      ? 'its key is computed, and the entries'
      : 'the states or instances that share the call';
  return new Refusal(`${subject} differ in ${attribute ?? withKey(address, key)}`);
}

/** The facts of each instance on its own. */
export const eachAlone = ({ instances }: Facts): Facts[] => instances.map((instance) => ({ instances: [instance] }));

export function stateHas(facts: Facts, { state = '', is, sameAs }: Test, key: string | undefined): boolean {
  const answers = eachAlone(facts).flatMap((alone) => {
    const wanted = sameAs === undefined ? is : (valuesOf(alone, sameAs, key)[0] ?? null);
    return valuesOf(alone, state, key).map((value) =>
      wanted === undefined ? !isEmpty(value) : JSON.stringify(value) === JSON.stringify(wanted),
    );
  });
  if (unique(answers).length > 1) throw disagreement(state, key);
  return answers[0] ?? false;
}

/** The value to write into the code, which must be right for every state. Undefined if none has one. */
export function stateValue(facts: Facts, reference: string, key: string | undefined): unknown {
  const values = valuesOf(facts, reference, key);
  if (values.every(isEmpty)) return undefined;
  if (key === undefined && reference.includes('{key}')) throw new Refusal('its key is computed');
  if (uniqueBy(values, (value) => JSON.stringify(value)).length > 1) throw disagreement(reference, key);
  if (facts.whyShared) throw new Refusal(facts.whyShared);
  const { attribute } = splitReference(reference);
  // A block would bring attributes that the recipe does not name.
  if (attribute === undefined || [values[0]].flat().some((item) => typeof item === 'object'))
    throw new Refusal(`${attribute ?? reference} is not a plain value`);
  return values[0];
}
