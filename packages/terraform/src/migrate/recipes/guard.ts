import { groupBy, unique, uniqueBy } from '#core/collections';
import { formatLocation } from '#core/errors';
import { resourceMatcher } from '../../addresses/patterns.ts';
import { callsAround, placeInCall, typeOf, within } from '../../addresses/resources.ts';
import { ACTIONS, isDestructive, type PlannedChange, type PlanResult } from '../../plan/report.ts';
import { adviceOf, changedAttributes, isOfTags } from './guard-attributes.ts';
import { createdAgain } from './guard-pairs.ts';
import { attributePattern, protectedResources } from './guard-patterns.ts';
import { byEitherAddress, type PlanViolation } from './guard-violation.ts';
import type { Recipe } from './recipe.ts';
import { asPattern } from './templates.ts';

export type { PlanViolation };

export interface GuardRules {
  protect?: readonly string[];
  expect?: readonly string[];
  /** Each with the addresses, without keys, of the calls that it applies to. */
  recipes?: readonly { recipe: Recipe; calls: readonly string[] }[];
  /** The addresses, without keys, of upgraded calls that no recipe describes. Only moves and creations pass there. */
  callsWithoutRecipe?: readonly string[];
  /** The names of the violations that the user accepts. */
  accept?: readonly string[];
}

export interface GuardResult {
  /** The plan passes when there is none. */
  violations: PlanViolation[];
  /** Violations that `accept` names. They are to be shown. */
  accepted: PlanViolation[];
  /** Each as `output.NAME`. They are to be shown, and are no violation. */
  nullOutputs: string[];
}

export type GuardedPlan = Pick<PlanResult, 'verdict' | 'changes' | 'partial' | 'error'>;

interface Expectation {
  /** Absent when any change will do. */
  action?: string;
  pattern: string;
}

export function guardPlan(plan: GuardedPlan, rules: GuardRules): GuardResult {
  const found = violationsOf(plan, rules);
  const isAccepted = (violation: PlanViolation): boolean => !!rules.accept?.some((item) => names(item, violation));
  return {
    violations: found.filter((one) => !isAccepted(one)),
    accepted: found.filter(isAccepted),
    nullOutputs: plan.changes.filter(({ turnsNull }) => turnsNull).map(({ address }) => address),
  };
}

/** A shell drops the quotes around a key. */
function names(item: string, { name }: PlanViolation): boolean {
  return item === name || item === name?.replaceAll('"', '');
}

/** A warning for each item of `accept` that names no violation of any plan. */
export function unusedAccepts(accept: readonly string[], accepted: readonly PlanViolation[]): string[] {
  return accept
    .filter((item) => !accepted.some((violation) => names(item, violation)))
    .map((item) => `Input "accept" has "${item}", which is the name of no violation.`);
}

/** What a partial plan leaves out could be a deletion, whether or not it shows other changes. */
export function isUnusable({ verdict, partial }: GuardedPlan): boolean {
  return verdict === 'error' || verdict === 'incomplete' || !!partial;
}

function violationsOf(plan: GuardedPlan, rules: GuardRules): PlanViolation[] {
  const { protect = [], expect = [], recipes = [], callsWithoutRecipe = [] } = rules;
  if (isUnusable(plan)) return [unusable(plan)];
  const { changes } = plan;
  const violations = [
    ...changes.filter(destroys(resourceMatcher(protectedResources(protect)))).map(destruction),
    ...unmetExpectations(changes, expect),
    ...recipes.flatMap(({ recipe, calls }) => guardRecipe(changes, recipe, calls)),
    // After the recipes, whose messages say more of the same attribute.
    ...protectedAttributes(changes, protect, ['']),
    ...guardWithoutRecipe(changes, callsWithoutRecipe),
  ];
  // That a policy is attached again says all that its deletion does.
  const found = new Set(violations.map(({ name }) => name));
  return uniqueBy(violations, ({ name }) => name).filter(
    ({ name, address }) => name !== `delete:${address}` || !found.has(`reattach:${address}`),
  );
}

