import { groupBy, isObject, uniqueBy } from '#core/collections';
import { shortened } from '#core/words';
import { unappliedMatcher } from './authors.ts';
import { formatPath, isPortRule, leavesOf, UNKNOWN, unpacked, type Difference, type Path } from './differences.ts';
import type { ValueChange } from './plan-json.ts';
import { SENSITIVE, type ShownValue } from './report.ts';
import { Marks, type Secrets } from './secrets.ts';
import { labelOf } from './unmarked-secrets.ts';

const LONGEST_VALUE = 200;
/** How much of what two long texts start with alike is kept. */
const CONTEXT = 40;

/** The differences of one change as text that may be published. With `refreshed`, those of the code are marked. */
export function shownValues(
  change: ValueChange,
  found: readonly Difference[],
  secrets: Secrets,
  refreshed?: ValueChange,
): ShownValue[] {
  // What a provider will work out anew says nothing, and is often a hash of a secret. Nor does "" for an unset attribute.
  const known = found.filter(
    ({ path, before, after }) => after !== UNKNOWN && !(path.length === 1 && before === '' && after === null),
  );
  const [marks, replacesSecret] = [Marks.of(change), counterpartMatcher(known, secrets)];
  const isUnapplied = refreshed && unappliedMatcher(change, refreshed);
  const shown = known.map((difference): ShownValue => ({
    ...show(difference, marks, secrets, replacesSecret(difference)),
    ...(isUnapplied?.(difference) && { unapplied: true }),
  }));
  return uniqueBy(shown, (value) => JSON.stringify(value));
}

/** An item of a list that changes shows as one that goes and one that comes. If either holds a secret, so may the other. */
function counterpartMatcher(found: readonly Difference[], secrets: Secrets): (difference: Difference) => boolean {
  const placeOf = ({ path, before, after }: Difference): string => JSON.stringify([path, labelOf(before ?? after)]);
  const holding = groupBy(
    found.filter(
      ({ before, after }) => (before === undefined || after === undefined) && secrets.areIn(before ?? after),
    ),
    placeOf,
  );
  return (one) =>
    holding.get(placeOf(one))?.some(({ before }) => (before === undefined) !== (one.before === undefined)) === true &&
    !secrets.areIn(one.before ?? one.after);
}

function show({ path, before, after }: Difference, marks: Marks, secrets: Secrets, isCounterpart: boolean): ShownValue {
  const named = (steps: Path): string => shortened(formatPath(steps), LONGEST_VALUE);
  // The keys of a sensitive value are part of it.
  const hiddenFrom = path.findIndex(
    (step, depth) => marks.at(path.slice(0, depth)).isSensitive || (depth > 0 && isSecretKey(step, secrets)),
  );
  if (hiddenFrom >= 0) return { path: named(path.slice(0, hiddenFrom)), before: SENSITIVE, after: SENSITIVE };

  // Where one side is a secret, the other is its old or its new value.
  const isHidden = isCounterpart || [before, after].some((value) => typeof value !== 'object' && secrets.areIn(value));
  const [one, other] = [before, after].map((value) => {
    if (value === undefined || value === null) return undefined;
    return isHidden ? SENSITIVE : textOf(value, marks.at(path), secrets, path);
  });
  return { path: named(path), before: excerpt(one, other), after: excerpt(other, one) };
}

const isSecretKey = (step: Path[number], secrets: Secrets): boolean => typeof step === 'string' && secrets.areIn(step);

/** As HCL, without the attributes that are not set. */
function textOf(value: unknown, marks: Marks, secrets: Secrets, path: Path): string {
  if (marks.isSensitive || (typeof value !== 'object' && secrets.areIn(value))) return SENSITIVE;
  if (value === UNKNOWN) return '(known after apply)';
  const content = unpacked(value);
  const inner = (item: unknown, step: Path[number]): string => textOf(item, marks.at([step]), secrets, path);
  if (Array.isArray(content)) return `[${content.map(inner).join(', ')}]`;
  if (!isObject(content)) return JSON.stringify(content);
  const set = Object.entries(content).filter(([, item]) => leavesOf(item).some((leaf) => leaf !== ''));
  if (set.some(([name]) => secrets.areIn(name))) return SENSITIVE;
  const fields = new Map(set.map(([name, item]) => [name, inner(item, name)]));
  return isPortRule(content) ? ruleText(fields, path) : objectText([...fields]);
}

function objectText(fields: [string, string][]): string {
  return `{ ${fields.map(([name, text]) => `${formatPath([name]).replace(/^\[|\]$/g, '')} = ${text}`).join(', ')} }`;
}

const PORTS = ['from_port', 'to_port'];
const PEERS = ['cidr_block', 'cidr_blocks', 'ipv6_cidr_blocks', 'prefix_list_ids', 'security_groups'];

/** "port 22 from 0.0.0.0/0", and then whatever else it sets. */
function ruleText(fields: Map<string, string>, path: Path): string {
  const [from, to] = PORTS.map((name) => fields.get(name));
  const peers = PEERS.flatMap((name) => fields.get(name)?.replace(/[["\]]/g, '') ?? []).join(', ');
  const goesWithoutSaying = /^(false|"tcp"|"-1")$/;
  const rest = [...fields].filter(
    ([name, text]) => ![...PORTS, ...PEERS].includes(name) && !goesWithoutSaying.test(text),
  );
  const ports = fields.get('protocol') === '"-1"' ? 'all ports' : from === to ? `port ${from}` : `ports ${from}-${to}`;
  return [ports, peers && `${path.includes('egress') ? 'to' : 'from'} ${peers}`, rest.length > 0 && objectText(rest)]
    .filter(Boolean)
    .join(' ');
}

/** A long text from about where it parts from the other. */
function excerpt(text: string | undefined, other = ''): string | undefined {
  if (text === undefined) return undefined;
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const isCut = Math.max(text.length, other.length) > LONGEST_VALUE && same > CONTEXT;
  return shortened(isCut ? `…${text.slice(same - CONTEXT).replace(/^[\uDC00-\uDFFF]/, '')}` : text, LONGEST_VALUE);
}
