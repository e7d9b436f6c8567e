import path from 'node:path';
import { UserError } from '#core/errors';
import { readText, writeAtomically } from '#core/files';
import type { JobContext } from '#core/job';
import { fixStates } from '../fixing/fix-states.ts';
import type { ProvenEdit } from '../fixing/results.ts';
import { selectStates } from '../selection/select-states.ts';
import { outcomeOf } from './report.ts';
import type { Inputs, Outcome } from './spec.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { states } = await selectStates({ states: inputs.states }, context);
  const fixes = await fixStates(states, inputs, context);
  if (!inputs['dry-run'])
    write(
      fixes.flatMap(({ edits }) => edits),
      context,
    );
  return outcomeOf(fixes, inputs, context.host);
}

/** With no `await` in it, so that Ctrl-C cannot leave half of what was proven. */
function write(edits: readonly ProvenEdit[], { git, signal }: JobContext): void {
  const changed = edits.find(({ file, before }) => readText(path.join(git.root, file)) !== before);
  if (changed) throw new UserError(`Nothing was edited, since ${changed.file} changed during the plans. Run again.`);
  signal.throwIfAborted();
  for (const { file, after } of edits) writeAtomically(path.join(git.root, file), after);
}
