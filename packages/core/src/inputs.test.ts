import { expect, test } from '@jest/globals';
import { choice, duration, flag, integer, list, parseInputs, required, stateList, text, type Input } from './inputs.ts';

const description = '';
const parse = (input: Input<unknown>, typed?: string) => parseInputs({ name: input }, () => typed).name;

test.each<[Input<unknown>, string | undefined, unknown]>([
  [list({ description }), 'a b, c\r\n\n d --,', ['a b', 'c', 'd --']],
  [list({ description }), '**/*.{tf,tofu}, a.b["x,y"]', ['**/*.{tf,tofu}', 'a.b["x,y"]']],
  [list({ description, default: 'renovate[bot]' }), ' ', ['renovate[bot]']],
  [stateList({ description }), '["a,b", "c"]', ['a,b', 'c']],
  [stateList({ description }), '[]', []],
  [stateList({ description }), '[old]/api', ['[old]/api']],
  [stateList({ description }), undefined, undefined],
  [flag({ description }), 'False', false],
  [flag({ description, default: 'true' }), undefined, true],
  [duration({ description }), '90s', 90_000],
  [duration({ description }), '5', 300_000],
  [choice(['merge'], { description }), 'MERGE', 'merge'],
])('reads case %#', (input, typed, value) => {
  expect(parse(input, typed)).toEqual(value);
});

test.each<[Input<unknown>, string | undefined, string]>([
  [flag({ description }), 'yes', 'must be true or false, not "yes".'],
  [integer({ description, min: 1, max: 256 }), '257', 'must be a whole number from 1 to 256, not "257".'],
  [duration({ description }), 'soon', 'must be a time such as 90s, 30m or 1h, not "soon".'],
  [stateList({ description }), '["a"', 'looks like JSON, but is not a list of strings.'],
  [required(text({ description })), undefined, 'is required.'],
])('refuses case %#, by name', (input, typed, problem) => {
  expect(() => parse(input, typed)).toThrow(`Input "name" ${problem}`);
});