/** Matches addresses by patterns that are relative to any of the calls. */
function matcherInCalls(calls: readonly string[], patterns: readonly string[]): (address: string) => boolean {
  const matches = resourceMatcher(patterns);
  return (address) =>
    calls.some((call) => {
      const place = placeInCall(call, address);
      return place !== undefined && matches(place.relative);
    });
}

function protectedAttributes(
  changes: readonly PlannedChange[],
  patterns: readonly string[],
  calls: readonly string[],
): PlanViolation[] {
  return patterns
    .flatMap((pattern) => attributePattern(pattern) ?? [])
    .flatMap(({ owners, attribute }) =>
      changedAttributes(changes, { covers: matcherInCalls(calls, owners), attribute }),
    );
}

/** Nothing says which changes are harmless there. */
function guardWithoutRecipe(changes: readonly PlannedChange[], calls: readonly string[]): PlanViolation[] {
  const covers = matcherInCalls(calls, ['*']);
  const resources = changes.filter(({ address }) => typeOf(address));
  return [
    ...resources.filter(destroys(covers)).map(destruction),
    ...changedAttributes(resources, { covers, attribute: '*' }).filter((violation) => !isOfTags(violation)),
    ...createdAgain(resources, covers),
  ];
}

function unmetExpectations(changes: readonly PlannedChange[], expect: readonly string[]): PlanViolation[] {
  return expect
    .map(parseExpectation)
    .filter((expectation) => !changes.some(meets(expectation)))
    .map(absence);
}

function guardRecipe(changes: readonly PlannedChange[], recipe: Recipe, calls: readonly string[]): PlanViolation[] {
  const isProtected = resourceMatcher(protectedBy(recipe));
  // A call that is built from nothing may have had another name, under which the plan deletes what it held.
  const anyName = calls.some((call) => isOnlyCreated(changes, call));
  const isProtectedInCall = (address: string): boolean =>
    (anyName ? [...calls, ...callsAround(address)] : calls).some((call) => {
      const place = placeInCall(call, address);
      return place !== undefined && isProtected(place.relative);
    });
  // What the module adopts from outside is deleted at its old address, if no block moves it.
  const isAdoptable = resourceMatcher(recipe.adopt.flatMap(({ to, outside }) => (outside && typeOf(to)) ?? []));
  return [
    ...changes.filter(destroys((address) => isProtectedInCall(address) || isAdoptable(address))).map(destruction),
    ...calls.flatMap((call) => unmetInCall(changes, recipe, call)),
    ...recipe.guard.flatMap((entry) =>
      changedAttributes(changes, {
        ...entry,
        covers: matcherInCalls(calls, [entry.resource]),
        advice: adviceOf(entry),
      }),
    ),
    ...protectedAttributes(changes, recipe.protect, calls),
    ...createdAgain(changes, matcherInCalls(calls, ['*'])),
  ];
}

/** Whether a plan creates something in a call, and touches nothing there that exists. */
export function isOnlyCreated(changes: readonly PlannedChange[], call: string): boolean {
  const inside = changes.filter(({ address, action }) => action !== 'read' && placeInCall(call, address));
  return inside.length > 0 && inside.every(({ action }) => action === 'create');
}

/** Judges each instance of a call on its own, by addresses relative to it. */
function unmetInCall(changes: readonly PlannedChange[], recipe: Recipe, call: string): PlanViolation[] {
  const placed = changes.flatMap((change) => {
    const place = placeInCall(call, change.address);
    if (!place) return [];
    const previous = change.previousAddress;
    const previousAddress = previous && (placeInCall(call, previous)?.relative ?? previous);
    return { instance: place.instance, relative: { ...change, address: place.relative, previousAddress } };
  });
  return [...groupBy(placed, ({ instance }) => instance)].flatMap(([instance, entries]) => {
    const inside = entries.map(({ relative }) => relative);
    return recipe.expect
      .map(parseExpectation)
      .filter((expectation) => isDue(expectation, inside, recipe) && !inside.some(meets(expectation)))
      .map(({ action, pattern }) => absence({ action, pattern: within(instance, pattern) }));
  });
}

