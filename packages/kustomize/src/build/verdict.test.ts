import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compareFields } from '../manifests/fields.ts';
import { compareBuildOutput, overallVerdict } from './verdict.ts';

const built = (stdout: string) => ({ stdout, stderr: '' });
const judged = (before: string, after: string) => compareBuildOutput(built(before), built(after));
const differences = (before: string, after: string) => judged(before, after).differences;
const object = (kind: string, name: string, rest = '') =>
  `---\napiVersion: v1\nkind: ${kind}\nmetadata: {name: ${name}}\n${rest}\n`;
const spec = (value: string) => object('Thing', 'a', `spec: ${value}`);

describe('meaning, not text', () => {
  test.each([
    ['{a: 1, b: 2}', '{b: 2, a: 1}'],
    ['word', '"word"'],
    ['one two', '>-\n  one\n  two'],
    ['"a\\nb\\n"', '|\n  a\n  b'],
    ['0644', '420'],
    ['yes', 'true'],
    ['~', 'null'],
    ['2020-01-01', '"2020-01-01"'],
    ['.nan', '.NaN'],
  ])('%j is %j', (before, after) => {
    expect(judged(spec(before), spec(after))).toEqual({ verdict: 'same', differences: [] });
  });

  test('the order of documents does not count', () => {
    const [a, b] = [object('A', 'x'), object('B', 'x')];
    expect(judged(a + b, b + a).verdict).toBe('same');
  });

  test.each([
    ['9007199254740992', '9007199254740993', 'spec changed from 9007199254740992 to 9007199254740993'],
    ['0644', '644', 'spec changed from 420 to 644'],
    ['yes', '"yes"', 'spec changed from true to "yes"'],
    ['80', '"80"', 'spec changed from 80 to "80"'],
    ['1', '1.0', 'spec changed from 1 to 1.0'],
    ['2020-01-01', '2020-01-01T00:00:00Z', 'spec changed from "2020-01-01" to "2020-01-01T00:00:00Z"'],
    ['{}', '{a: null}', 'spec.a was added (null)'],
    ['{}', '{constructor: 1}', 'spec.constructor was added (1)'],
    ['{__proto__: 1}', '{}', 'spec.__proto__ was removed (1)'],
    ['{}', '[]', 'spec changed from a mapping to a list'],
    ['"a\\nb\\n"', '"a\\nb \\n"', 'spec changed at line 2'],
    ['"a\\n"', 'a', 'spec changed from "a\\n" to "a"'],
    ['{a.io/b: x}', '{}', 'spec["a.io/b"] was removed ("x")'],
    ['{args: [a, c, d]}', '{args: [a, b, c, d]}', 'spec.args[1] was added ("b")'],
    ['{env: [{name: A}, {name: B}]}', '{env: [{name: B}, {name: A}]}', 'spec.env changed order'],
    [
      '{ports: [{port: 53, name: tcp}]}',
      '{ports: [{port: 53, name: tcp}, {port: 53, name: udp}]}',
      'port udp was added',
    ],
    ['{ingress: [{ports: []}]}', '{ingress: [{ports: [{port: 22}]}]}', 'ingress[0].port 22 was added'],
    [
      '{template: {spec: {containers: [{name: web, env: [{name: A, value: x}]}]}}}',
      '{template: {spec: {containers: [{name: web, env: [{name: A, value: z}]}]}}}',
      'container web, env A: value changed from "x" to "z"',
    ],
  ])('%j is not %j', (before, after, difference) => {
    expect(judged(spec(before), spec(after))).toEqual({
      verdict: 'different',
      differences: [`Thing/a: ${difference}`],
    });
  });

  test('group and namespace tell objects apart, and the version does not', () => {
    const thing = (api: string, namespace: string) =>
      `{apiVersion: ${api}, kind: T, metadata: {name: a, namespace: ${namespace}}}`;
    expect(differences(thing('x/v1', 'p'), thing('x/v2', 'p'))).toEqual([
      'T/a in p: apiVersion changed from "x/v1" to "x/v2"',
    ]);
    expect(differences(thing('x/v1', 'p'), thing('z/v1', 'p'))).toEqual([
      'T.x/a in p was removed',
      'T.z/a in p was added',
    ]);
    expect(differences(thing('v1', 'p'), thing('v1', 'q'))).toEqual(['T/a in p was removed', 'T/a in q was added']);
  });

  test('no difference is found only between equal values', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, '1', 1n),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.array(fc.record({ name: fc.constantFrom('1', 1n, 'b') }, { noNullPrototype: true }), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('name', 'port'), tie('value'), { noNullPrototype: true }),
      ),
    }));
    const agrees = (a, b) => (compareFields(a, b, () => false).length === 0) === isDeepStrictEqual(a, b);
    fc.assert(fc.property(value, value, agrees), { seed: 1, numRuns: 3000 });
  });
});

