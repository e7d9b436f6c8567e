import { describe, expect, test } from '@jest/globals';
import { parseHcl } from './parser.ts';
import { attributeOf, attributesIn, withDescendants } from './syntax.ts';

const valueOf = async (source: string) => attributeOf(await parseHcl(`a = ${source}\n`, 'main.tf'), 'a');

describe('parseHcl', () => {
  test.each([
    ['"  padded "', '  padded '],
    ['"# no comment"', '# no comment'],
    ['"a\\"b\\n\\u00e9"', 'a"b\né'],
    ['"$${not} %%{this}"', '${not} %{this}'],
    ['""', ''],
    ['<<EOT\n  one\\n\n# two\nEOT', '  one\\n\n# two\n'],
    ['1e3', 1000],
    ['(true)', true],
    ['null', null],
  ])('reads the literal %s', async (source, value) => {
    expect(await valueOf(source)).toMatchObject({ kind: 'literal', value });
  });

  test('keeps the spaces around an interpolation', async () => {
    expect(await valueOf('" ${path.module} ${local.a["b"][0]}/x"')).toMatchObject({
      kind: 'template',
      parts: [
        { value: ' ' },
        { path: ['path', 'module'] },
        { value: ' ' },
        { path: ['local', 'a', 'b', '0'] },
        { value: '/x' },
      ],
    });
  });

  test('tells a bare key from a computed one', async () => {
    expect(await valueOf('{\n  b = x\n  (c) = 2\n}')).toMatchObject({
      entries: [{ key: { kind: 'literal', value: 'b' } }, { key: { kind: 'reference' }, value: { value: 2 } }],
    });
  });

  test('finds calls wherever they are', async () => {
    const source = `x "y" {
      a = [for f in one() : -two(/* why */ f)[three()].name if !four()]
      b = five() ? "%{ if six() }\${seven()}%{ endif }" : eight()[*].id[nine()] + ten()
    }`;
    const calls = attributesIn(await parseHcl(source, 'main.tf'))
      .flatMap(({ value }) => [...withDescendants(value)])
      .flatMap((e) => (e.kind === 'call' ? e.name : []));
    expect(calls).toEqual(['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten']);
  });

  test('gives spans that index the text as it was saved', async () => {
    const text = '\uFEFF# 😀\r\nmodule "a" b {\r\n  version =   "1.0" // pin\r\n}';
    const { blocks, comments } = await parseHcl(text, 'main.tf');
    const version = attributeOf(blocks[0]!, 'version')!;
    expect(blocks).toMatchObject([{ type: 'module', labels: ['a', 'b'], line: 2 }]);
    expect([text.slice(version.start, version.end), version.line]).toEqual(['"1.0"', 3]);
    expect(comments.map((comment) => comment.text)).toEqual(['# 😀', '// pin']);
  });

  test('names the line that it cannot read', async () => {
    await expect(parseHcl('a = 1\nb = = 2\n', 'main.tf')).rejects.toThrow('main.tf:2: Cannot read this as HCL');
  });

  test('refuses deep nesting, but not a long chain of operators', async () => {
    await expect(valueOf('['.repeat(300) + ']'.repeat(300))).rejects.toThrow('limit of 200 levels');
    expect(await valueOf(Array(400).fill('1').join(' + '))).toMatchObject({ children: { length: 400 } });
  });
});

test('a number with an exponent does not hide the block after it', async () => {
  const { blocks } = await parseHcl('a = 1e3\nmodule "b" {\n}\n', 'main.tf');
  expect(blocks).toMatchObject([{ type: 'module', labels: ['b'] }]);
});
