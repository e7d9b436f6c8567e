import { expect, test } from '@jest/globals';
import { isCheckedOut, repositoryOf } from './checkout.ts';

test.each([
  'https://github.com/Acme/Apps',
  'https://github.com/acme/apps.git/',
  'https://user:password@github.com/acme/apps.git',
  'git@github.com:acme/apps.git',
  'ssh://git@git.example.com:2222/acme/apps',
])('%s is acme/apps', (address) => expect(repositoryOf(address)).toBe('acme/apps'));

test.each([
  ['refs/heads/main', true],
  ['abc1234', true],
  ['abc', false],
  ['v1.*', false],
])('revision %s is checked out: %s', (revision, expected) => {
  expect(isCheckedOut(revision, { repository: 'a/b', revisions: new Set(['main']), commit: 'abc12345' })).toBe(
    expected,
  );
});
