import { expect, test } from '@jest/globals';
import { treeOf } from '#test/rig/eks/in-process';
import { readFleet } from './fleet.ts';

const read = (files, keys = ['cluster_version'], globs = []) => readFleet(treeOf(files), { files: globs, keys });
const versions = async (...args) =>
  Object.fromEntries((await read(...args)).environments.map(({ name, minor }) => [name, minor]));
const pin = (version) => `cluster_version = "${version}"\n`;
const variable = (version) => `variable "cluster_version" {\n  default = "${version}"\n}\n`;

test.each([
  ['at the end of the line', 'v = {\n staging = "1-34", # renovate:eks\n "production" = "1-33" // renovate: eks\n}'],
  [
    'on the line above',
    'versions = {\n # renovate:eks\n staging = "1.34"\n # renovate:eks\n # Why.\n production = "1.33"\n}',
  ],
  [
    'by datasource',
    '# renovate: datasource=endoflife-date depName=amazon-eks\nstaging_version = "1.34"\nproduction_eks_version = "1.33" # renovate:eks',
  ],
  ['with their names', 'a = "1.34" # renovate:eks env=staging\nb = "1.33" # renovate:eks env=production'],
  [
    'in one-line objects',
    'envs = {\n staging = { size = 3, version = "1.34" } # renovate:eks\n production = { version = "1.33" } # renovate:eks\n}',
  ],
  [
    'in a list',
    'clusters = [\n{\n name = "staging"\n version = "1.34" # renovate:eks\n},\n{\n name = "production"\n version = "1.33" # renovate:eks\n}]',
  ],
  [
    'with a byte order mark and CRLF',
    '\uFEFF# renovate:eks\r\nstaging\t=\t"1.34"\r\n\t# renovate:eks \r\nproduction="1.33"',
  ],
  [
    'among pins that are commented out',
    '# old = "1-20", # renovate:eks\n# renovate:eks\n# older = "1-19"\nother = "1-18"\n/*\nx = "1-17" # renovate:eks\n*/\nstaging = "1-34" # renovate:eks\nproduction = "1-33" # renovate:eks\nami = "1.2" # renovate: depName=awslabs/amazon-eks-ami',
  ],
])('reads versions marked %s', async (_, text) => {
  expect(await versions({ 'pins.tfvars': text }, [])).toEqual({ staging: 34, production: 33 });
});

test.each([
  ['var files', { 'envs/staging.tfvars': pin('1.34'), 'envs/production.tfvars.json': '{"cluster_version": "1.33"}' }],
  [
    'nested locals',
    {
      'main.tf': `locals {\n envs = {\n staging = { eks = { ${pin('1.34')} } }\n production = { eks = { ${pin('1.33')} } }\n}\n}`,
    },
  ],
  ['a map', { 'main.tf': 'locals {\n cluster_version = tomap({ staging = "1.34", production = 1.33 })\n}' }],
  [
    'a map picked from',
    { 'main.tf': 'locals {\n cluster_version = { staging = "1.34", production = "1.33" }[terraform.workspace]\n}' },
  ],
  [
    'a local of another name',
    {
      'staging/main.tf': `module "eks" {\n${pin('1.34')}}`,
      'production/main.tf': 'module "eks" {\ncluster_version = local.k8s\n}',
      'production/locals.tf': 'locals {\nk8s = "1.33"\nistio = "1.20"\n}',
    },
  ],
  [
    'a variable of another name',
    {
      'staging/main.tf': `module "eks" {\n${pin('1.34')}}`,
      'production/main.tf': 'module "eks" {\ncluster_version = var.k8s\n}\nvariable "k8s" {\ndefault = "1.30"\n}',
      'production/terraform.tfvars': 'k8s = "1.33"\nistio = "1.20"',
      'other/terraform.tfvars': 'k8s = "1.20"',
    },
  ],
  [
    'module calls',
    { 'main.tf': `module "eks_staging" {\n${pin('1.34')}}\nmodule "eks_production" {\n${pin('1.33')}}` },
  ],
  ['defaults', { 'aws/staging/variables.tf': variable('1.34'), 'aws/production/variables.tf': variable('1.33') }],
  [
    'Terragrunt files',
    {
      'live/staging/env.hcl': `locals {\n${pin('1.34')}}`,
      'live/production/eks/terragrunt.hcl': `inputs = {\n${pin('1.33')}}`,
      'modules/eks/variables.tf': variable('1.20'),
    },
  ],
  [
    'var files that override a default',
    {
      'variables.tf': variable('1.20'),
      'staging.tfvars': pin('1.34'),
      'production.tfvars': pin('1.33'),
      'common.tfvars': '',
      'backend-staging.tfvars': '',
    },
  ],
  [
    'calls that override a default',
    {
      'modules/eks/variables.tf': variable('1.20'),
      'staging/main.tf': `module "eks" {\nsource = "../modules/eks/"\n${pin('1.34')}eks_managed_node_groups = { a = { ${pin('1.32')} } }\n}`,
      'production/main.tf':
        'module "eks" {\nsource = "../modules/eks"\ncluster_version = var.cluster_version\n}\n' + variable('1.33'),
    },
  ],
])('reads unmarked versions in %s', async (_, files) => {
  expect(await versions(files)).toEqual({ staging: 34, production: 33 });
});

const call = (more = '') => `module "eks" {\nsource = "../modules/eks"\n${more}}`;
const unit = (more = '') => `terraform {\nsource = "../../../modules//eks"\n}\ninputs = {\n${more}}`;

