import { FIXED_SUMMARIES } from './fixed-summaries.ts';
import { CYCLE, DENIED, DUPLICATE, RECOGNISED, SYMPTOMS } from './known-errors.ts';
import { OWN_SYMPTOMS } from './own-errors.ts';

export const WITHHELD =
  'A provider, the backend or the program reported an error. Its text is withheld, as it can hold values.';

/** What a report's summary is made of. */
export interface SummaryParts {
  /** What went wrong. Release 1.0.0 gave only these. */
  words: string;
  name?: string;
  remedy?: string;
}

const stemOf = (words: string): string => words.replace(/\.$/, '');

export function summaryOf({ words, name, remedy }: SummaryParts): string {
  if (!name && !remedy) return words;
  return `${stemOf(words)}${name ? `: "${name}"` : ''}.${remedy ? ` ${remedy}` : ''}`;
}

// Terraform has these for what is fetched or started, whatever the code says.
const OF_SURROUNDINGS = /^(Failed to (install|load|query|resolve)|Error accessing|Plugin did not|Required plugins)/;

const VAGUE = new Set([
  ...[WITHHELD, DENIED, CYCLE, DUPLICATE],
  ...[...FIXED_SUMMARIES].filter((summary) => !OF_SURROUNDINGS.test(summary)),
  ...OWN_SYMPTOMS.map(([, words]) => words),
]);
const ALL_WORDS = [...VAGUE, ...FIXED_SUMMARIES, ...[...RECOGNISED, ...SYMPTOMS].map(([, words]) => words)];

/** Takes a summary of any release apart. */
export function partsOf(summary: string): SummaryParts {
  for (const words of ALL_WORDS.filter((each) => summary.startsWith(stemOf(each)))) {
    const rest = /^(?:: "(?<name>[^"]+)")?\.(?: (?<remedy>.+))?$/.exec(summary.slice(stemOf(words).length));
    if (rest) return { words, ...rest.groups };
  }
  return { words: summary };
}

/** Whether states can fail in these words for reasons that have nothing in common. */
export const isVague = ({ words }: SummaryParts): boolean => VAGUE.has(words);
