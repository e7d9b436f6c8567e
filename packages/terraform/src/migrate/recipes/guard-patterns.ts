import { isObject, unique } from '#core/collections';
import { didYouMean } from '#core/words';
import { resourceMatcher } from '../../addresses/patterns.ts';
import type { Plan } from '../../plan/plan-json.ts';
import { member, namesIn } from '../../plan/values.ts';
import { namesOnPath } from './guard-attributes.ts';

const KEY = String.raw`\[(?:[\d*]+|"(?:[^"\\]|\\.)*")\]`;
const STEP = String.raw`[^.[\]"]+(?:${KEY})?`;
// Every type has an underscore, which tells it from `module`, `data` and `output`.
const WITH_ATTRIBUTE = new RegExp(
  String.raw`^((?:module\.${STEP}\.|\*\.)*(?=[\w*-]*_)[a-z][\w*-]*\.${STEP})\.((?:[^[\]"]|${KEY})*)$`,
);

const ENDS_AT_TYPE = new RegExp(String.raw`^(?!.*\*)(?:module\.${STEP}\.)+[\w-]+$`);

/** A `protect` pattern that goes on after an address, as `aws_db_instance.main.engine_version` does. */
export interface AttributePattern {
  resource: string;
  /** Patterns for that resource. One that names no module is meant in any. */
  owners: string[];
  /** Without the positions in lists. */
  attribute: string;
  /** It may be a mere address: `a_b.*.example.*` also names `a_b.c["www.example.com"]`, and `*.a_b.*.c` a module. */
  mayBeAddress: boolean;
}

export function attributePattern(pattern: string): AttributePattern | undefined {
  const [, resource, rest] = WITH_ATTRIBUTE.exec(pattern) ?? [];
  if (resource === undefined || rest === undefined) return undefined;
  return {
    resource,
    owners: /^(module|\*)\./.test(resource) ? [resource] : [resource, `module.*.${resource}`],
    attribute: rest.replace(/\[[\d*]+\]|\.(\d+|\*)(?=\.|$)/g, '').replace(/\["([A-Za-z_][\w-]*)"\]/g, '.$1'),
    mayBeAddress: (resource.includes('*') && pattern.endsWith('*')) || /^\*\..*\*$/.test(resource),
  };
}

/** The patterns for what must not be deleted or replaced. An attribute does not outlive its resource. */
export function protectedResources(patterns: readonly string[]): string[] {
  const parsed = patterns.flatMap((pattern) => attributePattern(pattern) ?? []).filter((one) => !one.mayBeAddress);
  return [...patterns, ...parsed.flatMap(({ owners }) => owners)];
}

/** A warning for each pattern whose text shows that it protects less than it seems to. */
export function doubtsOnPatterns(patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) => {
    const { resource = '', attribute, mayBeAddress } = attributePattern(pattern) ?? {};
    if (ENDS_AT_TYPE.test(pattern))
      return `"${pattern}" protects nothing. After a module come a type and a name, as in "TYPE.*": not an input.`;
    if (attribute === undefined) return [];
    if (mayBeAddress) {
      const isCovered = patterns.some((one) => one === resource || `${one}.*` === resource);
      return isCovered ? [] : `"${pattern}" guards attributes only against updates in place. Add "${resource}" too.`;
    }
    if (/^[a-z_*][a-z\d_*]*($|\[|\.[^.])/.test(attribute)) return [];
    return `"${pattern}" names no attribute. Write it as the provider does, as in "${resource}.vpc_config.subnet_ids".`;
  });
}

/** A warning for each attribute that the resources of its pattern lack. Only a whole plan has all their names. */
export function unknownAttributes(patterns: readonly string[], plan: Plan): string[] {
  return patterns.flatMap((pattern) => {
    const parsed = attributePattern(pattern);
    if (!parsed || parsed.attribute.includes('*') || parsed.mayBeAddress) return [];
    const covers = resourceMatcher(parsed.owners);
    const resources = plan.resource_changes.filter(({ address }) => covers(address));
    const objects = resources.map(({ change }) => change.before).filter(isObject);
    const steps = namesOnPath(parsed.attribute);
    if (objects.length === 0 || objects.some((values) => mayHold(values, steps))) return [];
    // Deeper names can be values.
    const hint = steps.length === 1 ? didYouMean(parsed.attribute, unique(objects.flatMap((it) => namesIn(it)))) : '';
    return `"${pattern}" names no attribute: ${parsed.resource} has no ${parsed.attribute}.${hint}`;
  });
}

function mayHold(block: unknown, [name, ...rest]: string[]): boolean {
  if (name === undefined || !isObject(block)) return true;
  return Object.hasOwn(block, name) && mayHold(member(block[name], '0'), rest);
}
