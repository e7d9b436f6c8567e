import type { Violation } from '#core/job';
import type { ModuleCall } from '#terraform/modules/load';

// "Rework a in b" is about a key inside b, which may share its name with an input.
const ADD_OR_REWORK = /^(?:Add|Rework) ([\w-]+(?:, [\w-]+)*)\.(?: It is now ([\w-]+)\.)?(?!\S)/;
const BY_HAND = /(?<=^Edit the call by hand, .*[:;] (?:set|rename|remove) )[\w-]+(?![\w.-])/g;

/** The inputs of a call that a recipe's tasks ask a person to see to. */
export function inputsAskedFor(call: ModuleCall, tasks: readonly Violation[]): string[] {
  const isInCall = (task: Violation): boolean =>
    [call, ...call.overrides].some(({ block, file }) => {
      const lines = file.text.slice(block.start, block.end).split('\n').length;
      return task.file === file.realPath && task.line >= block.line && task.line < block.line + lines;
    });
  return tasks.filter(isInCall).flatMap(({ message }) => {
    const [, names, newName] = ADD_OR_REWORK.exec(message) ?? [];
    return [...(names?.split(', ') ?? []), ...(newName ? [newName] : []), ...(message.match(BY_HAND) ?? [])];
  });
}
