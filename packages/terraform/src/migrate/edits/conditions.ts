import { attempt, Refusal } from '../../fix/refusal.ts';
import { childrenOf } from '../../hcl/syntax.ts';
import type { Comparable, Test } from '../recipes/edit-schema.ts';
import type { CallDraft, Path } from './draft.ts';
import { eachAlone, splitReference, stateHas, withKey, type Facts } from './facts.ts';

/** Where an edit is made: in the call, in an entry of a map, or in that map's defaults. */
export interface Scope {
  call: CallDraft;
  facts: Facts;
  /** Empty for the call itself. */
  at: Path;
  /** The entry's key, unless it is computed. */
  key?: string;
  /** The input that gives the entry what it leaves out. */
  defaults?: string;
}

export const pathIn = ({ at }: Scope, name: string): Path => [...at, ...name.split('.')];

/** Where the module finds this key. It takes a key whole, from the entry or else from the defaults. */
export function effectivePath(scope: Scope, name: string): Path {
  const { call, at, defaults } = scope;
  const [first = '', ...rest] = name.split('.');
  const isInherited = defaults !== undefined && !call.find([...at, first]) && call.find([defaults, first]);
  return isInherited ? [defaults, first, ...rest] : pathIn(scope, name);
}

/** Terraform converts between strings, numbers and booleans, so `"false"` is `false`. */
export function inputIs(call: CallDraft, path: Path, wanted: Comparable | null): boolean {
  const expression = call.valueAt(path)?.expression;
  if (!expression) return false;
  if (expression.kind === 'literal')
    return (wanted === null || typeof wanted !== 'object') && String(expression.value) === String(wanted);
  if (expression.kind !== 'list' && expression.kind !== 'object') throw new Refusal(`${path.join('.')} is computed`);
  return childrenOf(expression).length === 0 && JSON.stringify(wanted) === (expression.kind === 'list' ? '[]' : '{}');
}

function inputHas(call: CallDraft, path: Path, wanted: Comparable | undefined): boolean {
  return wanted === undefined ? call.find(path) !== undefined : inputIs(call, path, wanted);
}

export function holds(test: Test, scope: Scope): boolean {
  const { input, key = '', state, is } = test;
  if (state !== undefined) return stateHas(scope.facts, test, scope.key);
  return inputHas(scope.call, input?.split('.') ?? effectivePath(scope, key), is);
}

/** One test that rules an edit out settles it, whatever the others are. Each instance may have another such test. */
export function applies(tests: { if: Test[]; unless: Test[] }, scope: Scope): boolean | Refusal {
  const answersFor = (facts: Facts): (boolean | Refusal)[] => [
    ...tests.if.map((test) => attempt(() => holds(test, { ...scope, facts }))),
    ...tests.unless.map((test) => attempt(() => !holds(test, { ...scope, facts }))),
  ];
  const answers = answersFor(scope.facts);
  const doubt = answers.find((answer) => answer instanceof Refusal);
  if (answers.includes(false)) return false;
  if (!doubt) return true;
  const alone = eachAlone(scope.facts);
  return alone.length > 0 && alone.every((facts) => answersFor(facts).includes(false)) ? false : doubt;
}

/** The tests that cannot be told, for a person to make: ` (if a is true, unless b is set)`. */
export function openTests(tests: { if: Test[]; unless: Test[] }, scope: Scope): string {
  const open = (['if', 'unless'] as const).flatMap((word) =>
    tests[word]
      .filter((test) => attempt(() => holds(test, scope)) instanceof Refusal)
      .map(({ input, key, state = '', is, sameAs }) => {
        const { address, attribute = withKey(address, scope.key ?? '*') } = splitReference(state);
        const wanted = sameAs ?? (is === undefined ? 'set' : JSON.stringify(is));
        return `${word} ${input ?? key ?? `the state's ${attribute}`} is ${wanted}`;
      }),
  );
  return open.length > 0 ? ` (${open.join(', ')})` : '';
}
