import { expect, test } from '@jest/globals';
import { planWith, situationOf, type Drift } from '#test/rig/hand-changes';
import type { Plan } from '../plan/plan-json.ts';
import { propose } from './proposals.ts';
import { MOST_TRIALS, prove, type Trial } from './prove.ts';
import { BY_HAND } from './refusal.ts';

const driftOf = (name: string): Drift => ({ address: `x.${name}`, stored: { n: 1 }, real: { n: 2 } });

/** Each resource has drifted. `spoil` is given those that a trial has edited, and the plan without them. */
async function proven(names: string, spoil: (edited: string[], plan: Plan) => Trial = (_, plan) => ({ plan })) {
  const all = names.split('');
  const text = all.map((name) => `resource "x" "${name}" { n = 1 }\n`).join('');
  const situation = await situationOf({ 'main.tf': text }, planWith(...all.map(driftOf)));
  const trials: string[] = [];
  const editedIn = ({ files }: typeof situation.code) =>
    all.filter((name) => files.get('main.tf')!.text.includes(`"${name}" { n = 2`));
  const proof = await prove(situation, propose(situation).proposals, async (code) => {
    const edited = editedIn(code);
    trials.push(edited.join(''));
    return spoil(edited, planWith(...all.filter((name) => !edited.includes(name)).map(driftOf)));
  });
  const kept = editedIn(proof.code).join('');
  // What is kept was planned as it is.
  if (kept) expect(trials).toContain(kept);
  return { kept, trials, declined: proof.declined.map(({ change, why }) => `${change.address}: ${why}`) };
}

const withAlso = (plan: Plan, drift: Drift, actions?: ('delete' | 'create')[]): Trial => {
  const [extra] = planWith(drift).resource_changes;
  if (actions) extra!.change.actions = actions;
  return { plan: { ...plan, resource_changes: [...plan.resource_changes, extra!] } };
};

test('edits that all work cost one plan', async () => {
  expect(await proven('abc')).toEqual({ kept: 'abc', trials: ['abc'], declined: [] });
});

test('an edit that leaves its leaf in the plan is dropped, and the others are planned again', async () => {
  expect(
    await proven('abc', (edited, plan) => (edited.includes('b') ? withAlso(plan, driftOf('b')) : { plan })),
  ).toEqual({
    kept: 'ac',
    trials: ['abc', 'ac'],
    declined: [`x.b: the edit that was tried did not take it out of the plan. ${BY_HAND}`],
  });
});

test.each<[string, (plan: Plan) => Trial, string]>([
  ['a new leaf', (plan) => withAlso(plan, { ...driftOf('b'), wanted: { n: 3 } }), 'its edit would also change x.b'],
  [
    'a worse action',
    (plan) => withAlso(plan, { ...driftOf('b'), wanted: { n: 2 } }, ['delete', 'create']),
    'its edit would also change x.b',
  ],
  ['a change elsewhere', (plan) => withAlso(plan, driftOf('z')), 'its edit would also change x.z'],
  ['a failure', () => ({ failure: 'Invalid value.' }), 'the plan fails with its edit: Invalid value'],
])('%s costs only the edit that causes it', async (_, spoil, why) => {
  const { kept, declined } = await proven('abcdefgh', (edited, plan) =>
    edited.includes('b') ? spoil(plan) : { plan },
  );
  expect({ kept, declined }).toEqual({ kept: 'acdefgh', declined: [`x.b: ${why}. ${BY_HAND}`] });
});

test('the search has a limit, and keeps nothing that it has not proven', async () => {
  const { kept, trials, declined } = await proven('abcdefghijklmnop', () => ({ failure: 'No.' }));
  expect([kept, trials.length, declined.length]).toEqual(['', MOST_TRIALS, 16]);
  expect(declined.at(-1)).toBe(`x.p: its edit was not proven within 12 plans. ${BY_HAND}`);
});
