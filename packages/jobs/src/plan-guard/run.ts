import { unique } from '#core/collections';
import { bullets, code, paragraph, section, table, type Block } from '#core/document';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { count } from '#core/words';
import { lacksQuotes, looksLikeList } from '#terraform/addresses/patterns';
import { guardPlan, unusedAccepts, type GuardResult, type PlanViolation } from '#terraform/migrate/recipes/guard';
import { doubtsOnPatterns } from '#terraform/migrate/recipes/guard-patterns';
import { loadRecipe } from '#terraform/migrate/recipes/load';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { supersededHead } from '../pull-request/superseded.ts';
import { meantPatterns } from './meant-patterns.ts';
import { scopeRecipes, type Scoped } from './recipe-calls.ts';
import type { Inputs, Outcome } from './spec.ts';
import { gatherSubjects } from './subjects.ts';

type StateViolation = PlanViolation & { state?: string };

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { protect, expect, accept } = inputs;
  const recipes = inputs.recipe.map((name) => loadRecipe(name, context.directory, inputs.source));
  if (protect.length + expect.length + recipes.length === 0) {
    throw new UserError('Input "protect", "expect" or "recipe" is required: without one there is nothing to guard.');
  }
  checkPatterns(protect, context);
  for (const warning of [protect, ...recipes.map((recipe) => recipe.protect)].flatMap(doubtsOnPatterns))
    context.log.warning(warning);
  if (supersededHead(context)) {
    const headline = 'The head has moved. The run for the new head takes over.';
    return { status: 'ok', headline, outputs: { violations: [], accepted: [], 'null-outputs': [] } };
  }

  const gathered = await gatherSubjects(inputs, context);
  const subjects = await scopeRecipes(gathered, recipes, inputs.tool, context);
  const meant = await meantPatterns(protect, subjects, context);
  const results = subjects.map((subject, index) => ({
    state: subject.state,
    ...judge(subject, { ...inputs, protect: [...protect, ...(meant[index] ?? [])] }),
  }));
  const all = (kind: 'violations' | 'accepted'): StateViolation[] =>
    results.flatMap((result) => result[kind].map((violation) => ({ state: result.state, ...violation })));
  const [violations, accepted] = [all('violations'), all('accepted')];
  const nulls = results.flatMap(({ state, nullOutputs }) => nullOutputs.map((address) => ({ state, address })));
  for (const warning of unusedAccepts(accept, accepted)) context.log.warning(warning);

  return {
    status: violations.length > 0 ? 'findings' : 'ok',
    headline:
      headlineOf(violations, subjects.length) +
      (accepted.length > 0 ? ` Accepted ${count(accepted.length, 'violation')}.` : ''),
    details: [
      ...recipes.map((recipe) => reach(recipe, subjects, !!gathered.change)),
      violationTable(violations),
      ...section(
        'To accept a violation, give its name to "accept"',
        bullets(unique(violations.flatMap(({ name }) => name ?? [])).map(code)),
      ),
      ...section('Accepted', violationTable(accepted)),
      ...section(
        'Outputs that turn null',
        bullets(nulls.map(({ state, address }) => [state === undefined ? '' : [code(state), ': '], code(address)])),
      ),
    ],
    outputs: { violations, accepted, 'null-outputs': nulls },
  };
}

function judge(subject: Scoped, { protect, expect, accept }: Inputs): GuardResult {
  if ('plan' in subject) return guardPlan(subject.plan, { protect, expect, accept, recipes: subject.recipes });
  return { violations: [{ address: '', action: 'missing', message: subject.missing }], accepted: [], nullOutputs: [] };
}

/** A pattern that can match nothing would pass every plan. */
function checkPatterns(protect: readonly string[], { log }: JobContext): void {
  const list = protect.find(looksLikeList);
  if (list !== undefined) {
    throw new UserError(
      `Input "protect" has "${list}", which can match no address. Separate patterns with commas or line breaks, and put no quotes, dashes or comments around them.`,
    );
  }
  for (const pattern of protect.filter(lacksQuotes)) {
    log.warning(`"${pattern}" protects nothing: a key is a number or is in double quotes. Did a shell remove them?`);
  }
}

function headlineOf(violations: readonly StateViolation[], plans: number): string {
  const [first] = violations;
  if (!first) return plans > 0 ? `${count(plans, 'plan')} passed the guard.` : 'There is no state to guard.';
  const failed = new Set(violations.map(({ state }) => state)).size;
  const others = violations.length > 1 ? ` See ${count(violations.length - 1, 'more violation')}.` : '';
  return `${failed} of ${count(plans, 'plan')} failed the guard. ${first.state ? `${first.state}: ` : ''}${first.message}${others}`;
}

function reach(recipe: Recipe, subjects: readonly Scoped[], compared: boolean): Block {
  const applied = subjects.filter(({ recipes }) => recipes.some((one) => one.recipe === recipe)).length;
  const rule = compared
    ? `those whose module crosses into version ${recipe.major}`
    : 'with no change to compare with, all that call its module';
  return paragraph(code(recipe.name), ` applies to ${applied} of ${count(subjects.length, 'plan')}: ${rule}.`);
}

function violationTable(violations: readonly StateViolation[]): Block {
  const named = violations.some(({ state }) => state !== undefined);
  return table(
    [...(named ? ['State'] : []), 'Action', 'Violation'],
    violations.map(({ state = '', action, message }) => [...(named ? [code(state)] : []), action, message]),
  );
}
