import { expect, test } from '@jest/globals';
import { treeOf } from '#test/rig/eks/in-process';
import { readRenovateConfig } from './config.ts';

const OURS = { owner: 'acme', repo: 'infra' };

async function layersOf(files, repository?) {
  const config = await readRenovateConfig(treeOf(files), { repository });
  return config?.layers.map((layer) => (layer.kind === 'file' ? layer.path : layer.kind));
}

test.each([
  [{ '.github/renovate.json': '{}', 'renovate.json5': '' }, ['renovate.json5']],
  [{ '.renovaterc': '// A comment\n{}', 'package.json': '{"renovate": {}}' }, ['.renovaterc']],
  [{ 'package.json': '{"renovate": {}}' }, ['package.json']],
  [{ 'renovate.json': { symlink: 'ci/bot.json' }, 'ci/bot.json': '{}' }, ['ci/bot.json']],
  [{ 'package.json': '{}', '.gitlab/renovate.json': '{}' }, undefined],
])('finds the config among %j', async (files, expected) => {
  expect(await layersOf(files)).toEqual(expected);
});

test.each([
  ['local>acme/infra//bot/eks', OURS, 'bot/eks.json'],
  ['github>Acme/Infra//bot/eks.json(1, 2)', OURS, 'bot/eks.json'],
  ['acme/infra', OURS, 'default.json'],
  ['local>acme/infra:default/inner', OURS, 'default.json'],
  ['local>acme/infra//bot/eks#v1', OURS, 'remote'],
  ['local>acme/other//bot/eks', OURS, 'remote'],
  ['gitlab>acme/infra//bot/eks', OURS, 'remote'],
  ['local>acme/other//bot/eks', undefined, 'bot/eks.json'],
  ['local>acme/other//bot/missing', undefined, 'remote'],
  ['github>acme/other//bot/eks', undefined, 'remote'],
  ['config:recommended', OURS, 'built-in'],
])('%s, in %j, is %s', async (preset, repository, expected) => {
  const files = {
    'renovate.json': JSON.stringify({ extends: [preset] }),
    'bot/eks.json': '{}',
    'default.json': '{inner: {}}',
  };
  expect(await layersOf(files, repository)).toEqual([expected, 'renovate.json']);
});

test('follows presets of presets once, but for those that are ignored', async () => {
  const files = {
    'renovate.json': '{ extends: ["local>acme/infra//bot/a"], ignorePresets: [":off"] }',
    'bot/a.json': '{ extends: ["./b", ":off"] }',
    'bot/b.json': '{ extends: ["/bot/a"] }',
  };
  expect(await layersOf(files, OURS)).toEqual(['bot/b.json', 'bot/a.json', 'renovate.json']);
});

test.each([
  ['{\nextends: ["local>acme/infra//gone"] }', /renovate.json:2: .*there is no gone.json/],
  ['{\na: 1 b: 2 }', 'renovate.json:2: Not valid JSON5'],
])('refuses %j', async (text, message) => {
  await expect(layersOf({ 'renovate.json': text }, OURS)).rejects.toThrow(message);
});
