import { closest, distance } from 'fastest-levenshtein';

/** "1 state", "2,000 states". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${figure(amount)} ${amount === 1 ? singular : plural}`;
}

/** "2,000". Loading a locale would cost 20 ms. */
export function figure(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "a, b, c and 7 more". */
export function someOf(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function shortSha(commit: string): string {
  return commit.slice(0, 7);
}

/** A sentence to append, with its leading space, or nothing when no candidate is close. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return '';
  const nearest = closest(typed, candidates);
  return distance(typed, nearest) <= Math.max(2, typed.length / 3) ? ` Did you mean "${nearest}"?` : '';
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
