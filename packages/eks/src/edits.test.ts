import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { clustersOn, EKS_EXAMPLE, PRESET, versionsIn } from '#test/rig/eks/example';
import { surveyOf } from '#test/rig/eks/in-process';

const PINS = {
  'staging.tfvars': 'version = "1-35" # renovate:eks',
  'production.tfvars': 'version = "1-34" # renovate:eks',
};
const withConfig = (config, inputs?) => surveyOf({ ...PINS, 'renovate.json': JSON.stringify(config) }, { inputs });
const rule = (allowedVersions, matchers: object = { matchPackageNames: ['aws/eks-distro'] }) => ({
  ...matchers,
  allowedVersions,
});
const datasource = (filter) => ({ transformTemplates: [`addonVersions[${filter}]`] });
const JSONATA = 'compatibilities[clusterVersion="1.33"]';

test.each([
  ['/^1-30$/', '/^1-35$/'],
  ['/^1-36$/', '/^1-35$/'],
  ['/^1\\.30$/', '/^1\\.35$/'],
  ['/^v1-30-eks-\\d+$/', '/^v1-35-eks-\\d+$/'],
  ['/^v?1[.-]30/i', '/^v?1[.-]35/i'],
  ['1.30', '1.35'],
  ['<= 1.30', '<= 1.35'],
  ['<1.30', '<1.36'],
  ['<1.30.0', '<1.36.0'],
  ['1.30.x', '1.35.x'],
  ['<1.30.x', '<1.36.x'],
])('the rule %s becomes %s', async (from, to) => {
  const { edited } = await withConfig({ packageRules: [rule(from)] });
  expect(edited).toEqual({ 'renovate.json': JSON.stringify({ packageRules: [rule(to)] }) });
});

test.each([
  [{ matchDepNames: ['amazon-eks'] }, true],
  [{ matchPackageNames: ['/^aws\\/eks-distro$/'] }, true],
  [{ matchPackagePatterns: 'eks-distro' }, true],
  [{ matchDepNames: ['cluster-*'] }, true],
  [{ matchDepNames: ['cluster-staging'] }, true],
  [{ matchDepNames: ['/^clus.+-(staging|production)$/', 'amazon-eks'], matchPackageNames: ['aws/eks-*'] }, true],
  [{ matchPackageNames: ['/eks/'] }, true],
  [{ matchSourceUrls: ['https://github.com/aws/eks-distro'] }, true],
  [{ matchPackageNames: ['/eks/'], matchDatasources: ['helm'] }, false],
  [{ matchPackageNames: ['/eks/', '!aws/eks-distro'] }, false],
  [{ matchDepNames: ['clusterctl'] }, false],
  [{ matchPackageNames: ['!aws/eks-distro'] }, false],
  [
    {
      matchPackageNames: ['awslabs/amazon-eks-ami', 'public.ecr.aws/eks-distro/pause', 'aws/eks-distro-build-tooling'],
    },
    false,
  ],
  [{ matchPackageNames: ['amazon-eks'], matchCurrentValue: '1.29' }, false],
  [{ description: 'Not aws/eks-distro' }, false],
])('a rule with %j changes: %s', async (matchers, changes) => {
  const customManagers = [{ packageNameTemplate: 'aws/eks-distro', depNameTemplate: 'cluster-{{{stage}}}' }];
  const { bumps } = await withConfig({ customManagers, packageRules: [rule('/^1-35$/'), rule('/^1-30$/', matchers)] });
  expect(bumps).toHaveLength(Number(changes));
});

test('templates are left alone, and are enough', async () => {
  const customManagers = [{ packageNameTemplate: '{"kubernetesVersion":"{{cluster}}"}' }];
  const { edited, settings } = await withConfig({
    customManagers,
    packageRules: [rule('/^{{major}}-{{add minor 1}}$/')],
  });
  expect([edited, settings.length]).toEqual([{}, 2]);
});

test.each([
  [{ packageRules: [rule('/^1-(33|34)$/')] }, 'not one upper limit'],
  [{ packageRules: [rule('>=1.30 <=1.34')] }, 'not one upper limit'],
  [{ packageRules: [rule('>=1.30')] }, 'not one upper limit'],
  [{ packageRules: [rule('/^-1$/')] }, 'not one upper limit'],
  [{ packageRules: [rule('1.34', { matchPackageNames: ['amazon-eks', 'kubectl'] })] }, 'other packages too'],
  [{ packageRules: [rule('1.34', { matchDatasources: ['endoflife-date'] })] }, 'other packages too'],
  [{ packageRules: [rule('1.34', { matchFileNames: ['*.tfvars'] })] }, 'other packages too'],
  [{ customDatasources: { a: datasource('$contains(clusterVersion, "1.33")') } }, 'a form that is ambiguous'],
  [{ customDatasources: { a: datasource('clusterVersion="{{arg0}}"') } }, "a preset's argument"],
  [{ customDatasources: { a: datasource('clusterVersion=".1"') } }, 'names ".1", which is no cluster version'],
  [
    { customDatasources: { a: datasource('clusterVersion="1.33" or clusterVersion="1.34"') } },
    'several cluster versions',
  ],
  [
    { extends: ['github>acme/presets'] },
    /no rule or filter.*in renovate.json.*another repository: github>acme\/presets/,
  ],
])('refuses %j', async (config, message) => {
  await expect(withConfig(config)).rejects.toThrow(message);
});

