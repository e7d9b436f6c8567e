import pLimit, { type LimitFunction } from 'p-limit';
import { memoized } from '#core/memoized';
import type { State } from '#terraform/states/state';
import { parallelismFor } from './parallelism.ts';

/** Works on several states at once. The results are in the order of the states. */
export async function forEachState<Result>(
  states: readonly State[],
  { parallelism, signal }: { parallelism: number; signal: AbortSignal },
  work: (state: State) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(parallelismFor(parallelism));
  // The workspaces of a root take turns, and must not fill the places of other states while they wait.
  const turnOf = memoized<string, LimitFunction>(() => pLimit(1));
  const runs = states.map((state) =>
    turnOf(state.path)(limit, () => {
      signal.throwIfAborted();
      return work(state);
    }),
  );
  // No child may still be running when the planner tidies up.
  await Promise.allSettled(runs);
  return Promise.all(runs);
}
