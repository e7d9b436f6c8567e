import type { ObjectNode } from '@humanwhocodes/momoa';
import type { ConfigFile } from '#bots/renovate/config';
import { matchesPattern } from '#bots/renovate/matchers';
import { objectsIn, textsOf } from '#bots/renovate/nodes';
import { splitNegated } from '#core/globs';
import type { AddonPin } from './addon-pins.ts';
import { markerField, type SourceFile } from './assignments.ts';
import type { Fleet } from './fleet.ts';

/** The shared pins that Renovate looks up with the filter in `object`: a manager, a rule, or the datasource `key`. */
export function sharedPinsFilteredBy(
  { object, key }: { object: ObjectNode; key: string },
  configs: readonly ConfigFile[],
  { addons, files }: Fleet,
): AddonPin[] {
  const shared = addons.filter(({ environments }) => environments.length > 1);
  if (shared.length === 0) return [];
  const datasource = `custom.${key}`;
  const managers = configs
    .flatMap(({ root }) => [...objectsIn(root)].map((each) => each.object))
    .filter((manager) => textsOf(manager, 'datasourceTemplate').includes(datasource));
  return shared.filter(
    (pin) =>
      markerField(pin, 'datasource') === datasource || [object, ...managers].some((each) => takes(each, pin, files)),
  );
}

function takes(manager: ObjectNode, pin: AddonPin, files: readonly SourceFile[]): boolean {
  const matches = (pattern: string): boolean => matchesPattern(pattern)(pin.file);
  const { wanted, unwanted } = splitNegated(textsOf(manager, 'managerFilePatterns', 'matchFileNames'));
  const regexes = textsOf(manager, 'fileMatch').map((source) => `/${source}/`);
  if (![...wanted, ...regexes].some(matches) || unwanted.some(matches)) return false;
  // A rule may tell the pins of one file apart by their names.
  if (textsOf(manager, 'matchDepNames').length > 0) return false;
  const patterns = textsOf(manager, 'matchStrings');
  const text = files.find(({ path }) => path === pin.file)?.text ?? '';
  return patterns.length === 0 || patterns.some((pattern) => covers(pattern, text, pin));
}

function covers(pattern: string, text: string, { value }: AddonPin): boolean {
  try {
    const matches = [...text.matchAll(new RegExp(pattern, 'g'))];
    return matches.some((match) => match.index < value.end && value.start < match.index + match[0].length);
  } catch {
    // Renovate's own syntax for patterns is wider, so this one may match.
    return true;
  }
}
