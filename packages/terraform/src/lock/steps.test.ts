import { expect, test } from '@jest/globals';
import { blockAfter, lockSteps } from './steps.ts';

const address = 'registry.terraform.io/hashicorp/aws';
const locked = { address, version: '5.1.0', constraints: '~> 5.0', hashes: ['h1:old'] };

test.each([
  ['fits', 'stale', '~> 5.0', [locked], { kind: 'keep' }],
  ['has an outdated line', 'stale', '~> 5.1', [locked], { kind: 'keep' }],
  ['has no line', 'stale', '~> 5.1', [{ ...locked, constraints: '' }], { kind: 'keep' }],
  ['has a line that Terraform rejects', 'stale', '~> 5.0', [{ ...locked, constraints: '~>5' }], { kind: 'respell' }],
  ['has no hashes', 'stale', '~> 5.0', [{ ...locked, hashes: [] }], { kind: 'resolve', wanted: '5.1.0' }],
  ['is too old', 'stale', '~> 6.0', [locked], { kind: 'resolve', wanted: '~> 6.0' }],
  ['is too new', 'hashes', '5.0.0', [locked], { kind: 'resolve', wanted: '5.0.0' }],
  ['is missing', 'stale', '', [], { kind: 'resolve', wanted: '' }],
  ['fits', 'hashes', '~> 5.0', [locked], { kind: 'resolve', wanted: '5.1.0' }],
  ['fits', 'all', '~> 5.0', [locked], { kind: 'resolve', wanted: '~> 5.0' }],
] as const)('a block that %s, in scope %s', (_name, scope, constraints, blocks, step) => {
  expect(lockSteps(new Map([[address, constraints]]), blocks, scope)).toMatchObject([step]);
});

test('a block that nothing requires is left alone, even in scope all', () => {
  expect(lockSteps(new Map(), [locked], 'all')).toEqual([]);
});

test('hashes outlive a step only if the version does', () => {
  const [step] = lockSteps(new Map([[address, '']]), [locked], 'all');
  expect(blockAfter(step, { version: '5.1.0', hashes: ['h1:new'] }).hashes).toEqual(['h1:old', 'h1:new']);
  expect(blockAfter(step, { version: '5.2.0', hashes: ['h1:new'] }).hashes).toEqual(['h1:new']);
});
