import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { HclParser } from './parser.ts';
import type { Body } from './syntax.ts';

const DECOYS = ['}', '{', '#', '//', '/*', '<<E', 'a = 1', '$${', '%%{', '$', ' '];
const text = (extra: string[]) =>
  fc.array(fc.constantFrom(...DECOYS, ...extra), { maxLength: 3 }).map((parts) => parts.join(' '));
const comment = fc.oneof(
  fc.constant(''),
  text(['"']).map((words) => ` # ${words}`),
);

const { body } = fc.letrec<{ value: string; body: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      '1',
      'var.a[0]',
      '(1)',
      '""',
      '"plain"',
      '-1',
      '1e3',
      'a >= b',
      'a != b ? c : d',
      'a[*].b',
      '{ for k, v in a : k => v... }',
    ),
    text(['\\"', '\\\\']).map((words) => `"x${words}"`),
    tie('value').map((inner) => `"a\${f(${inner})}b"`),
    text(['"', 'E E']).map((words) => `f(<<-E\n  x ${words}\n  E\n)`),
    fc.tuple(tie('value'), comment).map(([inner, note]) => `[${note}\n${inner}, /* ] */\n]`),
    tie('value').map((inner) => `{\n  k = ${inner}\n}`),
  ),
  body: fc
    .array(
      fc.oneof(
        { maxDepth: 3 },
        fc.tuple(tie('value'), comment).map(([value, note]) => `name-1\t= ${value}${note}\n`),
        fc.constantFrom('\n', '/* b {\n */\n', 'one "line" { a = "}" }\n', 'h = <<E\n}\nE\n'),
        tie('body').map((inner) => `block "a b" c {\n${inner}}\n`),
      ),
      { maxLength: 4 },
    )
    .map((items) => items.join('')),
}));

const parser = await HclParser.load();

/** Asks for every value, which a skimmed file parses only then. */
const withValues = ({ attributes, blocks }: Body): Body => ({
  attributes: attributes.map((attribute) => ({ ...attribute, value: attribute.value })),
  blocks: blocks.map((block) => ({ ...block, ...withValues(block) })),
});

describe('skim', () => {
  test('gives the very tree that the grammar gives', () => {
    const property = fc.property(body, fc.constantFrom('\n', '\r\n'), (lines, ending) => {
      const file = lines.replaceAll('\n', ending);
      expect(withValues(parser.skim(file, 'a.tf')!)).toEqual(withValues(parser.parse(file, 'a.tf')));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each([
    'a {',
    '}',
    'a = "b',
    'a = (1]',
    'a =',
    'a = = 1',
    'a = 1 +',
    'a = /* b */ 1',
    'a = <<E\nb',
    'a b\n{}',
    '/* a',
    '<<<<<<< HEAD',
  ])('leaves %j to the grammar', (file) => expect(parser.skim(`${file}\n`, 'a.tf')).toBeUndefined());

  test('refuses deep nesting', () => {
    expect(() => parser.skim(`a = ${'['.repeat(100_000)}`, 'a.tf')).toThrow('limit of 200 levels');
  });
});
