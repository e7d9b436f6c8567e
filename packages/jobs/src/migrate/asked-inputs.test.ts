import { expect, test } from '@jest/globals';
import { moduleLoader } from '#terraform/modules/load';
import { memoryTree } from '#test/rig/memory-tree';
import { inputsAskedFor } from './asked-inputs.ts';

test.each([
  ['Add topics. List those that exist.', 1, ['topics']],
  ['Rework a, b. They are maps now.', 2, ['a', 'b']],
  ['Rework old. It is now new. Its keys change.', 3, ['old', 'new']],
  [
    'Edit the call by hand, because it is JSON: rename a to b; set c to 1 where it is left out; set d.e to 2.',
    1,
    ['a', 'c'],
  ],
  ['Rework tags in node_groups.a. It is a map now.', 2, []],
  ['Add topics. This is for the next call.', 4, []],
])('%s', async (message, line, names) => {
  const tree = memoryTree({ 'main.tf': 'module "a" {\n  source = "a/b/c"\n}\nmodule "b" {}\n' });
  const [call] = (await moduleLoader(tree, 'terraform')('.')).calls;
  expect(inputsAskedFor(call, [{ file: 'main.tf', line, message }])).toEqual(names);
});
