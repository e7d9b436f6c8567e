import { by, groupBy, unique, uniqueBy } from '#core/collections';
import {
  bullets,
  code,
  codeBlock,
  located,
  paragraph,
  section,
  shellWord,
  table,
  type Block,
  type Inline,
} from '#core/document';
import type { FileEdit } from '#core/edits';
import { formatLocation } from '#core/errors';
import type { Outcome, Violation } from '#core/job';
import { count, someOf } from '#core/words';
import type { Mismatch } from '#terraform/migrate/interface/check-call';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { namedSecrets } from '#terraform/plan/unmarked-secrets';
import type { CheckedCall } from './check-calls.ts';
import type { MigratedState } from './judge-state.ts';

export interface Migrated {
  states: MigratedState[];
  /** Those that were followed in at least one root. */
  recipes: Recipe[];
  edits: FileEdit[];
  tasks: Violation[];
  mismatches: Mismatch[];
}

export function outcomeOf(migrated: Migrated, dryRun: boolean): Outcome<never> {
  const states = migrated.states.toSorted(by(({ state }) => state));
  // A file that several recipes edit ends as the last one left it.
  const edits = uniqueBy(migrated.edits.toReversed(), ({ path }) => path).sort(by(({ path }) => path));
  const isDefault = ({ kind }: Mismatch): boolean => kind === 'default-changed';
  const tasks = distinct([...migrated.tasks, ...migrated.mismatches.filter((one) => !isDefault(one))]);
  const changedDefaults = distinct(migrated.mismatches.filter(isDefault));
  const having = (result: MigratedState['result']): MigratedState[] =>
    states.filter((state) => state.result === result);
  const beforeApply = unique(migrated.recipes.flatMap((recipe) => recipe.beforeApply));
  const afterApply = unique(migrated.recipes.flatMap((recipe) => recipe.afterApply));
  const names = states.flatMap(({ violations }) => violations.flatMap(({ name }) => name ?? []));
  const ofStates = (title: string, itemsOf: (state: MigratedState) => Inline[]): Block[] =>
    section(title, bullets(states.flatMap((one) => itemsOf(one).map((item) => [code(one.state), ' ', item]))));

  return {
    status: having('failed').length > 0 ? 'failed' : having('unsafe').length > 0 ? 'findings' : 'ok',
    headline: headlineOf(
      having,
      { files: edits.length, tasks: tasks.length, defaults: changedDefaults.length },
      dryRun,
    ),
    details: [
      ...section('Calls', bullets(callLines(states))),
      ...(dryRun ? edits.flatMap(preview) : section('Changed files', bullets(edits.map(({ path }) => code(path))))),
      ...section('To do in the configuration', bullets(tasks.map(located))),
      ...section('Defaults that change: set the input to keep the old value', bullets(changedDefaults.map(located))),
      ...ofStates('Outputs that turn null', ({ nullOutputs }) => nullOutputs.map(code)),
      ...ofStates('Changes outside the calls, which are not guarded', ({ outside }) =>
        outside.map(({ address, action }) => [`${action} `, code(address)]),
      ),
      ...ofStates('Accepted violations', ({ accepted }) => accepted.map(({ message }) => message)),
      ...section('Before the apply', bullets(beforeApply)),
      ...section('After the apply', bullets(afterApply)),
      ...ofStates(
        'Forgotten by the apply: each keeps running, and is billed, until you delete it',
        ({ forgotten, forgottenFrom, result }) =>
          (forgottenFrom === 'plan' ? forgotten : []).map((address) => [
            code(address),
            result === 'safe' ? '' : ' (may change, as the plan is unsafe)',
          ]),
      ),
      ...ofStates(
        'The blocks would forget these. Delete none yet: only a plan tells which are still needed',
        ({ forgotten, forgottenFrom }) => (forgottenFrom === 'blocks' ? forgotten.map(code) : []),
      ),
      ...ofStates('Forgotten by the apply, but still needed: do not delete', ({ forgottenToKeep }) =>
        forgottenToKeep.map(({ address, why }) => [code(address), ': ', why]),
      ),
      ...section(
        'To accept a violation, pass its name',
        bullets(unique(names).map((name) => code(`--accept ${shellWord(name)}`))),
      ),
      table(['State', 'Result', 'Why'], states.flatMap(rowsOf)),
    ],
    outputs: {},
    json: { changed: edits.map(({ path }) => path), states, tasks, changedDefaults, beforeApply, afterApply },
  };
}

