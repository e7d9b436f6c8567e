import { groupBy } from '#core/collections';
import { UserError } from '#core/errors';
import type { Violation } from '#core/job';
import { resourceMatcher } from '../addresses/patterns.ts';
import { placeInCall, within, withNameSuffix, withoutInstanceKeys } from '../addresses/resources.ts';
import { adopt } from './adopt.ts';
import type { HeldResource } from './inventory.ts';
import { taskAt, type Instance, type Kept, type Migration, type MigrationBlock } from './migration.ts';
import type { RemoteCall } from './recipes/calls.ts';
import type { Recipe } from './recipes/recipe.ts';
import { fill, matchTemplate } from './recipes/templates.ts';
import { isMovedAlready, SET_ASIDE } from './written-moves.ts';

/** The steps that carry one state's calls across, for only what the state holds. */
export function decideMigration(
  recipe: Recipe,
  calls: readonly RemoteCall[],
  inventory: readonly HeldResource[],
  kept?: ReadonlyMap<RemoteCall, readonly Kept[]>,
): Migration {
  const instances = calls.flatMap((call) => instancesOf(call, inventory));
  const adoptions = instances.flatMap((instance) => adopt(recipe, instance, inventory));
  const steps = [
    ...instances.flatMap((one) => carry(recipe, one, kept?.get(one.call) ?? [])),
    ...adoptions.flatMap((one) => one.steps),
  ];
  const empty = calls.filter((call) => !instances.some((instance) => instance.call === call));
  const tasks = [...empty.map(nothingHeld), ...adoptions.flatMap((one) => one.tasks)];
  return { steps, tasks };
}

function nothingHeld(call: RemoteCall): Violation {
  const message = `A state holds nothing in ${call.address}. If you renamed the call, apply that first, at the old version.`;
  return taskAt(call, message);
}

export function instancesOf(call: RemoteCall, inventory: readonly HeldResource[]): Instance[] {
  const inside = inventory.flatMap((resource) => {
    const place = placeInCall(call.address, resource.address);
    return place ? { ...place, resource } : [];
  });
  return [...groupBy(inside, ({ instance }) => instance)].map(([address, entries]) => ({
    call,
    address,
    held: new Map(entries.map(({ relative, resource }) => [relative, resource])),
  }));
}

function carry(recipe: Recipe, instance: Instance, kept: readonly Kept[]): MigrationBlock[] {
  // `removed` takes no instance key and no declared resource, so those are first moved to a name that nothing declares.
  const goesAside = resourceMatcher([...recipe.forgetDeclared, ...recipe.forget.filter(namesInstances)]);
  const isForgotten = resourceMatcher(recipe.forget);
  return [...instance.held.keys()].flatMap((relative): MigrationBlock[] => {
    const from = within(instance.address, relative);
    const keptAt = kept.find((one) => one.from === relative)?.to;
    if (keptAt) return [{ kind: 'moved', from, to: within(instance.address, keptAt) }];
    const move = moveOf(relative, recipe, instance);
    if (move) return [move];
    // A `removed` block that others of the resource need does no harm: it applies to what is left after the moves.
    if (isMovedAlready(instance, relative)) return [];
    if (!goesAside(relative))
      return isForgotten(relative) ? [{ kind: 'removed', from: withoutInstanceKeys(from) }] : [];
    const to = withNameSuffix(from, SET_ASIDE);
    return [
      { kind: 'moved', from, to },
      { kind: 'removed', from: withoutInstanceKeys(to) },
    ];
  });
}

function namesInstances(pattern: string): boolean {
  return pattern.includes('[');
}

function moveOf(relative: string, recipe: Recipe, instance: Instance): MigrationBlock | undefined {
  for (const move of recipe.move) {
    const match = matchTemplate(move.from, relative);
    if (!match || resourceMatcher(move.except)(relative)) continue;
    const from = within(instance.address, match.matched);
    const to = fill(move.to, (name) => match.values.get(name) ?? partitionOf(instance));
    if (to === undefined) throw new UserError(`The state holds no ARN that gives the partition for moving ${from}.`);
    return { kind: 'moved', from, to: within(instance.address, to) };
  }
  return undefined;
}

function partitionOf({ held }: Instance): string | undefined {
  return [...held.values()].find(({ partition }) => partition !== undefined)?.partition;
}