test.each([
  ['a var file', { 'staging.tfvars': pin('1.34'), 'production.tfvars': 'size = 3' }],
  [
    'a folder of var files',
    {
      'envs/staging/terraform.tfvars': pin('1.34'),
      'envs/production/terraform.tfvars': '',
      'envs/common/terraform.tfvars': '',
    },
  ],
  ['a module call', { 'staging/main.tf': call(pin('1.34')), 'production/main.tf': call() }],
  [
    'a Terragrunt unit',
    {
      'live/staging/eks/terragrunt.hcl': unit(pin('1.34')),
      'live/production/eks/terragrunt.hcl': unit(),
      'live/production/vpc/terragrunt.hcl': unit().replace('eks', 'vpc'),
    },
  ],
])('%s that gives no version runs the default', async (_, files) => {
  expect(await versions({ 'modules/eks/variables.tf': variable('1.33'), ...files })).toEqual({
    staging: 34,
    production: 33,
  });
});

test.each([
  ['a.tf', `data "aws_eks_addon_version" "dns" {\n${pin('1.20')}}`],
  ['a.tf', 'output "cluster_version" {\ndescription = "Such as 1.20"\nvalue = "1.20"\n}'],
  ['a.tfvars', `node_groups = { old = { ${pin('1.20')} } }`],
  ['a.tftest.hcl', `variables {\n${pin('1.20')}}`],
  ['a/terragrunt.hcl', `dependency "eks" {\nmock_outputs = { ${pin('1.20')} }\n}`],
])('%s with %j pins no cluster', async (file, text) => {
  expect(await versions({ 'live.tfvars': pin('1.34'), [file]: text })).toEqual({ live: 34 });
});

test.each([
  [{ 'a.tfvars': '# cluster_version = "1.33"' }, /Found no cluster version.*"# renovate:eks".*cluster_version.*1 file/],
  [{ 'a.tfvars': 'kubernetes_version = "1.33"' }, 'If a.tfvars:1 is one, set "version-key" to kubernetes_version.'],
  [{ 'a.tfvars': 'cluster_version = 1.30' }, 'a.tfvars:1: Cannot read a cluster version'],
  [{ 'a.tfvars': 'a = "latest" # renovate:eks' }, 'a.tfvars:1: Cannot read a cluster version'],
  [{ 'a.tf': 'locals {\ncluster_version = var.new ? "1.34" : "1.33"\n}' }, 'a.tf:2: Cannot read a cluster version'],
  [{ 'a.tf': '# renovate:eks\nlocals {\na = "1.33"\n}' }, 'a.tf:1: This comment marks no cluster version'],
  [
    { 'a/main.tf': `locals {\n${pin('1.33')}}`, 'a/terraform.tfvars': pin('1.34') },
    /ambiguous: 1.34 here, and 1.33 at a\/main.tf:2/,
  ],
  [{ 'a.tfvars': pin('1.34'), 'b.tfvars': `${pin('1.33')}{` }, /b.tfvars:\d: Cannot read this as HCL/],
  [{ 'a.tfvars': pin('1.34'), 'b.tfvars': Buffer.from(pin('1.33'), 'utf16le') }, 'not saved as UTF-8'],
])('refuses to guess: %#', async (files, message) => {
  await expect(read(files)).rejects.toThrow(message);
});

test('names each add-on, and finds who runs it', async () => {
  const build = '"v1.0.0-eksbuild.1"';
  const { addons } = await read({
    'production/main.tf': `module "eks" {\n${pin('1.33')}cluster_addons = { adot = { addon_version = ${build} } }\n}`,
    'pre-production/main.tf': `locals {\n${pin('1.34')}}`,
    'pre-production/addons.tf': `resource "aws_eks_addon" "dns" {\naddon_name = "coredns"\naddon_version = ${build}\n}`,
    'shared.tf': `locals {\nkube_proxy_versions = { production = ${build} }\nebs_csi_version = ${build}\nx = ${build} # renovate: addon=vpc-cni env=pre-production\n}`,
  });
  expect(addons.map(({ addon, environments }) => `${addon}: ${environments.map(({ name }) => name)}`)).toEqual([
    'coredns: pre-production',
    'adot: production',
    'kube-proxy: production',
    'aws-ebs-csi-driver: pre-production,production',
    'vpc-cni: pre-production',
  ]);
});

test("an add-on's default is run only by those that give no build", async () => {
  const { addons } = await read({
    'variables.tf': 'variable "vpccni_version" {\ndefault = "v1.0.0-eksbuild.1"\n}',
    'staging.tfvars': `${pin('1.34')}vpccni_version = "v2.0.0-eksbuild.1"`,
    'production.tfvars': pin('1.33'),
  });
  expect(addons).toMatchObject([
    { addon: 'vpc-cni', build: 'v2.0.0-eksbuild.1', environments: [{ name: 'staging' }] },
    { addon: 'vpc-cni', build: 'v1.0.0-eksbuild.1', environments: [{ name: 'production' }] },
  ]);
});

test('a cluster outside version-files takes its add-ons with it', async () => {
  const addon = 'locals {\ncoredns = "v1.0.0-eksbuild.1"\n}';
  const files = {
    'ours/a.tfvars': pin('1.34'),
    'ours/addons.tf': addon,
    'theirs/a.tfvars': pin('1.20'),
    'theirs/addons.tf': addon,
  };
  for (const globs of [['ours/*.tfvars'], ['ours'], ['!theirs']]) {
    const fleet = await read(files, undefined, globs);
    expect([fleet.environments.map(({ minor }) => minor), fleet.addons.map(({ file }) => file)]).toEqual([
      [34],
      ['ours/addons.tf'],
    ]);
  }
});
