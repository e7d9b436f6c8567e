import { readdirSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { sameModule } from '../../modules/sources.ts';
import { majorOf, mayCross } from '../../versions/majors.ts';
import { parseRecipe, shippedRecipes } from './load.ts';

test('every file of recipes/ is shipped, and named for its major', () => {
  const files = readdirSync(new URL('../../../../../recipes', import.meta.url));
  expect(shippedRecipes().map(({ name }) => `${name}.json5`)).toEqual(files);
  expect(shippedRecipes().filter(({ name, major }) => !name.endsWith(`-${major}`))).toEqual([]);
});

test.each([
  ['protekt: []', /"protekt" is not a setting. Did you mean "protect"/],
  ["move: [{ from: 'a.b', to: 'a.c }' }]", /"move\[0\].to" must be an address/],
  [`move: [{ from: 'a.b', to: 'a.c["{key}"]' }]`, /"move" has a "to" with a \{name\}/],
  ["adopt: [{ to: 'a.b', keysOf: 'k', owner: 'a.c', id: 'x' }]", /"adopt" has a "to"/],
  ["inputs: { rename: { a: 'b', b: 'c' } }", /"inputs.rename" gives a new name that is itself renamed/],
  ['format: 3', /"format" must be 1 or 2/],
  ["guard: [{ resource: 'a', attribute: 'b', effect: 'C.', input: 'd' }]", /"guard" is not part of format 1/],
  ["guard: [{ resource: 'a', attribute: 'b[0]', effect: 'C.', input: 'd' }]", /"guard\[0\].attribute" must be names/],
])('refuses %s at its line', (field, message) => {
  const parse = () => parseRecipe(`{ format: 1, sources: ['a/b/c'], major: 2,\n${field} }`, 'mine.json5');
  expect(parse).toThrow(message);
  expect(parse).toThrow(/^mine.json5:2: /);
});

test.each([
  ['18.26.2', 18],
  ['= v18.0.0-rc1', 18],
  ['~> 18.0', 18],
  ['>= 17.1, < 19.0.0', 18],
  ['>=17,<18.5', 18],
  ['>= 18', undefined],
  ['~> 17', undefined],
  ['!= 18.1.0', undefined],
  [undefined, undefined],
])('the constraint %s installs major %s', (version, major) => {
  expect(majorOf({ source: 'a/b/c', version })).toBe(major);
});

test.each([
  ['?ref=v18.26.2', 18],
  ['?depth=1&ref=18.0.0', 18],
  ['?version=18.26.2', 18],
  ['?ref=18f3c2a', undefined],
  ['?ref=1234567', undefined],
  ['?ref=main', undefined],
])('the source %s installs major %s', (query, major) => {
  expect(majorOf({ source: `git::https://example.com/m.git${query}` })).toBe(major);
});

test.each([
  ['git::https://github.com/Acme/eks.git?ref=v1', 'github.com/acme/eks', true],
  ['git::https://ci:token@github.com/acme/eks.git?ref=v1', 'github.com/acme/eks', true],
  ['git@github.com:acme/eks.git', 'github.com/acme/eks', true],
  ['git::ssh://git@github.com/acme/eks.git//?ref=v1', 'github.com/acme/eks', true],
  ['registry.opentofu.org/acme/eks/aws', 'acme/eks/aws', true],
  ['tfr:///acme/eks/aws?version=1.0.0', 'acme/eks/aws', true],
  ['acme/eks/aws//modules/karpenter', 'acme/eks/aws', false],
  ['registry.example.com/acme/eks/aws', 'acme/eks/aws', false],
])('%s is %s: %s', (one, other, same) => {
  expect(sameModule(one, other)).toBe(same);
});

test.each([
  [{ version: '17.1.0' }, { version: '19.0.0' }, true],
  [{ version: '17.1.0' }, { version: '>= 17' }, true],
  [{ version: '17.1.0' }, { version: '~> 17' }, true],
  [{ version: '~> 17' }, { version: '18.1.0' }, true],
  [{ version: '~> 18' }, { version: '~> 19' }, false],
  [{ computed: true }, { computed: true }, true],
  [{ version: '>= 17' }, { version: '>= 17' }, false],
  [{ version: '18.0.0' }, { version: '>= 18' }, false],
  [{ version: '18.0.0' }, { version: '17.1.0' }, false],
])('from %j to %j may cross into 18: %s', (before, after, crosses) => {
  expect(mayCross({ source: 'a/b/c', ...before }, { source: 'a/b/c', ...after }, 18)).toBe(crosses);
});
