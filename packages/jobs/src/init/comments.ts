import { COMMENT_EVENT, hasCommands, ON_COMMENTS } from '../workflows/reusable.ts';
import type { InPlace } from './in-place.ts';
import type { Step } from './step.ts';

export function isAnswering({ purpose, caller, events = [] }: InPlace): boolean {
  return purpose === 'sweep' && caller !== undefined && hasCommands(caller) && events.includes(COMMENT_EVENT);
}

/** For a sweep that an earlier `init` wrote. One that says `commands`, or has its own use for comments, has chosen. */
export function commentSteps(inPlace: readonly InPlace[]): Step[] {
  const sweep = inPlace.find(({ purpose, caller }) => purpose === 'sweep' && caller);
  if (!sweep || inPlace.some(isAnswering)) return [];
  if (sweep.caller?.inputs.commands !== undefined || sweep.events?.includes(COMMENT_EVENT)) return [];
  const text =
    'To let owners comment "/steadystate recheck" and "/steadystate fix" on their issues, add the first line under "on" ' +
    `in ${sweep.file}. Add the second under "with", there and in the workflow for pull requests:`;
  return [{ text, lines: [ON_COMMENTS, 'commands: true'] }];
}
