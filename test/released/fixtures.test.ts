import { createHash } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { frozenFiles } from './fixtures.ts';

test('the fixtures are as the release left them: if this fails, restore them from git', () => {
  const files = Object.entries(frozenFiles('.')).sort(([a], [b]) => (a < b ? -1 : 1));
  expect(createHash('sha256').update(JSON.stringify(files)).digest('hex')).toBe(
    '9c22934ecc1ffa04fcb7fddea1594091c3cb0f6f77ec1caed7599e0313180016',
  );
});
