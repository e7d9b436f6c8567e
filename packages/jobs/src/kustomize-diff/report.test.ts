import { expect, test } from '@jest/globals';
import { toMarkdown } from '#core/markdown';
import type { FolderResult } from '#kustomize/build/comparer';
import { detailsOf } from './report.ts';

test('a summary of 2,000 kustomizations that all differ fits, with a row for each', () => {
  const differences = Array.from(
    { length: 200 },
    (_, index) => `Deployment/web: ${'field.'.repeat(20)}${index} changed`,
  );
  const results = Array.from({ length: 2000 }, (_, index): FolderResult => ({
    path: `apps/${index}`,
    verdict: 'different',
    differences,
  }));
  const details = detailsOf({ results, skipped: [], flagged: [], unpinned: [], pinning: undefined }, 'action');
  const summary = toMarkdown(details);
  expect(Buffer.byteLength(summary)).toBeLessThan(1_000_000);
  expect(summary.match(/^\| `apps/gm)).toHaveLength(2000);
  expect(summary).toContain('…and 170 more.');
  expect(summary).toContain('…and 1,900 more.');
});
