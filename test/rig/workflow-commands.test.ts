import { expect, test } from '@jest/globals';
import { annotationsOf, parseCommands, parseOutputFile } from './workflow-commands.ts';

test.each([
  ['::error::a', ['error']],
  [' \t::WARNING::a', ['warning']],
  ['text ::error::a', []],
  ['text ##[error]a', ['error']],
  ['text\r::error::a', ['error']],
  ['::unknown::a', []],
  ['::unknown::##[add-mask]a', ['add-mask']],
  ['::stop-commands::x1\n::error::a\n##[error]b\n::x1::\n::notice::c', ['stop-commands', 'notice']],
  ['::stop-commands::x1\n::x2::\n::error::a', ['stop-commands']],
])('%j holds the commands %j', (output, names) => {
  expect(parseCommands(output).map(({ name }) => name)).toEqual(names);
});

test('annotations are unescaped once', () => {
  expect(annotationsOf(parseCommands('::error file=a%2Cb.tf,line=3::one%0Atwo::%250A'))).toEqual([
    { level: 'error', file: 'a,b.tf', line: 3, message: 'one\ntwo::%0A' },
  ]);
});

test('an output file holds lines and blocks', () => {
  expect(parseOutputFile('a=1<<2\nb<<END\nx=y\n\nEND\nc=\n')).toEqual({ a: '1<<2', b: 'x=y\n', c: '' });
  expect(() => parseOutputFile('b<<END\nx\n')).toThrow('closing delimiter');
});