/** All that a recipe guards, moves, forgets or adopts is meant to live on. */
function protectedBy({ protect, move, forget, forgetDeclared, adopt, guard }: Recipe): string[] {
  const templates = [...move.flatMap(({ from, to }) => [from, to]), ...adopt.map(({ to }) => to)];
  const guarded = [...protectedResources(protect), ...guard.map(({ resource }) => resource)];
  return unique([...guarded, ...forget, ...forgetDeclared, ...templates.map(asPattern)]);
}

/** Only what the state holds can be moved or forgotten, and whatever the new version drops shows in the plan. */
function isDue({ action, pattern }: Expectation, changes: readonly PlannedChange[], recipe: Recipe): boolean {
  if (action !== 'move' && action !== 'forget') return true;
  const wasHeld = resourceMatcher(action === 'move' ? originsOf(pattern, recipe) : [pattern]);
  return changes.some(
    (change) => ['delete', 'forget'].includes(change.action) && wasHeld(change.previousAddress ?? change.address),
  );
}

/** A move that the recipe does not make is the module's own, and comes from a resource of the same type. */
function originsOf(target: string, { move }: Recipe): string[] {
  const isTarget = resourceMatcher([target]);
  const origins = move.filter(({ to }) => isTarget(to)).map(({ from }) => asPattern(from));
  return origins.length > 0 ? origins : [typeOf(target) ?? target];
}

function parseExpectation(text: string): Expectation {
  const [, action, pattern = text] = new RegExp(`^(${ACTIONS.join('|')})[\\s:]+(.+)$`).exec(text) ?? [];
  return { action, pattern };
}

function meets({ action, pattern }: Expectation): (change: PlannedChange) => boolean {
  const touches = byEitherAddress(resourceMatcher([pattern]));
  // A resource that moves and changes too has the action of the change.
  const isMove = (change: PlannedChange): boolean => change.action === 'update' && !!change.previousAddress;
  return (change) => touches(change) && (!action || change.action === action || (action === 'move' && isMove(change)));
}

function destroys(matches: (address: string) => boolean): (change: PlannedChange) => boolean {
  const touches = byEitherAddress(matches);
  return (change) => isDestructive(change) && touches(change);
}

function destruction({ address, action, previousAddress, replacedBy = [] }: PlannedChange): PlanViolation {
  const subject = previousAddress ? `${address} (moved from ${previousAddress})` : address;
  const name = `${action}:${address}`;
  if (action === 'delete') return { address, action, name, message: `The plan deletes ${subject}.` };
  const cause =
    replacedBy.length > 0
      ? `, forced by ${replacedBy.join(', ')}.`
      : '. No attribute forces it: it is tainted, or -replace or replace_triggered_by asks for it.';
  return { address, action, name, message: `The plan replaces ${subject}${cause}`, replacedBy };
}

function absence({ action = 'change', pattern }: Expectation): PlanViolation {
  const message = `The plan lacks the expected ${action} of ${pattern}.`;
  return { address: pattern, action, name: `no-${action}:${pattern}`, message };
}

function unusable({ verdict, error }: GuardedPlan): PlanViolation {
  const where = error?.file ? ` (${formatLocation({ file: error.file, line: error.line })})` : '';
  const message =
    verdict === 'error'
      ? `The plan failed${error ? `: ${error.summary}${where}` : '.'}`
      : 'The plan is incomplete, so it may hide a deletion. Plan again with no -target.';
  return { address: '', action: verdict === 'error' ? verdict : 'incomplete', message };
}
