import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ADDONS } from '#test/rig/eks/catalog';
import { surveyOf } from '#test/rig/eks/in-process';
import { writeFiles } from '#test/rig/files';
import { tempDir } from '#test/rig/temp';

const [OLD, NEW] = ['v1.11.4-eksbuild.2', 'v1.12.1-eksbuild.9'];
const FILTER = '# renovate: eksAddonsFilter={"kubernetesVersion":"1.30"}';
const pin = (version) => `cluster_version = "${version}"\n`;
const [AHEAD, BEHIND] = [pin('1.34'), pin('1.33')];
const locals = (text) => `locals {\n${text}\n}\n`;
const value = (comment = '', build = OLD) => `coredns_version = "${build}" ${comment}\n`;
const addon = (label = 'dns', comment = FILTER) =>
  `resource "aws_eks_addon" "${label}" {\naddon_name = "coredns"\naddon_version = "${OLD}" ${comment}\n}\n`;
const call = (source, more = '', label = 'eks') => `module "${label}" {\nsource = "${source}"\n${more}}\n`;
const unit = (source, more = '') => `terraform {\nsource = "${source}"\n}\ninputs = {\n${more}}\n`;
const including = (path, more = '') => `include "a" {\npath = "${path}"\n}\ninputs = {\n${more}}\n`;
const VARIABLE = 'variable "cluster_version" {}\n';
const VAR_FILES = { 'eks/staging.tfvars': AHEAD, 'eks/production.tfvars': BEHIND };
const config = (more = {}) => ({
  'renovate.json': JSON.stringify({
    packageRules: [{ matchPackageNames: ['amazon-eks'], allowedVersions: '<=1.34' }],
    ...more,
  }),
});

const survey = (files, { before = undefined, ...inputs } = {}) =>
  surveyOf({ ...config(), ...files }, { before, inputs: { 'version-key': 'cluster_version', ...inputs } });
const namesIn = ({ environments }) => `${environments.map(({ name }) => name).sort()}`;
const owners = async (files) => (await survey(files)).upgrade.after.addons.map(namesIn);

test.each([
  [
    'a comment with quotes and a space',
    { ...VAR_FILES, 'eks/qa.tfvars': AHEAD, 'eks/main.tf': addon('a', `${FILTER} env="staging, production"`) },
    'production,staging',
  ],
  [
    'a comment with a mistyped name',
    { ...VAR_FILES, 'eks/main.tf': addon('a', `${FILTER} env=staging,prodution`) },
    'production,staging',
  ],
  [
    "a root of add-ons inside the cluster's",
    { 'eks/main.tf': VARIABLE, 'eks/terraform.tfvars': AHEAD, 'production.tfvars': BEHIND, 'eks/dns/main.tf': addon() },
    'default,production',
  ],
  [
    'var files, one of them always loaded',
    { 'eks/main.tf': VARIABLE + addon(), 'eks/terraform.tfvars': AHEAD, 'vars/production.tfvars': BEHIND },
    'default,production',
  ],
  [
    'a var file that names no environment',
    {
      'eks/main.tf': VARIABLE,
      'eks/common.tfvars': value(FILTER),
      'eks/staging.tfvars': AHEAD,
      'production.tfvars': BEHIND,
    },
    'production,staging',
  ],
  [
    'a root that holds one of the versions',
    { 'eks/main.tf': addon() + locals(AHEAD), 'eks/envs/production.tfvars': BEHIND },
    'default,production',
  ],
  [
    'workspaces, with a label that is also a name',
    { 'main.tf': addon('default') + locals('cluster_version = { default = "1.34", production = "1.33" }') },
    'default,production',
  ],
  [
    'var files, with a file and a label that hold a name',
    { 'eks/core.tf': addon('core_dns'), 'eks/core.tfvars': AHEAD, 'eks/production.tfvars': BEHIND },
    'core,production',
  ],
  [
    "a module in one environment's folder, called through another",
    {
      'staging/modules/addons/main.tf': addon(),
      'staging/main.tf': call('./modules/addons', AHEAD),
      'modules/eks/main.tf.json': '{"module": {"addons": {"source": "../../staging/modules/addons"}}}',
      'production/main.tf': call('../modules/eks', BEHIND),
      'lab/main.tf': locals(pin('1.32')),
    },
    'production,staging',
  ],
  [
    'Terragrunt units of one module, whose versions are in other files',
    {
      'staging/modules/eks/main.tf': addon(),
      'staging/env.hcl': locals(AHEAD),
      'staging/eks/terragrunt.hcl': unit('../modules//eks'),
      'production/eks/terragrunt.hcl': unit('${get_terragrunt_dir()}/../../staging/modules//eks', BEHIND),
    },
    'production,staging',
  ],
  [
    'a root that another calls',
    {
      'staging/main.tf': addon(),
      'staging/terraform.tfvars': AHEAD,
      'production/main.tf': call('../staging', BEHIND),
    },
    'production,staging',
  ],
  [
    'a Terragrunt include',
    {
      'staging/common.hcl': `inputs = {\n${value(FILTER)}}`,
      'staging/eks/terragrunt.hcl': including('../common.hcl', AHEAD),
      'production/eks/terragrunt.hcl': including('../../staging/common.hcl', BEHIND),
    },
    'production,staging',
  ],
  [
    'roots of their own for add-ons',
    {
      'staging/eks/main.tf': locals(AHEAD),
      'staging/addons/main.tf': `${addon()}terraform {\nbackend "s3" {}\n}`,
      'production/eks/main.tf': locals(BEHIND),
      'production/addons/main.tf': call('../../staging/addons'),
    },
    'production,staging',
  ],
])('a pin shared through %s is for each, and its filter follows the lowest', async (_, files, names) => {
  const { upgrade, bumps, edited } = await survey(files);
  expect(upgrade.after.addons.map(namesIn)).toEqual([names]);
  expect(bumps.filter(({ kind }) => kind === 'filter')).toMatchObject([{ to: 33 }]);
  const { file } = upgrade.after.addons[0];
  expect(edited[file]).toBe(files[file].replace('1.30', '1.33'));
});

