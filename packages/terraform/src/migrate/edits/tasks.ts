import { groupBy, unique } from '#core/collections';
import type { Violation } from '#core/job';
import type { Scope } from './conditions.ts';
import type { CallDraft } from './draft.ts';
import type { Unmade } from './operations.ts';

interface Task {
  /** The input that it is shown at. */
  input?: string;
  /** Tasks that start alike are shown as one. */
  start: string;
  steps?: string[];
  advice?: string;
}

const firstName = (path: string): string => path.split('.')[0] ?? path;

/** What is left for a person to do in one call. */
export class Tasks {
  /** The inputs that a task names itself, and not for a key inside. */
  readonly asked = new Set<string>();
  readonly #tasks: Task[] = [];
  readonly #unfinished = new Set<string>();

  note(message: string, input?: string): void {
    if (input !== undefined) this.asked.add(input);
    this.#tasks.push({ input, start: message });
  }

  rework(scope: Scope, names: readonly string[], advice?: string): void {
    const where = scope.at.length > 0 ? ` in ${scope.at.join('.')}` : '';
    const inputs = this.#leaveUnfinished(scope, names);
    this.#tasks.push({ input: inputs[0], start: `Rework ${names.join(', ')}${where}.`, advice });
  }

  unmade(scope: Scope, { operations, why }: Unmade, advice?: string): void {
    const inputs = this.#leaveUnfinished(
      scope,
      operations.flatMap(({ names }) => names),
    );
    for (const { copies } of operations) if (copies) this.#unfinished.add(firstName(copies));
    const start = `Edit ${scope.at.join('.') || 'the call'} by hand, because ${why}:`;
    this.#tasks.push({ input: inputs[0], start, steps: operations.map(({ says }) => says), advice });
  }

  isUnfinished(input: string): boolean {
    return this.#unfinished.has(input);
  }

  /** At the lines that the edited call has. */
  list(call: CallDraft): Violation[] {
    return [...groupBy(this.#tasks, ({ start }) => start)].map(([start, tasks]) => {
      const steps = unique(tasks.flatMap((task) => task.steps ?? [])).join('; ');
      const parts = [start, steps && `${steps}.`, ...unique(tasks.map(({ advice }) => advice))];
      return { ...call.locationOf(tasks[0].input), message: parts.filter(Boolean).join(' ') };
    });
  }

  #leaveUnfinished({ at, defaults }: Scope, names: readonly string[]): string[] {
    const inputs = at.length > 0 ? [...at.slice(0, 1), ...(defaults ? [defaults] : [])] : names.map(firstName);
    for (const input of inputs) this.#unfinished.add(input);
    for (const name of names) if (at.length === 0 && !name.includes('.')) this.asked.add(name);
    return inputs;
  }
}
