import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '#core/config';
import { differencesOf, UNKNOWN, type Difference } from './differences.ts';
import type { ValuedChange } from './followers.ts';
import { nestedKeyMatcher } from './ignore-drift.ts';
import type { Plan } from './plan-json.ts';
import type { PlannedChange } from './report.ts';
import { Secrets } from './secrets.ts';
import { shownValues } from './shown-values.ts';

/** What a report may say of a plan beyond addresses and attribute names. */
export interface Disclosure extends Pick<Settings, 'showValues' | 'ignoreDrift'> {
  /** Those that the state's program was started with. */
  secrets?: readonly unknown[];
}

const MOST_VALUES_OF_CHANGE = 20;
const MOST_VALUES_OF_PLAN = 200;

/** Adds to each change what takes its nested values to tell. */
export function withDetails(plan: Plan, changes: readonly ValuedChange[], disclosure: Disclosure): PlannedChange[] {
  const { showValues, ignoreDrift } = disclosure;
  if (!showValues && !ignoreDrift) return changes.map(({ change }) => change);
  const isIgnored = nestedKeyMatcher(ignoreDrift);
  const secrets = showValues ? new Secrets(plan, disclosure.secrets) : undefined;
  let room = MOST_VALUES_OF_PLAN;

  // What is edited says more than what comes whole, so it gets the room first.
  const isWhole = ({ change }: ValuedChange): number =>
    Number(change.action !== 'update' && change.action !== 'replace');
  return changes
    .toSorted((a, b) => isWhole(a) - isWhole(b))
    .map(({ change, values, refreshed }) => {
      // What leaves the code takes with it the variables that tell its secrets.
      const found = /create|update|replace/.test(change.action) ? differencesOf(values) : [];
      const heeded = found.filter(({ path }) => !isIgnored(change.address, path));
      const ignoredAttributes = whollyIgnored(change.attributes, found, heeded);
      const mixedWith = change.partlyUnapplied && refreshed;
      const shown = secrets ? shownValues(values, withoutRepeatedTags(heeded), secrets, mixedWith) : [];
      const kept = shown.slice(0, Math.min(room, MOST_VALUES_OF_CHANGE));
      room -= kept.length;
      return {
        ...change,
        ...(ignoredAttributes.length > 0 && { ignoredAttributes }),
        ...(kept.length > 0 && { values: kept }),
        ...(kept.length < shown.length && { moreValues: shown.length - kept.length }),
      };
    });
}

function whollyIgnored(attributes: readonly string[], found: Difference[], heeded: Difference[]): string[] {
  const within = (name: string, among: Difference[]): Difference[] => among.filter(({ path }) => path[0] === name);
  const ignored = attributes.filter((name) => within(name, found).length > 0 && within(name, heeded).length === 0);
  // Some versions of the provider work `tags_all` out only at the apply.
  const awaitsTags = ignored.includes('tags') && within('tags_all', heeded).some(({ after }) => after === UNKNOWN);
  return awaitsTags ? [...ignored, 'tags_all'] : ignored;
}

function withoutRepeatedTags(found: readonly Difference[]): Difference[] {
  const tags = found.filter(({ path }) => path[0] === 'tags');
  const repeats = ({ path: [name, ...keys], ...sides }: Difference): boolean =>
    name === 'tags_all' && tags.some((tag) => isDeepStrictEqual(tag, { path: ['tags', ...keys], ...sides }));
  return found.filter((each) => !repeats(each));
}
