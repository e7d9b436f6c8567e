import { by, uniqueBy } from '#core/collections';
import { bullets, code, codeBlock, located, paragraph, section, table, type Block, type Inline } from '#core/document';
import type { FileEdit } from '#core/edits';
import { formatLocation } from '#core/errors';
import type { Outcome, Violation } from '#core/job';
import { count } from '#core/words';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { MigratedState } from './judge-state.ts';

export interface Migrated {
  states: MigratedState[];
  edits: FileEdit[];
  tasks: Violation[];
}

export function outcomeOf(recipe: Recipe, migrated: Migrated, dryRun: boolean): Outcome<never> {
  const states = migrated.states.toSorted(by(({ state }) => state));
  const edits = migrated.edits.toSorted(by(({ path }) => path));
  // States that share a call share its tasks.
  const tasks = uniqueBy(migrated.tasks, (task) => formatLocation(task) + task.message);
  const forgotten = states.flatMap(checklist);
  const having = (result: MigratedState['result']): MigratedState[] =>
    states.filter((state) => state.result === result);
  const underWay = having('failed').length + having('skipped').length < states.length;
  const { beforeApply, afterApply } = underWay ? recipe : { beforeApply: [], afterApply: [] };

  return {
    status: having('failed').length > 0 ? 'failed' : having('unsafe').length > 0 ? 'findings' : 'ok',
    headline: headlineOf(having, edits.length, dryRun),
    details: [
      ...(dryRun ? edits.flatMap(preview) : section('Changed files', bullets(edits.map(({ path }) => code(path))))),
      ...section('To do in the configuration', bullets(tasks.map(located))),
      ...section('Before the apply', bullets(beforeApply)),
      ...section('After the apply', bullets(afterApply)),
      ...section('Forgotten by the apply: each keeps running, and is billed, until you delete it', bullets(forgotten)),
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
