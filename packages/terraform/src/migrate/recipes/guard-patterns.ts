import { isObject, unique } from '#core/collections';
import { didYouMean } from '#core/words';
import { resourceMatcher } from '../../addresses/patterns.ts';
import { typeOf } from '../../addresses/resources.ts';
import type { Plan } from '../../plan/plan-json.ts';
import type { PlannedChange } from '../../plan/report.ts';
import { member, namesIn } from '../../plan/values.ts';
import { namesOnPath } from './guard-attributes.ts';

const KEY = String.raw`\[(?:[\d*]+|"(?:[^"\\]|\\.)*")\]`;
const STEP = String.raw`[^.[\]"]+(?:${KEY})?`;
// Every type has an underscore, which tells it from `module`, `data` and `output`.
const WITH_ATTRIBUTE = new RegExp(
  String.raw`^((?:module\.${STEP}\.|\*\.)*(?=[\w*-]*_)[a-z][\w*-]*\.${STEP})\.((?:[^[\]"]|${KEY})*)$`,
);

/** A `protect` pattern that goes on after an address, as `aws_db_instance.main.engine_version` does. */
export interface AttributePattern {
  resource: string;
  /** Without the positions in lists. */
  attribute: string;
  /** A star can lead into an instance key, so `a_b.*.example.*` also names `a_b.c["www.example.com"]`. */
  mayNameKeys: boolean;
}

export function attributePattern(pattern: string): AttributePattern | undefined {
  const [, resource, rest] = WITH_ATTRIBUTE.exec(pattern) ?? [];
  if (resource === undefined || rest === undefined) return undefined;
  const attribute = rest.replace(/\[[\d*]+\]|\.(\d+|\*)(?=\.|$)/g, '');
  return { resource, attribute, mayNameKeys: resource.includes('*') && pattern.endsWith('*') };
}

/** The patterns for what must not be deleted or replaced. An attribute does not outlive its resource. */
export function protectedResources(patterns: readonly string[]): string[] {
  const owners = patterns.flatMap((pattern) => attributePattern(pattern) ?? []).filter((one) => !one.mayNameKeys);
  return [...patterns, ...owners.map(({ resource }) => resource)];
}

/** A warning for each pattern whose text shows that it protects less than it seems to. */
export function doubtsOnPatterns(patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) => {
    const { resource = '', attribute, mayNameKeys } = attributePattern(pattern) ?? {};
    if (attribute === undefined) return [];
    if (mayNameKeys) {
      const isCovered = patterns.some((one) => one === resource || `${one}.*` === resource);
      return isCovered ? [] : `"${pattern}" guards attributes only against updates in place. Add "${resource}" too.`;
    }
    if (/^[a-z_*][a-z\d_*]*($|\[|\.[^.])/.test(attribute)) return [];
    return `"${pattern}" names no attribute. Write it as the provider does, as in "${resource}.vpc_config.subnet_ids".`;
  });
}

/** A warning for each pattern that misses the change that it seems to be meant for. */
export function nearMisses(patterns: readonly string[], changes: readonly PlannedChange[]): string[] {
  return patterns.flatMap((pattern) => {
    const parsed = attributePattern(pattern);
    const [, type = '', name = ''] = /^(\w+)\.([\w.]+)$/.exec(pattern) ?? [];
    const isMeant = resourceMatcher([parsed?.resource ?? pattern]);
    // `TYPE.ATTRIBUTE` reads as the address of a resource, which the plan then lacks.
    const lacksName = !changes.some(({ address }) => isMeant(address));
    const wanted = lacksName ? [name, parsed?.attribute] : [parsed?.attribute];
    const misses = changes
      .filter(({ address }) => (lacksName ? typeOf(address) === type : isMeant(address)))
      .flatMap(({ address, changedPaths = [] }) =>
        changedPaths
          .filter((path) => wanted.some((one) => path.endsWith(`.${one}`) || (lacksName && path === one)))
          .map((path) => `${address}.${path}`),
      );
    return misses.slice(0, 1).map((miss) => `"${pattern}" does not cover ${miss}, which the plan changes.`);
  });
}

/** A warning for each attribute that the resources of its pattern lack. Only a whole plan has all their names. */
export function unknownAttributes(patterns: readonly string[], plan: Plan): string[] {
  return patterns.flatMap((pattern) => {
    const parsed = attributePattern(pattern);
    if (!parsed || parsed.attribute.includes('*') || parsed.mayNameKeys) return [];
    const covers = resourceMatcher([parsed.resource]);
    const resources = plan.resource_changes.filter(({ address }) => covers(address));
    const objects = resources.map(({ change }) => change.before).filter(isObject);
    const steps = namesOnPath(parsed.attribute);
    if (objects.length === 0 || objects.some((values) => mayHold(values, steps))) return [];
    // Deeper names can be values.
    const hint = steps.length === 1 ? didYouMean(parsed.attribute, unique(objects.flatMap((it) => namesIn(it)))) : '';
    return `"${pattern}" guards no attribute: ${parsed.resource} has no ${parsed.attribute}.${hint}`;
  });
}

function mayHold(block: unknown, [name, ...rest]: string[]): boolean {
  if (name === undefined || !isObject(block)) return true;
  return Object.hasOwn(block, name) && mayHold(member(block[name], '0'), rest);
}
