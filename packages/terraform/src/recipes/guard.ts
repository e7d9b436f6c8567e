import { groupBy, unique } from '#core/collections';
import { formatLocation } from '#core/errors';
import type { PlannedChange, PlanResult } from '../plan/report.ts';
import { placeInCall, typeOf, within } from './addresses.ts';
import { resourceMatcher } from './patterns.ts';
import type { Recipe } from './recipe.ts';
import { asPattern } from './templates.ts';

export interface PlanViolation {
  /** Empty when the plan as a whole is at fault. */
  address: string;
  /** What the plan does, or should have done. For the plan as a whole: `error`, `incomplete` or `missing`. */
  action: string;
  message: string;
  /** The attributes that force a replacement. */
  replacedBy?: string[];
}

export interface GuardRules {
  protect?: readonly string[];
  expect?: readonly string[];
  /** Each with the addresses, without keys, of the calls that it applies to. */
  recipes?: readonly { recipe: Recipe; calls: readonly string[] }[];
}

export type GuardedPlan = Pick<PlanResult, 'verdict' | 'changes' | 'partial' | 'error'>;

interface Expectation {
  /** Absent when any change will do. */
  action?: string;
  pattern: string;
}

export function guardPlan(plan: GuardedPlan, { protect = [], expect = [], recipes = [] }: GuardRules): PlanViolation[] {
  // What a partial plan leaves out could be a deletion, whether or not it shows other changes.
  if (plan.verdict === 'error' || plan.verdict === 'incomplete' || plan.partial) return [unusable(plan)];
  const violations = [
    ...plan.changes.filter(destroys(protect)).map(destruction),
    ...unmetExpectations(plan.changes, expect),
    ...recipes.flatMap(({ recipe, calls }) => calls.flatMap((call) => guardCall(plan.changes, recipe, call))),
  ];
  return [...groupBy(violations, ({ message }) => message).values()].map(([first]) => first);
}

function unmetExpectations(changes: readonly PlannedChange[], expect: readonly string[]): PlanViolation[] {
  return expect
    .map(parseExpectation)
    .filter((expectation) => !changes.some(meets(expectation)))
    .map(absence);
}

/** Judges each instance of a call on its own, by addresses relative to it. */
function guardCall(changes: readonly PlannedChange[], recipe: Recipe, call: string): PlanViolation[] {
  const placed = changes.flatMap((change) => {
    const place = placeInCall(call, change.address);
    if (!place) return [];
    const previous = change.previousAddress;
    const previousAddress = previous && (placeInCall(call, previous)?.relative ?? previous);
    return { instance: place.instance, change, relative: { ...change, address: place.relative, previousAddress } };
  });
  const isDestroyed = destroys(protectedBy(recipe));
  return [...groupBy(placed, ({ instance }) => instance)].flatMap(([instance, entries]) => {
    const inside = entries.map(({ relative }) => relative);
    const unmet = recipe.expect
      .map(parseExpectation)
      .filter((expectation) => isDue(expectation, inside, recipe) && !inside.some(meets(expectation)));
    return [
      ...entries.filter(({ relative }) => isDestroyed(relative)).map(({ change }) => destruction(change)),
      ...unmet.map(({ action, pattern }) => absence({ action, pattern: within(instance, pattern) })),
    ];
  });
}

/** All that a recipe moves, forgets or adopts is meant to live on. */
function protectedBy({ protect, move, forget, forgetDeclared, adopt }: Recipe): string[] {
  const templates = [...move.flatMap(({ from, to }) => [from, to]), ...adopt.map(({ to }) => to)];
  return unique([...protect, ...forget, ...forgetDeclared, ...templates.map(asPattern)]);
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
  const [, action, pattern = text] =
    /^(create|update|delete|replace|read|move|import|forget|invoke)[\s:]+(.+)$/.exec(text) ?? [];
  return { action, pattern };
}

function meets({ action, pattern }: Expectation): (change: PlannedChange) => boolean {
  const touches = toucher([pattern]);
  // A resource that moves and changes too has the action of the change.
  const isMove = (change: PlannedChange): boolean => change.action === 'update' && !!change.previousAddress;
  return (change) => touches(change) && (!action || change.action === action || (action === 'move' && isMove(change)));
}

function destroys(patterns: readonly string[]): (change: PlannedChange) => boolean {
  const touches = toucher(patterns);
  return (change) => (change.action === 'delete' || change.action === 'replace') && touches(change);
}

/** The earlier address counts too: a move to a mistyped address deletes the resource under its new name. */
function toucher(patterns: readonly string[]): (change: PlannedChange) => boolean {
  const matches = resourceMatcher(patterns);
  return ({ address, previousAddress }) => matches(address) || (!!previousAddress && matches(previousAddress));
}

function destruction({ address, action, previousAddress, replacedBy = [] }: PlannedChange): PlanViolation {
  const subject = previousAddress ? `${address} (moved from ${previousAddress})` : address;
  if (action === 'delete') return { address, action, message: `The plan deletes ${subject}.` };
  const cause =
    replacedBy.length > 0
      ? `, forced by ${replacedBy.join(', ')}.`
      : '. No attribute forces it: it is tainted, or -replace or replace_triggered_by asks for it.';
  return { address, action, message: `The plan replaces ${subject}${cause}`, replacedBy };
}

function absence({ action = 'change', pattern }: Expectation): PlanViolation {
  return { address: pattern, action, message: `The plan lacks the expected ${action} of ${pattern}.` };
}

function unusable({ verdict, error }: GuardedPlan): PlanViolation {
  const where = error?.file ? ` (${formatLocation({ file: error.file, line: error.line })})` : '';
  const message =
    verdict === 'error'
      ? `The plan failed${error ? `: ${error.summary}${where}` : '.'}`
      : 'The plan is incomplete, so it may hide a deletion. Plan again with no -target.';
  return { address: '', action: verdict === 'error' ? verdict : 'incomplete', message };
}
