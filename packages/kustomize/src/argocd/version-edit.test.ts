import { expect, test } from '@jest/globals';
import { withVersion } from './version-edit.ts';

const edit = (text: string, version = 'v5') => withVersion(text, [[0, 'spec', 'source']], version);
const source = (lines: string) => `spec:\n  source:\n${lines.replace(/^/gm, '    ')}\n  project: a # last\n`;

test.each([
  ['path: a # why\nrepoURL: r', 'path: a # why\nkustomize:\n  version: v5\nrepoURL: r'],
  ['path: >-\n  a\nrepoURL: r', 'path: >-\n  a\nkustomize:\n  version: v5\nrepoURL: r'],
  ['path: a\nkustomize:\n  version: v4  # old', 'path: a\nkustomize:\n  version: v5  # old'],
  ["path: a\nkustomize: {version: 'v4'}", "path: a\nkustomize: {version: 'v5'}"],
  ['path: a\nkustomize:\n  version: # none', 'path: a\nkustomize:\n  version: v5 # none'],
  ['path: a\nkustomize:\n  images: []', 'path: a\nkustomize:\n  version: v5\n  images: []'],
  ['path: a\nkustomize: {}', 'path: a\nkustomize: {version: v5}'],
  ['path: a\nkustomize: {images: []}', 'path: a\nkustomize: {version: v5, images: []}'],
  ['kustomize: # none\npath: a', 'kustomize: # none\n  version: v5\npath: a'],
  ['path: a\nkustomize: null', 'path: a\nkustomize: { version: v5 }'],
  ['{ path: a, repoURL: r }', '{ path: a, kustomize: { version: v5 }, repoURL: r }'],
  ['{"path": "a"}', '{"path": "a", "kustomize": { "version": "v5" }}'],
])('%j becomes %j, however the file is saved', (before, after) => {
  const ways = [
    (text) => text,
    (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    (text) => `# 設定 🎉\n${text.trimEnd()}`,
  ];
  for (const saved of ways) {
    expect(edit(saved(source(before)))).toBe(saved(source(after)));
    expect(edit(saved(source(after)))).toBe(saved(source(after)));
  }
});

test("follows the file's indentation, up to a last line with no end", () => {
  const text = 'spec:\n    source:\n        path: a';
  expect(edit(text)).toBe(`${text}\n        kustomize:\n            version: v5`);
});

test.each(['5', '5.10', '1e3', '0x10', '5.8.1', 'on', 'null'])('quotes %s', (version) => {
  expect(edit(source('path: a'), version)).toContain(`version: "${version}"\n`);
});

test('edits only the sources asked for', () => {
  const document = (extra: string) => `---\nspec:\n  sources:\n  - path: a\n  - path: b\n${extra}`;
  expect(withVersion(document('') + document(''), [[1, 'spec', 'sources', 1]], 'v5')).toBe(
    document('') + document('    kustomize:\n      version: v5\n'),
  );
});

test.each([
  'spec:\n  source: &shared\n    path: a\n  other: *shared\n',
  // Written out, these aliases would fill the memory.
  `a0: &a0 [1]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join('')}${source('path: a')}`,
  'other: &shared {path: a}\nspec:\n  source: *shared\n',
  'spec:\n  source:\n    path: a\n    kustomize: {version: &pin v4}\n  other: *pin\n',
])('refuses where an anchor is in the way, case %#', (text) => {
  expect(edit(text)).toBeUndefined();
});
