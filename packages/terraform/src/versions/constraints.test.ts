import { expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';
import { isConstraint, joinConstraints, majorsOf, satisfies, tightnessOf } from './constraints.ts';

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

test.each(['~> 0', '~> 1', '~> 1.0', '~> 1.0.0', '>= v1.5', '< v1.5', '~> 2', '!= 1.15.5', '> 1, < 2'])(
  'a required_version of "%s" is read as Terraform reads it',
  async (constraint) => {
    const dir = writeFiles(tempDir(), { 'main.tf': `terraform {\n  required_version = "${constraint}"\n}\n` });
    const { terraform_version: version } = JSON.parse((await terraform(dir, ['version', '-json'])).stdout);
    expect(satisfies(version, constraint, 'tool')).toBe((await terraform(dir, ['validate'])).exitCode === 0);
  },
);

test.each([
  ['17.1.0', 17, 17],
  ['~> v17.1', 17, 17],
  ['~> 17', 17, Infinity],
  ['>= 17, < 19', 17, 18],
  ['< 19.0.1', 0, 19],
  ['<= 19.0.0-beta', 0, 18],
  ['!= 17.0.0', 0, Infinity],
])('a module\'s "%s" admits the majors %d to %d', (constraint, lowest, highest) => {
  expect(majorsOf(constraint)).toEqual({ lowest, highest });
});

test('"~> 5" holds a provider, and leaves a module as open as ">= 5" does', () => {
  expect(tightnessOf('~> 5', 'provider')).toBeGreaterThan(tightnessOf('>= 5', 'provider'));
  expect(tightnessOf('~> 5', 'module')).toBe(tightnessOf('>= 5', 'module'));
});
