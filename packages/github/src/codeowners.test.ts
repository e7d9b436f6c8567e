import { expect, test } from '@jest/globals';
import { parseCodeowners } from './codeowners.ts';

test.each([
  ['*', ['a', 'a/b/.c'], []],
  ['*.tf', ['a.tf', 'x/y/.tf', 'x.tf/inside'], ['a.tfvars', 'a.TF']],
  ['docs/*', ['docs/a'], ['docs/a/b', 'x/docs/a', 'docs']],
  ['/*', ['a'], ['a/b']],
  ['apps/', ['apps/a', 'x/apps/a/b'], ['apps', 'myapps/a']],
  ['apps', ['apps', 'x/apps/a'], ['apps2']],
  ['/docs/', ['docs/a/b'], ['x/docs/a']],
  ['a/b', ['a/b', 'a/b/c'], ['x/a/b']],
  ['**/logs', ['logs/a', 'x/y/logs/a/b'], ['x/logs2/a']],
  ['a/**', ['a/b', 'a/b/c'], ['a', 'x/a/b']],
  ['a/**/**/b', ['a/b', 'a/x/y/b/c'], ['a/xb']],
  ['/s/*/prod/', ['s/api/prod/a/b'], ['s/prod/a', 's/a/b/prod/c']],
  ['/s/api-*', ['s/api-1/a/b'], ['s/api/a']],
  ['a?c', ['abc'], ['ac', 'a/c']],
  ['a*1*2', ['a12', 'a21x2'], ['a21']],
  ['/my\\ app/', ['my app/a'], ['my/a']],
  ['/\\[id\\]+(x)/', ['[id]+(x)/a'], ['ix/a']],
])('%s', (pattern, owned, others) => {
  const { ownersOf } = parseCodeowners(`${pattern} @owner`);
  expect([...owned, ...others].filter((file) => ownersOf(file).length > 0)).toEqual(owned);
});

test('the last line wins outright, and one with no owners clears them', () => {
  const { ownersOf } = parseCodeowners('* @a\n* @b @B ops@example.com # @c\n/x/y/ @acme/d\n/x/\n');
  expect(['z', 'x/y/z'].map(ownersOf)).toEqual([['@b', 'ops@example.com'], []]);
});

test.each(['!a @b', '[ab] @b', '\\#a @b', 'a b @b', 'a @b, @c', 'a *.tf'])('%s is skipped and reported', (line) => {
  const { ownersOf, skipped } = parseCodeowners(`* @all\n${line}`);
  expect(['a', '#a'].map(ownersOf)).toEqual([['@all'], ['@all']]);
  expect(skipped).toMatchObject([{ file: 'CODEOWNERS', line: 2 }]);
});

test('a byte order mark, CRLF, tabs and indentation change nothing', () => {
  const { ownersOf } = parseCodeowners('\uFEFF/a/\t@a \r\n\r\n  /b/   @b\t@c');
  expect(['a/x', 'b/x'].map(ownersOf)).toEqual([['@a'], ['@b', '@c']]);
});

test('many stars do not hang', () => {
  const { ownersOf } = parseCodeowners(`${'*a'.repeat(40)}b @a\n${'**/a*/'.repeat(40)}b @b`);
  expect([ownersOf('a'.repeat(200)), ownersOf(`${'a/'.repeat(100)}c`)]).toEqual([[], []]);
});
