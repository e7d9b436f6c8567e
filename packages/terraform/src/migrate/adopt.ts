import type { Violation } from '#core/job';
import { escapeHcl, typeOf, within, withoutInstanceKeys } from '../addresses/resources.ts';
import { hasInput, inputAtRoot, keysOfInput } from './call-inputs.ts';
import type { HeldResource } from './inventory.ts';
import { taskAt, type Instance, type Migration, type MigrationBlock } from './migration.ts';
import type { Adoption, Recipe } from './recipes/recipe.ts';
import { fill } from './recipes/templates.ts';

/** Moves in what the state holds outside the call, and imports what it does not hold. */
export function adopt(recipe: Recipe, instance: Instance, inventory: readonly HeldResource[]): Migration[] {
  // The call was read before its inputs were renamed.
  const renames = Object.entries(recipe.inputs.rename);
  const isSet = (name: string): boolean => hasInput(instance.call, name);
  const asWritten = (name: string): string => renames.find(([old, now]) => now === name && isSet(old))?.[0] ?? name;
  return recipe.adopt.map((rule) => {
    const id = rule.id.replace(/(?<=\{)\w+(?=\})/g, asWritten);
    return adoptBy({ ...rule, id, keysOf: asWritten(rule.keysOf) }, instance, inventory);
  });
}

function adoptBy(rule: Adoption, instance: Instance, inventory: readonly HeldResource[]): Migration {
  const owner = instance.held.get(rule.owner);
  const keys = owner ? keysOfInput(instance.call, rule.keysOf) : [];
  if (!keys) {
    const message = `The keys of ${rule.keysOf} are computed. Write an import block for each that exists already.`;
    return { steps: [], tasks: [taskAt(instance.call, message)] };
  }

  const steps: MigrationBlock[] = [];
  const tasks: Violation[] = [];
  for (const key of keys) {
    const relative = fill(rule.to, () => escapeHcl(key)) ?? rule.to;
    if (instance.held.has(relative)) continue;
    const to = within(instance.address, relative);
    const from = owner && inventory.find((resource) => isHeldOutside(resource, rule, key, owner))?.address;
    const id = fill(escapeHcl(rule.id), (name) => (name === 'key' ? escapeHcl(key) : inputAtRoot(instance, name)));
    if (from) {
      steps.push({ kind: 'moved', from, to });
      tasks.push(
        taskAt(
          instance.call,
          `${from} moves into the module, so ${withoutInstanceKeys(from)} must no longer declare it.`,
        ),
      );
    } else if (id !== undefined) steps.push({ kind: 'import', to, id: `"${id}"` });
    else
      tasks.push(
        taskAt(instance.call, `If it exists already, write an import block for ${to}, with the id ${rule.id}.`),
      );
  }
  return { steps, tasks };
}

function isHeldOutside(resource: HeldResource, { to, outside }: Adoption, key: string, owner: HeldResource): boolean {
  if (!outside || typeOf(resource.address) !== typeOf(to)) return false;
  return resource.has(outside.keyAttribute, key) && resource.refersTo(outside.ownerAttribute, owner);
}