test.each([
  [
    'roots that each take a var file from one folder',
    {
      'production/main.tf': VARIABLE + addon(),
      'staging/main.tf': VARIABLE + addon(),
      'vars/staging.tfvars': AHEAD,
      'vars/production.tfvars': BEHIND,
    },
  ],
  [
    'units that read one map of versions',
    {
      'root.hcl': locals('cluster_version = { staging = "1.34", production = "1.33" }'),
      'production/terragrunt.hcl': including('../root.hcl', value()),
      'staging/terragrunt.hcl': including('../root.hcl', value()),
    },
  ],
  [
    'a module call for each',
    { 'main.tf': call('a/b/c', BEHIND + value(), 'eks_production') + call('a/b/c', AHEAD + value(), 'eks_staging') },
  ],
  ['a resource for each', { ...VAR_FILES, 'eks/main.tf': addon('dns_production') + addon('dns_staging') }],
  ['a file for each', { ...VAR_FILES, 'eks/production.tf': addon('a'), 'eks/staging.tf': addon('b') }],
  [
    'a map with a default',
    { ...VAR_FILES, 'eks/main.tf': locals(`coredns = { default = "${OLD}", staging = "${NEW}" }`) },
  ],
  [
    'a var file that overrides terraform.tfvars',
    { ...VAR_FILES, 'eks/main.tf': '', 'eks/terraform.tfvars': value(), 'eks/staging.tfvars': AHEAD + value('', NEW) },
    ['staging', 'production'],
  ],
  [
    'a unit that overrides its include',
    {
      'common.hcl': `inputs = {\n${value()}}`,
      'production/terragrunt.hcl': including('../common.hcl', BEHIND),
      'staging/terragrunt.hcl': including('../common.hcl', AHEAD + value('', NEW)),
    },
  ],
])('pins are told apart in %s', async (_, files, names = ['production', 'staging']) => {
  expect(await owners(files)).toEqual(names);
});

const DEFAULT = `variable "coredns_version" {\ndefault = "${OLD}"\n}\n`;
const calling = (more) => ({ ...VAR_FILES, 'addons/main.tf': DEFAULT, 'eks/main.tf': VARIABLE + more });
const beside = (name) => ({ ...VAR_FILES, 'eks/main.tf': VARIABLE + DEFAULT, [`eks/${name}`]: value('', NEW) });
test.each([
  ['example.tfvars', beside('example.tfvars'), 'production,staging'],
  ['terraform.tfvars', beside('terraform.tfvars'), ''],
  ["an environment's var file", beside('staging/addons.tfvars'), 'production'],
  ["another module's argument", calling(call('../addons') + call('a/b/c', value('', NEW), 'b')), 'production,staging'],
  [
    "a caller's var file",
    { ...calling(call('../addons')), 'eks/terraform.tfvars': value('', NEW) },
    'production,staging',
  ],
  ['one call of two', calling(call('../addons') + call('../addons', value('', NEW), 'b')), 'production,staging'],
  ["its own module's argument", calling(call('../addons/', value('', NEW))), ''],
  [
    'a local that is passed',
    calling(locals(value('', NEW)) + call('../addons', 'coredns_version = local.coredns_version\n')),
    '',
  ],
])('beside %s, a default is checked for the right environments', async (_, files, expected) => {
  const { addons } = (await survey(files)).upgrade.after;
  expect(`${addons.filter(({ isDefault }) => isDefault).map(namesIn)}`).toBe(expected);
});

