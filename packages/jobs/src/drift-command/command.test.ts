import { expect, test } from '@jest/globals';
import { commandIn } from './command.ts';

test.each([
  ['/steadystate recheck', 'recheck'],
  ['/steadystate fix', 'fix'],
  ['  /SteadyState   Recheck. \r\nI have applied it.', 'recheck'],
  ['\r\n\n/steadystate\u00a0fix\r\n\r\n/steadystate recheck', 'fix'],
  ['\uFEFF/steadystate\tfix .', 'fix'],
  ['/steadystate', 'unknown'],
  ['/steadystate apply', 'unknown'],
  ['/steadystate fix web', 'unknown'],
  ['/steadystate fix?', 'unknown'],
  ['/steadystate fix; echo $(id)', 'unknown'],
  ['/steadystate\nfix', 'unknown'],
  ['', undefined],
  ['> /steadystate fix', undefined],
  ['`/steadystate fix`', undefined],
  ['```\n/steadystate fix\n```', undefined],
  ['    /steadystate fix', undefined],
  ['\t/steadystate fix', undefined],
  ['Should I?\n/steadystate fix', undefined],
  ['Try /steadystate fix', undefined],
  ['/steadystates fix', undefined],
  ['<!-- steadystate:reply v1 {} -->\n/steadystate fix', undefined],
])('%j is %s', (comment, command) => expect(commandIn(comment)).toBe(command));
