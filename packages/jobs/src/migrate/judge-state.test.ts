import { expect, test } from '@jest/globals';
import { shippedRecipes } from '#terraform/migrate/recipes/load';
import { guardUpgrades, nothingHeld } from './judge-state.ts';

const changes = [
  { address: 'aws_db_instance.main', action: 'replace', attributes: [] },
  { address: 'aws_route53_record.db', action: 'update', attributes: ['records'] },
];
function guard(recipe, accept = []) {
  const upgrades = [{ call: { address: 'module.m' }, recipe }];
  const { violations, outside } = guardUpgrades({ verdict: 'changes', changes }, upgrades, accept);
  return [violations.map(({ name }) => name), outside.map(({ action }) => action)];
}

test('with no recipe, what is destroyed outside the call is a violation', () => {
  expect(guard(undefined)).toEqual([['replace:aws_db_instance.main'], ['update']]);
  expect(guard(undefined, ['replace:aws_db_instance.main'])).toEqual([[], ['update']]);
});

test('with a recipe, it is listed', () => {
  expect(guard(shippedRecipes()[0])).toEqual([[], ['replace', 'update']]);
});

test('says when the state holds nothing in a call', () => {
  const noteFor = (...befores) => {
    const all = befores.map((before, index) => ({ address: `module.m.a.b[${index}]`, change: { before } }));
    return nothingHeld({ resource_changes: all }, [{ call: { address: 'module.m' } }]);
  };
  expect([noteFor(null), noteFor(null, {})]).toEqual([expect.stringContaining('nothing in module.m'), undefined]);
});
