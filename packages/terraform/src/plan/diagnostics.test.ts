import { expect, test } from '@jest/globals';
import { publicSummary } from './diagnostics.ts';

test.each([
  ['Error: reading secret (SECRET): not found\n', /withheld/],
  ['Error: Invalid index SECRET\n', /withheld/],
  ['panic: SECRET', /withheld/],
  ['Error: Invalid index\n\n  on main.tf line 1:\n   1: a = forbidden["SECRET"]', /^Invalid index$/],
  ['Error: validating SECRET: api error ExpiredToken', /^The credentials have expired\.$/],
  ['Error: No valid credential sources found', /missing or not valid/],
  ['Warning: throttled\n\nError: reading SECRET: AccessDenied', /^Access was denied\.$/],
  ['│ Error: Get "SECRET": dial tcp: connection\n│ refused', /^A server could not be reached\.$/],
  ["version '1.5.7' is not installed (set by .terraform-version)", /another version/],
])('%j is published as %s', (stderr, summary) => {
  expect(publicSummary(stderr)).toMatch(summary);
  expect(publicSummary(stderr)).not.toContain('SECRET');
});
