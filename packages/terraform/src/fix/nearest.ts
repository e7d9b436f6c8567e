import { isObject } from '#core/collections';
import { UNKNOWN, unpacked } from '../plan/differences.ts';
import { member } from '../plan/values.ts';
import { BY_HAND, Refusal } from './refusal.ts';

interface Likeness {
  same: number;
  different: number;
}

/** The candidate that stands for an item of the plan. With `exact`, none of its literals may say otherwise. */
export function nearest<Candidate>(
  candidates: readonly Candidate[],
  valueOf: (candidate: Candidate) => unknown,
  item: unknown,
  exact: boolean,
): Candidate {
  const [best, second] = candidates
    .map((candidate) => ({ candidate, ...likeness(valueOf(candidate), item) }))
    .filter(({ different }) => different === 0 || (!exact && typeof item === 'object'))
    .map(({ candidate, same, different }) => ({ candidate, score: same - different }))
    .sort((a, b) => b.score - a.score);
  if (!best || best.score === second?.score)
    throw new Refusal(`its item could not be told from the others in the code. ${BY_HAND}`);
  return best.candidate;
}

export function standsFor(written: unknown, item: unknown): boolean {
  return likeness(written, item).different === 0;
}

/** Only what the code spells out counts, since the provider fills in the rest. */
function likeness(written: unknown, planned: unknown): Likeness {
  if (written === UNKNOWN || planned === UNKNOWN || written === null) return { same: 0, different: 0 };
  const item = typeof written === 'object' ? unpacked(planned) : planned;
  if (Array.isArray(written) || Array.isArray(item)) {
    const closest = (one: unknown): Likeness =>
      [item]
        .flat()
        .map((other) => likeness(one, other))
        .sort((a, b) => a.different - b.different)[0] ?? { same: 0, different: 1 };
    return total([written].flat().map(closest));
  }
  if (isObject(written)) return total(Object.entries(written).map(([key, one]) => likeness(one, member(item, key))));
  // Terraform converts between strings, numbers and booleans.
  const isSame = [written, item]
    .map((each) => JSON.stringify(each ?? null).replace(/^"|"$/g, ''))
    .every((text, _, [first]) => text === first);
  return { same: Number(isSame), different: Number(!isSame) };
}

function total(parts: Likeness[]): Likeness {
  const sum = (key: keyof Likeness): number => parts.reduce((count, part) => count + part[key], 0);
  return { same: sum('same'), different: sum('different') };
}
