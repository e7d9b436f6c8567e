import { describe, expect, test } from '@jest/globals';
import { memoryTree } from '#test/rig/memory-tree';
import { moduleLoader } from './load.ts';
import { calledModules, walkCalls } from './walk.ts';

const tree = memoryTree({
  'root/main.tf':
    'module "a" {\n  source = "../old"\n}\nmodule "vpc" {\n  source = "x/vpc/aws"\n  version = "1.0.0"\n}\n',
  'root/a_override.tf.json': '{"module": {"a": {"source": "../link"}}}',
  'root/pins.tf': { symlink: '../shared/pins.tf' },
  'root/pins.tofu': '',
  'shared/pins.tf': '',
  link: { symlink: 'modules/a' },
  'modules/a/main.tf': 'module "b" {\n  source = "../b"\n}\n',
  'modules/b/main.tf': 'module "a" {\n  source = "../a"\n}\n',
  'broken/main.tf.json': '{\n"a": }',
});

describe('moduleLoader', () => {
  test('follows overrides and symlinks, and visits each module once', async () => {
    const load = moduleLoader(tree, 'terraform');
    const root = await load('root');
    const modules = [root, ...calledModules(await walkCalls(root, load))];
    expect(modules.map(({ directory }) => directory)).toEqual(['root', 'modules/a', 'modules/b']);
    expect(modules[0]?.calls).toMatchObject([
      { name: 'a', source: '../link', directory: 'modules/a', file: { path: 'root/main.tf' } },
      { name: 'vpc', version: '1.0.0', directory: undefined, block: { line: 4 } },
    ]);
  });

  test.each([
    ['terraform', ['root/main.tf', 'shared/pins.tf', 'root/a_override.tf.json']],
    ['tofu', ['root/main.tf', 'root/pins.tofu', 'root/a_override.tf.json']],
  ] as const)('loads the files that %s does', async (tool, expected) => {
    expect((await moduleLoader(tree, tool)('root')).files.map(({ realPath }) => realPath)).toEqual(expected);
  });

  test('names the line of bad JSON', async () => {
    await expect(moduleLoader(tree, 'tofu')('broken')).rejects.toThrow('broken/main.tf.json:2: Not valid JSON');
  });
});
