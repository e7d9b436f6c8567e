import { expect, test } from '@jest/globals';
import { isConstraint, joinConstraints, satisfies } from './constraints.ts';

test.each([
  ['1.2.3', '', true],
  ['1.0.0', '1', true],
  ['1.0.1', '= 1.0', false],
  ['1.10.0', '> 1.9', true],
  ['1.9.0', '~> 1', true],
  ['2.0.0', '~> 1', false],
  ['1.9.0', '~> 1.2', true],
  ['1.3.0', '~> 1.2.0', false],
  ['1.2.2', '~> 1.2.3', false],
  ['1.0.5', '>=1.0,!= 1.0.5', false],
  ['2.0.0', '<= 2', true],
  ['2.0.0-beta.1', '>= 1.0.0', false],
  ['2.0.0-beta.10', '2.0.0-beta.10, > 2.0.0-beta.9', true],
  ['2.0.0', '2.0.0-beta.1', false],
  ['1.0.0', 'v1.0.0', false],
  ['latest', '', false],
])('%s against "%s" is %s', (version, constraint, expected) => {
  expect(satisfies(version, constraint)).toBe(expected);
});

test('constraints are joined in the spelling and order of a lock file', () => {
  expect(joinConstraints(['<2, != 1.0.5', '~> 1', '', '>=0.9', '~> 1.0', '~>1.0.0', '= 1.0', '1.0.0'])).toBe(
    '>= 0.9.0, 1.0.0, ~> 1.0.0, ~> 1.0, != 1.0.5, < 2.0.0',
  );
});

test.each(['v1.0.0', '^1.0', '1.x', '>= 1.0 < 2.0', '1.0,', '=> 1'])('"%s" is no constraint', (text) => {
  expect(isConstraint(text)).toBe(false);
});
