import { expect, test } from '@jest/globals';
import { parseCommandLine } from './command-line.ts';

test('quotes keep spaces and shell characters', () => {
  expect(parseCommandLine(`"my tools/kustomize"  build\n--helm-command='a;b'`)).toEqual({
    program: 'my tools/kustomize',
    args: ['build', '--helm-command=a;b'],
  });
});

test.each([
  ['kustomize build | tee out', 'without a shell, so "|"'],
  ['$HOME/kustomize build', 'without a shell, so "$"'],
  ['A=b kustomize build', 'without a shell, so "A="'],
  ['kustomize "build', 'never closed'],
  ['""', 'names no program'],
])('%s is refused', (typed, message) => {
  expect(() => parseCommandLine(typed)).toThrow(message);
});
