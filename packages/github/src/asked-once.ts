import { memoized } from '#core/memoized';

/** Remembers GitHub's answer about each login or team. Their names are the same in any case. */
export function askedOnce<Answer>(ask: (name: string) => Promise<Answer>): (name: string) => Promise<Answer> {
  const answerFor = memoized(ask);
  return (name) => answerFor(name.toLowerCase());
}