test.each([
  ['', 'rendered nothing.'],
  ['---\n# nothing\n', 'rendered nothing.'],
  [spec('1') + spec('1'), 'rendered Thing/a twice.'],
  ['Usage: kustomize', 'printed a document with no kind or no name.'],
  [spec('{a: 1, a: 2}'), 'printed YAML that cannot be read, at line 5. Keep it with "output" to see why.'],
  [spec('['.repeat(300)), 'printed YAML that cannot be read, at line 5. Nested past the limit of 200 levels.'],
])('rendering %# is an error, even when both builds agree on it', (text, problem) => {
  expect(judged(text, text)).toEqual({ verdict: 'error', differences: [], error: `Each build ${problem}` });
  expect(judged(spec('1'), text).error).toBe(`The new build ${problem}`);
});

test('comparing nothing proves nothing', () => expect(overallVerdict([])).toBe('error'));

test('a new hash suffix is one changed object, without its references', () => {
  const rendering = (name: string, level: string) =>
    object('ConfigMap', name, `data: {level: ${level}}`) + spec(`{from: [{name: ${name}}], args: [--config=${name}]}`);
  expect(differences(rendering('web-2456789bcd', 'info'), rendering('web-fghkmt2456', 'debug'))).toEqual([
    'ConfigMap/web: the hash suffix changed',
    'ConfigMap/web: data.level changed from "info" to "debug"',
  ]);
});

describe('Secrets', () => {
  const secret = (value: string) => object('Secret', 'db', `data: {password: ${btoa(value)}}`);

  test('keys are named, and values are not', () => {
    expect(differences(secret('canary-1'), secret('canary-2'))).toEqual([
      'Secret/db: data.password changed (values hidden)',
    ]);
  });

  test.each<[string, (value: string) => string]>([
    ['an annotation', (value) => `{kind: Secret, metadata: {name: a, annotations: {copy: ${value}}}}`],
    ['a list', (value) => `{kind: List, items: [{kind: Secret, metadata: {name: a}, stringData: {a: ${value}}}]}`],
    ['another object', (value) => spec(`{objects: [{kind: Secret, stringData: {a: ${value}}}]}`)],
    ['a string', (value) => spec(`'{"kind": "Secret", "stringData": {"a": "${value}"}}'`)],
    ['a sealed kind', (value) => object('SopsSecret', 'a', `spec: ${value}`)],
    ['a copy', (value) => secret(value) + spec(`postgres://app:${value}@db`)],
    ['a part copied into other text', (value) => secret(`app:${value}`) + spec(`--password=${value}`)],
    ['a copied part', (value) => secret(`app:${value}`) + spec(value)],
  ])('a value in %s is hidden', (_, render) => {
    const found = differences(render('canary-1'), render('canary-2'));
    expect(found).not.toEqual([]);
    expect(found.join()).not.toMatch(/canary|Y2FuYXJ5/);
  });

  test('the hash is hidden where a reference stops following it', () => {
    const hashed = object('Secret', 'db-2456789bcd');
    expect(differences(hashed + spec('db-2456789bcd'), hashed + spec('db'))).toEqual([
      'Thing/a: spec changed from "db-<hash>" to "db"',
    ]);
  });
});
