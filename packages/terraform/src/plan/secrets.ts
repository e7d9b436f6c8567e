import { unique } from '#core/collections';
import { leavesOf, unpacked, type Path } from './differences.ts';
import type { ConfiguredModule, Plan, StateModule, ValueChange } from './plan-json.ts';
import { holdsEncodedText, namedSecrets } from './unmarked-secrets.ts';
import { member, namesIn } from './values.ts';

// Shorter text turns up inside other text by chance.
const SHORTEST_PART = 4;
const SHORTEST_LINE = 16;

/** The sensitive values of one plan. Terraform's marks include those of the providers' schemas, but miss copies. */
export class Secrets {
  readonly #whole: Set<string>;
  readonly #parts: Set<string>;
  /** By how a part starts. A plan can have thousands, too many to search each text for each. */
  readonly #lengths = new Map<string, Set<number>>();

  /** `given` are the secrets that the state's program was started with. */
  constructor(plan: Plan, given: readonly unknown[] = []) {
    const marked = [...sensitiveValues(plan), ...given].flatMap(leavesOf).filter((leaf) => typeof leaf !== 'boolean');
    this.#whole = new Set(marked.map((leaf) => String(leaf).trim()).filter(Boolean));
    this.#parts = new Set([...this.#whole].filter(({ length }) => length >= SHORTEST_PART).flatMap(spellings));
    for (const part of this.#parts) {
      const start = part.slice(0, SHORTEST_PART);
      this.#lengths.set(start, (this.#lengths.get(start) ?? new Set<number>()).add(part.length));
    }
  }

  /** Whether a value holds the text of one anywhere, in its keys too. */
  areIn(value: unknown): boolean {
    if (typeof value === 'object')
      return Object.entries(value ?? {}).some((entry) => entry.some((it) => this.areIn(it)));
    if (typeof value !== 'string' && typeof value !== 'number') return false;
    const [text, content] = [String(value), unpacked(value)];
    if (this.#whole.has(text.trim()) || this.#holdsPart(text) || holdsEncodedText(text)) return true;
    return content !== value && this.areIn(content);
  }

  #holdsPart(text: string): boolean {
    for (let at = 0; at + SHORTEST_PART <= text.length; at++) {
      for (const length of this.#lengths.get(text.slice(at, at + SHORTEST_PART)) ?? [])
        if (this.#parts.has(text.slice(at, at + length))) return true;
    }
    return false;
  }
}

function spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const [json, url] = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(bytes.toString())];
  const hex = (character: string): string => character.charCodeAt(0).toString(16);
  return [
    secret,
    json,
    url,
    // Terraform's `jsonencode` and `urlencode` escape more.
    json.replace(/[<>&]/g, (each) => `\\u00${hex(each)}`),
    url.replace(/[!'()*]/g, (each) => `%${hex(each).toUpperCase()}`).replaceAll('%20', '+'),
    bytes.toString('base64').replace(/=+$/, ''),
    // A key keeps its lines when it is indented.
    ...secret.split('\n').flatMap((line) => (line.trim().length >= SHORTEST_LINE ? line.trim() : [])),
  ];
}

/** The marks of both sides of a change, at one place in it. */
export class Marks {
  readonly #trees: readonly unknown[];

  private constructor(trees: readonly unknown[]) {
    // A mark on one item of a list counts for all, since a refresh moves items and leaves the marks in place.
    this.#trees = unique(trees.flat(Infinity));
  }

  static of(change: ValueChange): Marks {
    return new Marks([change.before_sensitive, change.after_sensitive]);
  }

  get isSensitive(): boolean {
    return this.#trees.includes(true);
  }

  at(path: Path): Marks {
    const into = (marks: Marks, key: string): Marks =>
      new Marks(marks.#trees.map((tree) => tree === true || member(tree, key)));
    return path.filter((step) => typeof step === 'string').reduce(into, this);
  }
}

function sensitiveValues(plan: Plan): unknown[] {
  const changes = [...plan.resource_changes, ...plan.resource_drift].map(({ change }) => change);
  const given = Object.entries(plan.variables).map(([name, { value }]) => [name, { constant_value: value }] as const);
  return [
    ...[...changes, ...Object.values(plan.output_changes)].flatMap((change) =>
      [change.before, change.after].flatMap((value) => [
        ...markedIn(value, change.before_sensitive),
        ...markedIn(value, change.after_sensitive),
        ...namedSecrets(value),
      ]),
    ),
    ...namedSecrets(plan.variables),
    ...Object.entries(plan.output_changes).flatMap(([name, { before, after }]) => namedSecrets([before, after], name)),
    ...secretsInState(plan.prior_state?.values?.root_module ?? {}),
    ...sensitiveVariables(plan.configuration?.root_module ?? {}, Object.fromEntries(given)),
  ];
}

function markedIn(value: unknown, marks: unknown): unknown[] {
  if (marks === true) return [value];
  return namesIn(marks).flatMap((name) => markedIn(member(value, name), member(marks, name)));
}

/** Data sources that have been read are found only here. */
function secretsInState({ resources = [], child_modules: children = [] }: StateModule): unknown[] {
  const own = resources.flatMap(({ values, sensitive_values: marks }) => [
    ...markedIn(values, marks),
    ...namedSecrets(values),
  ]);
  return own.concat(children.flatMap(secretsInState));
}

function sensitiveVariables(module: ConfiguredModule, given: unknown): unknown[] {
  const own = Object.entries(module.variables ?? {})
    .filter(([, { sensitive }]) => sensitive)
    .flatMap(([name, variable]) => [variable.default, member(member(given, name), 'constant_value')]);
  const calls = Object.values(module.module_calls ?? {});
  return own.concat(calls.flatMap((call) => sensitiveVariables(call.module ?? {}, call.expressions)));
}
