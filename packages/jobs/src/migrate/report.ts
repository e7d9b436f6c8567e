import { by, groupBy } from '#core/collections';
import { bullets, code, codeBlock, heading, paragraph, table, type Block, type Inline } from '#core/document';
import type { FileEdit } from '#core/edits';
import { formatLocation } from '#core/errors';
import type { Outcome, Violation } from '#core/job';
import { count } from '#core/words';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { MigratedState, RootResult } from './migrate-root.ts';

export function outcomeOf(recipe: Recipe, results: readonly RootResult[], dryRun: boolean): Outcome<never> {
  const states = results.flatMap((result) => result.states).sort(by(({ state }) => state));
  const edits = results.flatMap((result) => result.edits).sort(by(({ path }) => path));
  const tasks = distinct(results.flatMap((result) => result.tasks));
  const having = (result: MigratedState['result']): MigratedState[] =>
    states.filter((state) => state.result === result);
  const underWay = having('failed').length + having('skipped').length < states.length;
  const { beforeApply, afterApply } = underWay ? recipe : { beforeApply: [], afterApply: [] };

  return {
    status: having('failed').length > 0 ? 'failed' : having('unsafe').length > 0 ? 'findings' : 'ok',
    headline: headlineOf(having, edits.length, dryRun),
    details: [
      ...(dryRun
        ? edits.flatMap(preview)
        : section(
            'Changed files',
            edits.map(({ path }) => code(path)),
          )),
      ...section(
        'To do in the configuration',
        tasks.map((task) => [code(formatLocation(task)), ' ', task.message]),
      ),
      ...section('Before the apply', beforeApply),
      ...section('After the apply', afterApply),
      ...section(
        'Forgotten by the apply: each keeps running, and is billed, until you delete it',
        states.flatMap(checklist),
      ),
      table(['State', 'Result', 'Why'], states.flatMap(rowsOf)),
    ],
    outputs: {},
    json: { changed: edits.map(({ path }) => path), states, tasks, beforeApply, afterApply },
  };
}

function headlineOf(
  having: (result: MigratedState['result']) => MigratedState[],
  files: number,
  dryRun: boolean,
): string {
  const [failed, unsafe, safe, skipped] = [having('failed'), having('unsafe'), having('safe'), having('skipped')];
  const changed = `${dryRun ? 'Dry run: would change' : 'Changed'} ${count(files, 'file')}.`;
  const sentences = [
    files > 0 ? changed : 'No file needs to change.',
    safe[0] && `${count(safe.length, 'plan')} passed the guard.`,
    unsafe[0] &&
      `${count(unsafe.length, 'plan')} failed the guard: do not apply. Fix what is listed, and run this again.`,
    skipped[0] && `Skipped ${count(skipped.length, 'state')}.`,
    failed[0] && `${count(failed.length, 'state')} could not be migrated. ${failed[0].state}: ${failed[0].reason}`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** States that share a call share its tasks. */
function distinct(tasks: readonly Violation[]): Violation[] {
  return [...groupBy(tasks, (task) => formatLocation(task) + task.message).values()].map(([task]) => task);
}

function section(title: string, items: readonly Inline[]): Block[] {
  return items.length > 0 ? [heading(title), bullets(items)] : [];
}

function preview({ path, text }: FileEdit): Block[] {
  return [paragraph(code(path), ' would be:'), codeBlock(text.trimEnd(), 'hcl')];
}

function checklist({ state, forgotten }: MigratedState): Inline[] {
  return forgotten.map((address) => [code(state), ' ', code(address)]);
}

function rowsOf({ state, result, reason = '', violations }: MigratedState): Inline[][] {
  const reasons = violations.length > 0 ? violations.map(({ message }) => message) : [reason];
  return reasons.map((why) => [code(state), result, why]);
}
