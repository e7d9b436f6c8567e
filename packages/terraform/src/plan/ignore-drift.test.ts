import { expect, test } from '@jest/globals';
import { change } from '#test/rig/triage';
import { addressMatcher } from '../addresses/patterns.ts';
import { withoutIgnoredDrift } from './ignore-drift.ts';

test.each([
  ['aws_instance.web[0]', 'aws_instance.web[0]', true],
  ['aws_instance.web[0]', 'aws_instance.web0', false],
  ['aws_instance.web', 'aws_instance.web[0]', false],
  ['aws_instance.*', 'module.a.aws_instance.web', false],
  ['*aws_instance.*["a.b/c"]', 'module.a.aws_instance.web["a.b/c"]', true],
  ['a.b', 'axb', false],
  [`${'*a'.repeat(40)}b`, 'a'.repeat(200), false],
])('%s against %s is %s', (pattern, address, matches) => expect(addressMatcher([pattern])(address)).toBe(matches));

test('ignoreDrift drops addresses and attributes, but no attribute hides a replacement', () => {
  const changes = [
    change('asg.a', { attributes: ['size'] }),
    change('asg.b', { attributes: ['size', 'tags'] }),
    change('asg.c', { attributes: ['size'], action: 'replace' }),
    change('asg.d', { attributes: [] }),
    change('output.time', { action: 'create' }),
  ];
  const left = withoutIgnoredDrift(changes, ['asg.*.size', 'output.time']);
  expect(left.map(({ address, attributes }) => [address, ...attributes])).toEqual([
    ['asg.b', 'tags'],
    ['asg.c'],
    ['asg.d'],
  ]);
});
