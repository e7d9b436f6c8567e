import { unique } from '#core/collections';
import { within } from '../../addresses/resources.ts';
import { attempt, Refusal } from '../../fix/refusal.ts';
import type { Kept } from '../migration.ts';
import type { Comparable, Keep } from '../recipes/edit-schema.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { matchTemplate } from '../recipes/templates.ts';
import { isMovedAlready } from '../written-moves.ts';
import { effectivePath, holds, inputIs, type Scope } from './conditions.ts';
import { withKey } from './facts.ts';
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
      const from = withKey(rule.from, key);
      const holders = top.facts.instances.filter(({ held }) => held.has(from));
      if (holders.some(({ address }) => isSkipped(within(address, from)))) return [];
      const result = attempt(() => keep(rule, key, top, recipe));
      if (result instanceof Refusal && !holders.every((instance) => isMovedAlready(instance, from)))
        tasks.note(`${from} is not kept, because ${result.message}. ${rule.otherwise}`);
      return result === true ? { from, to: withKey(rule.to, key) } : [];
    }),
  );
}

function heldKeys({ from }: Keep, { facts }: Scope): (string | undefined)[] {
  const addresses = facts.instances.flatMap(({ held }) => [...held.keys()]);
  return unique(
    addresses.flatMap((address) => matchTemplate(from, address) ?? []).map(({ values }) => values.get('key')),
  );
}

/** False when a person has rewritten the entry in another way. */
function keep(rule: Keep, key: string | undefined, top: Scope, { inputs }: Recipe): boolean {
  const map = rule.each.find((name) => top.call.find([name]));
  if (rule.each.length > 0 && map === undefined) return false;
  const scope = map === undefined ? top : { ...top, at: [map, key ?? ''], key, defaults: inputs.defaults[map] };
  const literals = Object.entries(rule.set).filter(([, value]) => !Object.values(originOf(value)).some(Boolean));
  const differing = (): string | undefined =>
    literals.find(([name, value]) => !inputIs(top.call, effectivePath(scope, name), value as Comparable | null))?.[0];
  if (map !== rule.each[0] && attempt(differing) !== undefined) return false;

  if (map !== undefined && !top.call.find(scope.at)) throw new Refusal(`${map} has no such key`);
  const obstacle = rule.unless.find((test) => holds(test, scope));
  if (obstacle) throw new Refusal(obstacle.because ?? 'the recipe rules it out');
  const undo = top.call.mark();
  const why = makeAll(settings(rule.set, scope), scope)?.why;
  const other = why === undefined ? attempt(differing) : new Refusal(why);
  if (other === undefined) return true;
  undo();
  throw other instanceof Refusal ? other : new Refusal(`${other} has another value`);
}
