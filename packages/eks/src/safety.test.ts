import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ADDONS } from '#test/rig/eks/catalog';
import { clustersOn, EKS_EXAMPLE, pinsOf } from '#test/rig/eks/example';
import { surveyOf } from '#test/rig/eks/in-process';
import { serve, serveCatalog } from '#test/rig/eks/server';
import { writeFiles } from '#test/rig/files';
import { tempDir } from '#test/rig/temp';
import { download } from './download.ts';

const REVIEW = pinsOf('review');
const order = 'review, staging, production';
const folder = writeFiles(tempDir(), {
  'aws.json': `\uFEFF${JSON.stringify({ addons: ADDONS })}`,
  'table.txt': 'ADDONS coredns',
  'flat/coredns.json': JSON.stringify(ADDONS[0]),
  'flat/kube-proxy.json': JSON.stringify(ADDONS[1]),
  'clone/data/coredns/addon.json': JSON.stringify(ADDONS[0]),
  'clone/data/kube-proxy/addon.json': JSON.stringify(ADDONS[1]),
});
const catalog = { 'addon-catalog': join(folder, 'aws.json') };

async function violations(files, inputs = {}, before = {}) {
  const survey = await surveyOf(files, { before: { ...EKS_EXAMPLE, ...before }, inputs });
  return survey.violations.map(({ message }) => message);
}

test.each([
  ['1.34', []],
  ['1.35', ['review goes from 1.33 to 1.35, but EKS upgrades one minor version at a time. Take 1.34.']],
  ['1.32', ['review goes from 1.33 to 1.32, but EKS does not go back. Keep 1.33, or take 1.34.']],
])('a step from 1.33 to %s', async (version, expected) => {
  expect(await violations(clustersOn(version, 'review'))).toEqual(expected);
});

test('moving, renaming or first marking a pin does not hide a skip', async () => {
  const skipping = clustersOn('1.35', 'review')[REVIEW];
  const unmarked = { [REVIEW]: 'cluster_version = "1.33"' };
  expect(await violations({ [REVIEW]: null, 'elsewhere.tfvars': skipping })).toHaveLength(1);
  expect(await violations({ [REVIEW]: skipping.replaceAll('env=review', 'env=preview') })).toHaveLength(1);
  expect(await violations({ [REVIEW]: skipping }, {}, unmarked)).toHaveLength(1);
});

test('nor does giving a value in place of a default', async () => {
  const before = { 'lab/variables.tf': 'variable "eks" {\n default = "1.33" # renovate:eks\n}' };
  const files = { 'lab/blue.tfvars': 'eks = "1.35" # renovate:eks' };
  expect(await violations(files, {}, before)).toEqual([expect.stringContaining('from 1.33 to 1.35')]);
  const stillRun = { ...before, 'lab/blue.tfvars': '', 'lab/green.tfvars': '' };
  expect(await violations(files, {}, stillRun)).toEqual([expect.stringContaining('blue goes from 1.33 to 1.35')]);
});

test('a build inside an expression is not passed in silence', async () => {
  const addons = 'locals {\ncoredns = var.new ? "v1.13.0-eksbuild.1" : "v1.11.4-eksbuild.2"\n}';
  const { warnings } = await surveyOf({ ...EKS_EXAMPLE, 'addons.tf': addons }, { inputs: catalog });
  expect(warnings).toMatchObject([{ file: 'addons.tf', line: 2 }]);
});

test('a new environment may start anywhere, and a broken base does not stop its repair', async () => {
  expect(await violations({ 'lab.tfvars': 'version = "1.36" # renovate:eks' })).toEqual([]);
  expect(await violations(clustersOn('1.33', 'review'), {}, { [REVIEW]: '{ = # renovate:eks' })).toEqual([]);
});

test('the order stops only the change that breaks it', async () => {
  expect(await violations(clustersOn('1.34', 'review', 'production'), { order })).toEqual([
    'production on 1.34 is ahead of staging on 1.33. Upgrade staging first: the order is review, staging, production.',
  ]);
  expect(await violations(clustersOn('1.34', 'review'), { order }, clustersOn('1.34', 'production'))).toEqual([]);
  await expect(violations({}, { order: 'review, stagin' })).rejects.toThrow('Did you mean "staging"?');
});

test.each(['aws.json', 'flat', 'clone', 'flat/{addon}.json', 'a URL'])(
  'an unsupported build fails by the catalog in %s',
  async (place) => {
    const inputs = { 'addon-catalog': place === 'a URL' ? await serveCatalog() : join(folder, place) };
    const pins = `${EKS_EXAMPLE[REVIEW].replace('v1.33.0-eksbuild.2', 'v1.34.0-eksbuild.4')}adot = "v1.0.0-eksbuild.1"`;
    expect(await violations({ [REVIEW]: pins }, inputs)).toEqual([
      'kube-proxy v1.34.0-eksbuild.4 does not support 1.33, which review runs. Take v1.33.0-eksbuild.2.',
      expect.stringContaining('the catalog has no add-on "adot"'),
    ]);
  },
);

test('a cluster upgrade lists the add-ons that must follow, which fail where there is no base', async () => {
  const before = { ...EKS_EXAMPLE, ...clustersOn('1.34', 'review') };
  const survey = await surveyOf(clustersOn('1.35', 'review'), { before, inputs: catalog });
  expect(survey).toMatchObject({
    violations: [],
    followers: [{ pin: { addon: 'coredns' }, fitting: 'v1.12.1-eksbuild.9' }],
  });
  const alone = await surveyOf({ ...EKS_EXAMPLE, ...clustersOn('1.35', 'review') }, { inputs: catalog });
  expect(alone.violations).toMatchObject([{ file: REVIEW, line: 5 }]);
});

test.each([
  ['table.txt', 'Not an add-on catalog'],
  ['missing', 'no file, folder or URL'],
])('the catalog %s is refused', async (place, message) => {
  await expect(violations({}, { 'addon-catalog': join(folder, place) })).rejects.toThrow(message);
});

test.each([
  ['fails', (response) => response.writeHead(500).end(), 'the server answered 500'],
  ['is too large', (response) => response.end('x'.repeat(11)), 'larger than ten bytes'],
  ['never ends', (response) => response.write('{'), 'it took more than 1 second'],
])('a download that %s is refused without showing its query', async (_, answer, message) => {
  const { url } = await serve((_, response) => answer(response));
  const options = { limit: { bytes: 10, label: 'ten bytes' }, timeoutMs: 1000, signal: new AbortController().signal };
  const error = await download(`${url}/a?signature=secret`, options).catch((caught) => caught);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('secret');
});
