import { existsSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { commentRun } from '#test/rig/comments';
import { memoryTree } from '#test/rig/memory-tree';
import { change, TriageRig } from '#test/rig/triage';
import { editsOf } from './work-out.ts';

test.each([
  ['as it is', 'a = 1\r\n', 'a = 1\r\n', [{ path: 'main.tf', text: 'a = 2\r\n' }]],
  ['with other line ends', 'a = 1\n', 'a = 1\r\n', [{ path: 'main.tf', text: 'a = 2\n' }]],
  ['decrypted, or filled in by a hook', 'a = 1\nb = ""\n', 'a = 1\nb = "secret"\n', undefined],
])('an edit to a file that was checked out %s', async (_, stored, before, edits) => {
  const proven = { file: 'main.tf', before, after: before.replace('1', '2') };
  expect(await editsOf(memoryTree({ 'main.tf': stored }), [proven])).toEqual(edits);
});

test('a real plan that fails, is empty or was never applied ends in a reply, and one without showValues is not made', async () => {
  const root = 'terraform {\n  backend "local" {}\n}\n';
  const rig = await TriageRig.start({
    files: {
      'broken/main.tf': `${root}variable "missing" {}\n`,
      'clean/main.tf': root,
      'new/main.tf': `${root}resource "terraform_data" "a" {}\n`,
      'private/main.tf': root,
      'steadystate.json5': "{ rules: [{ paths: ['broken', 'clean', 'new'], showValues: true }] }",
    },
  });
  try {
    await rig.sweep({ broken: [change()], clean: [change()], new: [change()] }, { token: rig.github.tokens.app });
    const replies = [];
    for (const issue of rig.issues()) {
      const run = await commentRun(rig, issue, '/steadystate fix');
      await expect(run.fix('private')).rejects.toThrow('"showValues"');
      expect(existsSync(run.reports)).toBe(false);
      await run.fix(JSON.stringify((await run.accept()).outputs.states));
      await run.answer();
      replies.push(...run.replies());
    }
    expect(replies).toEqual([
      expect.stringMatching(/^Nothing in `broken` could be written into the code\. plan failed.*variable/),
      expect.stringMatching(/^There is no drift in `clean`/),
      expect.stringMatching(/^Nothing in `new`[^]*`terraform_data\.a`: /),
    ]);
    expect(rig.github.pullRequests()).toEqual([]);
  } finally {
    await rig.github.stop();
  }
});
