import { unique } from '#core/collections';
import { within } from '../../addresses/resources.ts';
import { attempt, Refusal } from '../../fix/refusal.ts';
import type { Kept } from '../migration.ts';
import type { Comparable, Keep } from '../recipes/edit-schema.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { matchTemplate } from '../recipes/templates.ts';
import { isMovedAlready } from '../written-moves.ts';
import { effectivePath, holds, inputIs, type Scope } from './conditions.ts';
import { eachAlone, stateValue, withKey } from './facts.ts';
import { makeAll, originOf, settings } from './operations.ts';
import type { Tasks } from './tasks.ts';

/** Sets what each resource needs in order to be kept, and says why where it cannot. `isSkipped` takes a whole address. */
export function keepResources(
  recipe: Recipe,
  top: Scope,
  tasks: Tasks,
  isSkipped: (address: string) => boolean,
): Kept[] {
  return recipe.keep.flatMap((rule) =>
    heldKeys(rule, top).flatMap((key) => {
      const [from, to] = [withKey(rule.from, key), withKey(rule.to, key)];
      const holders = top.facts.instances.filter(({ held }) => held.has(from));
      // Terraform does not move a resource to an address that is taken. It deletes it.
      if (holders.some(({ address, held }) => held.has(to) || isSkipped(within(address, from)))) return [];
      const result = attempt(() => keep(rule, key, top, recipe));
      if (result instanceof Refusal && !holders.every((instance) => isMovedAlready(instance, from)))
        tasks.note(`${from} is not kept, because ${result.message}. ${rule.otherwise}`);
      return result === true ? { from, to } : [];
    }),
  );
}

function heldKeys({ from }: Keep, { facts }: Scope): (string | undefined)[] {
  const addresses = facts.instances.flatMap(({ held }) => [...held.keys()]);
  return unique(
    addresses.flatMap((address) => matchTemplate(from, address) ?? []).map(({ values }) => values.get('key')),
  );
}

/** False when the call has no map to hold the entry. */
function keep(rule: Keep, key: string | undefined, top: Scope, { inputs }: Recipe): boolean {
  const map = rule.each.find((name) => top.call.find([name]));
  if (rule.each.length > 0 && map === undefined) return false;
  const scope = map === undefined ? top : entryScope(top, map, key, inputs.defaults[map]);
  const obstacle = rule.unless.find((test) => holds(test, scope));
  if (obstacle) throw new Refusal(obstacle.because ?? 'the recipe rules it out');
  if (map !== undefined && !top.call.find(scope.at)) throw new Refusal(`${map} has no such key`);

  // Under its new name, the entry may have been written for a new resource.
  const lacking = map === rule.each[0] ? [] : unmetLiterals(rule, scope);
  if (lacking.length > 0) throw new Refusal(`${scope.at.join('.')} lacks ${lacking.join(', ')}`);
  const undo = top.call.mark();
  const fault = attempt(() => makeAll(settings(rule.set, scope), scope)?.why ?? misfit(rule, scope));
  if (fault === undefined) return true;
  undo();
  throw fault instanceof Refusal ? fault : new Refusal(fault);
}

/** Defaults that are computed do not matter: what the entry is given wins over them, and is what the state has. */
function entryScope(top: Scope, map: string, key: string | undefined, defaults: string | undefined): Scope {
  const isPlain = defaults !== undefined && !(attempt(() => top.call.membersAt([defaults])) instanceof Refusal);
  return { ...top, at: [map, key ?? ''], key, defaults: isPlain ? defaults : undefined };
}

/** Each as `name = value`. */
function unmetLiterals({ set }: Keep, scope: Scope): string[] {
  return Object.entries(set)
    .filter(([, value]) => !Object.values(originOf(value)).some(Boolean))
    .filter(([name, value]) => !inputIs(scope.call, effectivePath(scope, name), value as Comparable | null))
    .map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
}

/** What a person wrote that would replace the resource. An expression is left to the plan. */
function misfit(rule: Keep, scope: Scope): string | undefined {
  const [unmet] = unmetLiterals(rule, scope);
  if (unmet) return `it needs ${unmet}`;
  const differing = Object.entries(rule.set).find(([name, value]) => {
    const [{ state }, path] = [originOf(value), effectivePath(scope, name)];
    if (state === undefined || scope.call.valueAt(path)?.expression.kind !== 'literal') return false;
    const held = eachAlone(scope.facts).flatMap((facts) => attempt(() => stateValue(facts, state, scope.key)) ?? []);
    return held.some((one) => !(one instanceof Refusal) && !inputIs(scope.call, path, one));
  });
  return differing && `${differing[0]} has another value in the state`;
}
