import { expect, test } from '@jest/globals';
import { readConfig } from '#core/config';
import { formatLocation } from '#core/errors';
import type { Tree } from '#core/tree';
import { memoryTree, type MemoryFiles } from '#test/rig/memory-tree';
import { whyNoChangeMatches } from '../addresses/patterns.ts';
import { configWarnings } from './config-warnings.ts';

async function warningsIn(tree: Tree) {
  const warnings = await configWarnings(tree, await readConfig(tree), ['live/app', 'live/web']);
  return warnings.map((warning) => `${formatLocation(warning)}: ${warning.message}`);
}
const warnings = (files: MemoryFiles) => warningsIn(memoryTree(files));

test('names each rule, glob and pattern that does nothing, with its line', async () => {
  const config = `{
    include: ['live/web', '!live/old', 'lvie/db'],
    rules: [
      { paths: ['live/*', 'future/*'], ignoreDrift: ['a.b',
        'module.vpc'] },
      { paths: ['live'] },
    ],
  }`;
  expect(await warnings({ 'steadystate.json5': config })).toEqual([
    'steadystate.json5:2: "lvie/db" under "include" matches no state.',
    'steadystate.json5:6: The rule for ["live"] matches no state.',
    'steadystate.json5:5: "module.vpc" under "ignoreDrift" can never match.',
  ]);
});

test('says nothing of a rule for what a sparse checkout lacks', async () => {
  const files = { 'steadystate.json5': "{ rules: [{ paths: ['db'] }] }" };
  const whole = memoryTree({ ...files, 'db/main.tf': '' });
  expect(await warningsIn({ ...memoryTree(files), files: () => whole.files() })).toEqual([]);
  expect(await warningsIn(whole)).toHaveLength(1);
});

test.each([
  ['steadystate.json', 1],
  ['.steadystate.json5', 1],
  ['SteadyState.yml', 1],
  ['.github/steadystate.json5', 1],
  ['live/steadystate.json5', 1],
  ['.github/workflows/steadystate.yml', 0],
  ['dashboards/steadystate.json', 0],
  ['steadystate.schema.json', 0],
])('%s gets %i warnings', async (file, count) => {
  expect(await warnings({ [file]: '{}' })).toEqual(Array(count).fill(`${file}: This file is not read.`));
});

test('names a version file that states inherit and that cannot be read, once', async () => {
  const utf16 = Buffer.from('\uFEFF1.9.0', 'utf16le').toString();
  expect(await warnings({ '.terraform-version': utf16, 'live/mise.toml': '\n[', 'docs/aqua.yaml': '{{' })).toEqual([
    'live/mise.toml:2: Not valid TOML.',
    '.terraform-version: The file is not UTF-8 text. Save it as UTF-8.',
  ]);
});

test.each([
  ...['aws_instance', 'module.vpc', 'module.a["x"].module.b', 'module.vpc.aws_vpc', 'data.aws_ami', 'output.a.b'],
  ...['resource.aws_instance.web', 'var.x', 'outputs.id', 'module.vpc.output.id'],
  ...['aws_instance.web[blue]', "aws_instance.web['a']", 'a.b, c.d', '^aws_.*$', '!a.b', 'a.{b,c}', 'a.b.'],
])('%s matches no change', (pattern) => expect(whyNoChangeMatches(pattern)).toBeDefined());

test.each([
  ...['*', '*.tags', 'aws_iam*', 'aws_instance.*', 'aws_instance.web[*].tags', 'output.*', 'output.a', 'a.é'],
  ...['module.vpc.*', 'module.vpc*', 'module.*.a.b.c', 'module.a["x y"].data.a.b[0].c', 'action.a.b'],
  ...['a.b["c.d/e"].tags', 'a.b["*"]', 'a.b["c.d.e*', '*c/d"].tags', 'a.*example.co.uk/x*'],
  ...['aws_instance.web.tags.Name', 'aws_instance.*.tags["Name"]', 'aws_instance.web.disk[0].size'],
  ...['*.tags.aws:autoscaling:groupName', '*.tags.Cost Center', '*.tags.kubernetes.io/cluster/*', '*.tags["a b"]'],
])('%s may match a change', (pattern) => expect(whyNoChangeMatches(pattern)).toBeUndefined());
