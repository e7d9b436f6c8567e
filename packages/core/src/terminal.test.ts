import { expect, test } from '@jest/globals';
import { bullets, code, codeBlock, heading, link, paragraph, shellWord, table } from './document.ts';
import { toTerminal } from './terminal.ts';

test('columns line up, and empty blocks are left out', () => {
  const rows = [
    [code('services/api'), '@api-owner'],
    ['db', link('runbook', 'https://example.com')],
  ];
  expect(toTerminal([bullets([]), table(['State', 'Owner'], rows)]).split('\n')).toEqual([
    'STATE         OWNER',
    'services/api  @api-owner',
    'db            runbook (https://example.com)',
  ]);
});

test("users' text can neither steer the terminal nor start a line", () => {
  const text = 'a\u001b[2J\u009b\r\nb';
  const blocks = [heading(text), paragraph(code(text)), bullets([text]), table([text], [[text]]), codeBlock(text)];
  expect(toTerminal(blocks).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(toTerminal(blocks)).not.toMatch(/^b/im);
});

test.each([
  ['services/api', 'services/api'],
  ["it's $HOME", `'it'\\''s $HOME'`],
  ['', "''"],
])('%j is one word to the shell', (text, word) => expect(shellWord(text)).toBe(word));