/** States that share a call share what is said of it. */
function distinct<Item extends Violation>(items: readonly Item[]): Item[] {
  return uniqueBy(items, (item) => formatLocation(item) + item.message);
}

/** One line for calls that are alike, however many states have them. */
function callLines(states: readonly MigratedState[]): Inline[] {
  const calls = states.flatMap(({ state, calls }) => calls.map((call) => ({ state, call })));
  return [...groupBy(calls, ({ call }) => JSON.stringify(call)).values()].map((alike) => {
    const [{ call }] = alike;
    return [
      code(call.address),
      ' in ',
      code(
        someOf(
          alike.map(({ state }) => state),
          3,
        ),
      ),
      describe(call),
    ];
  });
}

function describe({ from, to, recipe, notChecked, defaultsNotCompared }: CheckedCall): string {
  return [
    `${from && to ? `, from ${from} to ${to}` : ''}, with ${recipe ? `the recipe ${recipe}` : 'no recipe'}.`,
    notChecked && `Its inputs and outputs were not checked. ${notChecked}`,
    defaultsNotCompared && `Its defaults were not compared. ${defaultsNotCompared}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function headlineOf(
  having: (result: MigratedState['result']) => MigratedState[],
  { files, tasks, defaults }: Record<'files' | 'tasks' | 'defaults', number>,
  dryRun: boolean,
): string {
  const [failed, unsafe, safe, skipped] = [having('failed'), having('unsafe'), having('safe'), having('skipped')];
  const changed = `${dryRun ? 'Dry run: would change' : 'Changed'} ${count(files, 'file')}.`;
  const sentences = [
    files > 0 ? changed : tasks === 0 && 'No file needs to change.',
    safe[0] && `${count(safe.length, 'plan')} passed the guard.`,
    unsafe[0] &&
      `${count(unsafe.length, 'plan')} failed the guard: do not apply. Fix what is listed, and run this again.`,
    tasks > 0 && `Listed ${count(tasks, 'thing')} to do.`,
    defaults > 0 && `Listed ${count(defaults, 'changed default')}.`,
    skipped[0] && `Skipped ${count(skipped.length, 'state')}.`,
    failed[0] && `${count(failed.length, 'state')} could not be migrated. ${failed[0].state}: ${failed[0].reason}`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function preview({ path, text }: FileEdit): Block[] {
  return [paragraph(code(path), ' would be:'), codeBlock(withoutSecrets(text).trimEnd(), 'hcl')];
}

/** A call's file can have a password in a source, or as an input. */
function withoutSecrets(text: string): string {
  return namedSecrets(text.replace(/ +/g, ' ')).reduce(
    (rest, secret) => rest.replaceAll(`"${secret}"`, '"***"').replaceAll(`:${secret}@`, ':***@'),
    text,
  );
}

function rowsOf({ state, result, reason, violations, calls, outside }: MigratedState): Inline[][] {
  const destroyed = outside.filter(({ action }) => action !== 'update').length;
  const notes = [
    reason,
    destroyed > 0 && `Outside the calls, the plan deletes or replaces ${count(destroyed, 'resource')}.`,
    calls.some((call) => call.notChecked ?? call.defaultsNotCompared) && 'The check is not complete: see "Calls".',
  ];
  const reasons = violations.length > 0 ? violations.map(({ message }) => message) : [notes.filter(Boolean).join(' ')];
  return reasons.map((why) => [code(state), result, why]);
}