test('a comment corrects the environments, and one that is doubtful is shown', async () => {
  const { upgrade } = await survey({
    ...VAR_FILES,
    'eks/lab.tfvars': AHEAD,
    'eks/main.tf': addon('a', '# renovate: env=staging,lab') + addon('b', '# renovate: env=stagign'),
  });
  expect(upgrade.after.addons.map((each) => `${namesIn(each)}: ${each.reason}`)).toEqual([
    'lab,staging: its comment says env=staging,lab, though its file is also run for production',
    'lab,production,staging: its file is run by eks (its comment says env=stagign, and stagign is no environment)',
  ]);
});

const transformTemplates = ['a[clusterVersion="1.30"]'];
const customDatasources = { 'addons-staging': { transformTemplates } };
const manager = (matchStrings) => ({
  managerFilePatterns: ['**/*.tf'],
  matchStrings,
  datasourceTemplate: 'custom.addons-staging',
});

test.each([
  [{ customManagers: [{ fileMatch: ['^staging/'], packageNameTemplate: '{"kubernetesVersion":"1.30"}' }] }, '', 33],
  [{ customDatasources, customManagers: [manager(['addon_version = "(?<currentValue>.+)"'])] }, '', 33],
  [{ customDatasources, customManagers: [manager(['"(?<currentValue>.+)" # staging only'])] }, '', 34],
  [{ customDatasources }, '# renovate: datasource=custom.addons-staging', 33],
])('a filter named for one environment follows all who share its pins: %#', async (settings, comment, to) => {
  const { bumps } = await survey({
    ...config(settings),
    'staging/addons/main.tf': addon('dns', comment),
    'staging/main.tf': call('./addons', AHEAD),
    'production/main.tf': call('../staging/addons', BEHIND),
  });
  expect(bumps).toMatchObject([{ to }]);
});

const catalog = join(writeFiles(tempDir(), { 'aws.json': JSON.stringify({ addons: ADDONS }) }), 'aws.json');
const shared = (build, ...versions) => ({
  'eks/main.tf': locals(value('', build)),
  ...Object.fromEntries(versions.map((version, index) => [`eks/${'abc'[index]}.tfvars`, pin(version)])),
});

test('a shared pin has one finding, with a build that fits all who share it', async () => {
  const before = shared(OLD, '1.33', '1.33', '1.34');
  const { violations } = await survey(shared(NEW), { before, 'addon-catalog': catalog });
  expect(violations.map(({ message }) => message)).toEqual([
    `coredns ${NEW} does not support 1.33, which a, b run. The pin is shared by a, b, c. Take ${OLD}.`,
  ]);
});

test('a shared pin that is left behind is offered no build that another cluster lacks', async () => {
  const options = (lowest) => ({ before: shared(OLD, '1.34', '1.34', lowest), 'addon-catalog': catalog });
  expect(await survey(shared(OLD, '1.35', '1.35'), options('1.34'))).toMatchObject({
    violations: [],
    followers: [{ environments: [{ name: 'a' }, { name: 'b' }], fitting: NEW }],
  });
  expect((await survey(shared(OLD, '1.35'), options('1.33'))).followers).toMatchObject([{ fitting: undefined }]);
  const { violations } = await survey(shared(OLD, '1.35', '1.33'), { 'addon-catalog': catalog });
  expect(violations[0].message).toContain('no one build for 1.33 and 1.35. Give each environment a pin of its own.');
});

test('each environment says where its name is from', async () => {
  const { environments } = await survey({
    'eks/main.tf': locals(AHEAD),
    'eks-eu/production.tfvars': AHEAD,
    'other.tfvars': 'cluster_version = "1.34" # renovate:eks env=lab',
    'versions.tf': call('a/b/c', AHEAD, 'eks_blue'),
  });
  expect(environments.map(({ name, decidedBy, reason }) => [name, decidedBy, reason]).sort()).toEqual([
    ['blue', 'name', 'guessed from the key "eks_blue"'],
    ['default', 'default', 'its path and keys have only common words, such as "eks"'],
    ['eu/production', 'name', 'guessed from the folder "eks-eu" and the file "production.tfvars"'],
    ['lab', 'comment', 'its comment says env=lab'],
  ]);
});

test('code that has nothing to do with EKS may be broken', async () => {
  const broken = { 'vpc/main.tf': 'module "a" {', 'dns/terragrunt.hcl': '{', '.terraform-version': '?' };
  expect(await owners({ ...VAR_FILES, ...broken, 'eks/main.tf': addon() })).toEqual(['production,staging']);
});
