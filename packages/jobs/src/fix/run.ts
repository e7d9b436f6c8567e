import type { JobContext } from '#core/job';
import { fixStates } from '../fixing/fix-states.ts';
import { writeEdits } from '../fixing/work-tree.ts';
import { selectStates } from '../selection/select-states.ts';
import { outcomeOf } from './report.ts';
import type { Inputs, Outcome } from './spec.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { states } = await selectStates({ states: inputs.states }, context);
  const fixes = await fixStates(states, inputs, context);
  const edits = fixes.flatMap((fix) => fix.edits);
  if (!inputs['dry-run']) writeEdits(context.git, edits, context.signal);
  return outcomeOf(fixes, inputs, context.host);
}