test.each([
  [{}, '1.34', '1.35'],
  [{ 'addon-filter': 'next' }, '1.35', '1.36'],
  [{ environment: 'staging' }, '1.35', '1.35'],
])('with %j, shared filters of every form say %s, and those of staging %s', async (inputs, shared, staging) => {
  const filter = (version) => `{"kubernetesVersion": "${version}", "addonName": "{{depName}}"}`;
  const comment = (version) => `# renovate: eksAddonsFilter={"kubernetesVersion":"${version}","addonName":"vpc-cni"}`;
  const files = (all, own) => ({
    'renovate.json': JSON.stringify({
      description: JSONATA,
      customDatasources: {
        addons: datasource(`'${all}' in compatibilities.clusterVersion`),
        'addons-staging': datasource(`compatibilities[clusterVersion="${own}"]`),
      },
      customManagers: [
        { packageNameTemplate: filter(all) },
        { managerFilePatterns: ['staging.tfvars'], packageNameTemplate: filter(own) },
      ],
    }),
    'staging.tfvars': `${PINS['staging.tfvars']}\n${comment(own)}\ncni = "v1.0.0-eksbuild.1"\n# ${comment('1.20')}\n`,
    'addons.tf': `locals {\n${comment(all)}\na = "x"\nb = {\n staging = "x" ${comment(own)}\n}\n}`,
  });
  const { edited } = await surveyOf({ ...PINS, ...files('1.30', '1.30') }, { inputs });
  expect(edited).toEqual(files(shared, staging));
});

test.each([
  [{ transformTemplates: ['a[clusterVersion in ["1.30"]]'] }, 34],
  [{ transformTemplates: ['a["1.30" = compatibilities.clusterVersion]'] }, 34],
  [{ defaultRegistryUrlTemplate: 'https://example.com/addons?kubernetesVersion=1.30' }, 34],
  [{ depNameTemplate: '{"kubernetesVersion":"1.30"}' }, 34],
  [{ ...datasource(JSONATA), fileMatch: ['pre-production'] }, 35],
  [{ ...datasource(JSONATA), datasourceTemplate: 'custom.addonsStaging' }, 35],
  [{ ...datasource(JSONATA), fileMatch: ['(pre-production|production)'] }, 34],
  [{ ...datasource(JSONATA), fileMatch: ['staging.tfvars', 'shared.tf'] }, 34],
  [{ ...datasource(JSONATA), managerFilePatterns: ['*.tfvars', '!staging.tfvars'] }, 34],
])('the filter %j follows 1.%d', async (manager, to) => {
  const config = JSON.stringify({ customManagers: [manager] });
  const { bumps } = await surveyOf({
    ...PINS,
    'pre-production.tfvars': PINS['staging.tfvars'],
    'renovate.json': config,
  });
  expect(bumps).toMatchObject([{ to }]);
});

test('warns of a shared filter that holds an environment back, and of a range over dashed versions', async () => {
  const { warnings } = await withConfig({
    customDatasources: { addons: datasource(JSONATA) },
    packageRules: [rule('<=1.35')],
  });
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('Write "/^1-35$/"'),
    expect.stringContaining('holds back the add-ons of staging'),
  ]);
});

test('says who is taken to run a default, and how to leave them out', async () => {
  const files = {
    'variables.tf': 'variable "version" {\ndefault = "1.30" # renovate:eks\n}',
    'network.tfvars': '',
    'renovate.json': JSON.stringify({ packageRules: [rule('/^1-30$/')] }),
    ...PINS,
  };
  expect(await surveyOf(files)).toMatchObject({
    current: 30,
    warnings: [{ file: 'variables.tf', message: expect.stringContaining('add "!network.tfvars"') }],
  });
  const inputs = { 'version-files': '!network.tfvars' };
  expect(await surveyOf(files, { inputs })).toMatchObject({ current: 34, warnings: [] });
});

test('only the digits change, however the file is written', async () => {
  const gap = fc.constantFrom(
    '',
    ' ',
    '\t',
    '\r\n',
    '/* 🚀 allowedVersions: "/^1-20$/" */',
    '// clusterVersion="1.20"\n',
  );
  const quote = fc.constantFrom('"', "'");
  const lead = fc.constantFrom('', '\\u0020', '\\x20', '\\\r\n', '🚀\\n');
  const property = fc.asyncProperty(fc.constantFrom('', '\uFEFF'), gap, quote, lead, async (bom, _, q, before) => {
    const config = (next, current) =>
      `${bom}{${_}packageRules:[{matchDepNames:['amazon-eks'],${_}${q}allowedVersions${q}${_}:${_}${q}/^1\\\\.${next}$/${q},}],` +
      `customDatasources:{a:{transformTemplates:[${_}${q}${before}[clusterVersion=\\"1.${current}\\"]${q}]}}}${_}`;
    const { edited } = await surveyOf({ ...PINS, '.github/renovate.json5': config(31, 30) });
    expect(edited).toEqual({ '.github/renovate.json5': config(35, 34) });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('in the example, each datasource follows its environment and the rule follows the lowest', async () => {
  const { edited, warnings } = await surveyOf({ ...EKS_EXAMPLE, ...clustersOn('1.34', 'review') });
  expect([versionsIn(edited[PRESET]), warnings]).toEqual(['1.34 1.33 1.33 1.34', []]);
});
