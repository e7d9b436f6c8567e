import { expect, test } from '@jest/globals';
import { readRenovateConfig } from '#bots/renovate/config';
import { readCodeowners } from '#github/codeowners';
import { treeOf } from '#test/rig/eks/in-process';
import { checkGuard, checkOwners } from './owners.ts';
import { checkRenovate } from './renovate.ts';
import { checkTerraform } from './terraform.ts';

const STATES = ['api/production', 'web/production', 'web/staging'];
const SPLIT = { additionalBranchPrefix: '{{packageFileDir}}-' };
const SOUND = { ...SPLIT, gitIgnoredAuthors: ['app@example.com'], prHourlyLimit: 0 };
const UNSPLIT = { ...SOUND, additionalBranchPrefix: undefined };

const brief = (results) => results.map(({ check, reason }) => (reason ? `skipped ${check}` : check));

async function renovateResults(config, states = STATES) {
  const tree = treeOf({ 'renovate.json': JSON.stringify(config), 'sound.json': JSON.stringify(SOUND) });
  return brief(checkRenovate(await readRenovateConfig(tree, { repository: undefined }), states));
}

test.each([
  [{}, ['one-pr-for-all-states', 'git-ignored-authors', 'pr-limits']],
  [SOUND, []],
  [{ extends: ['local>acme/infra:sound'] }, []],
  [
    { extends: ['local>acme/infra:sound'], gitIgnoredAuthors: [], prHourlyLimit: 1 },
    ['git-ignored-authors', 'pr-limits'],
  ],
  [{ ...UNSPLIT, terraform: SPLIT }, []],
  [{ ...UNSPLIT, packageRules: [{ matchDatasources: ['terraform-provider'], ...SPLIT }] }, []],
  [{ ...UNSPLIT, packageRules: [{ matchManagers: ['npm'], ...SPLIT }] }, ['one-pr-for-all-states']],
  [{ ...SOUND, additionalBranchPrefix: '{{parentDir}}-' }, ['one-pr-for-all-states']],
  [{ ...SOUND, prHourlyLimit: undefined, extends: [':prHourlyLimitNone'] }, []],
  [{ ...SOUND, prHourlyLimit: undefined, extends: [':disableRateLimiting', ':prHourlyLimit1'] }, ['pr-limits']],
  [
    { extends: ['github>acme/presets'] },
    ['skipped one-pr-for-all-states', 'skipped git-ignored-authors', 'skipped pr-limits'],
  ],
  [{ ...SOUND, extends: ['github>acme/presets'], prHourlyLimit: 1 }, ['pr-limits']],
])('the Renovate config %j gives %j', async (config, expected) => {
  expect(await renovateResults(config)).toEqual(expected);
});

test('limits are judged by the number of states', async () => {
  const config = { ...SOUND, prHourlyLimit: 20, prConcurrentLimit: 100 };
  const states = (length) => Array.from({ length }, (_, index) => `s${index}`);
  expect(await renovateResults({ gitIgnoredAuthors: ['app@example.com'] }, states(1))).toEqual([]);
  expect(await renovateResults(config, states(400))).toEqual([]);
  expect(await renovateResults(config, states(2000))).toEqual(['pr-limits']);
});

test('names the states that have no owner, and the lines that GitHub skips', async () => {
  const codeowners = await readCodeowners(treeOf({ CODEOWNERS: '/web/ @acme/web\n/api/ api-owner\nversions.tf\n' }));
  expect(checkOwners(codeowners, STATES)).toMatchObject([
    { check: 'codeowners-syntax', line: 2 },
    { check: 'state-owners', message: expect.stringMatching(/1 state .*: api\/production\.$/) },
  ]);
});

test.each([
  ['', [2]],
  ['# - uses: steadystate/steadystate/actions/version-file-guard@v1', [2]],
  ['- uses: steadystate/steadystate/actions/version-file-guard@v1', []],
  ['- run: npx steadystate guard --base main', []],
])('with the workflow %j, ownerless files are reported at the lines %j', async (workflow, lines) => {
  const tree = treeOf({
    CODEOWNERS: '/web/ @acme/web\nversions.tf\n',
    'web/versions.tf': '',
    'unowned/main.tf': '',
    '.github/workflows/ci.yml': workflow,
  });
  expect((await checkGuard(await readCodeowners(tree), tree)).map(({ line }) => line)).toEqual(lines);
});

const eks = (addons) => `module "eks" {\nsource = "terraform-aws-modules/eks/aws"\naddons = {\n${addons}\n}\n}`;

test.each([
  ['provider "aws" {\nversion = "~> 3.0"\n}', ['provider-versions:2']],
  ['provider "aws" {\n# version = "3"\n}\nterraform {\nrequired_providers {\naws = { version = "3" }\n}\n}', []],
  ['\ndata "aws_eks_addon_version" "dns" {}', ['addon-versions:2']],
  [eks('coredns = {\nmost_recent = true\n}\nvpc-cni = {}'), ['addon-versions:5', 'addon-versions:7']],
  [eks('coredns = { addon_version = "v1.0.0-eksbuild.1", most_recent = true }'), []],
  [
    'inputs = {\ncluster_addons = merge(local.a, { coredns = { most_recent = true }, other = {} })\n}',
    ['addon-versions:2'],
  ],
  ['variable "addons" {\ndefault = { coredns = { most_recent = true } }\n}', ['addon-versions:2']],
  [
    'generate "aws" {\npath = "aws.tf"\ncontents = <<-EOF\n  provider "aws" {\n  region = "${local.region}"\n  ${local.role}\n  version = "3"\n}\nEOF\n}',
    ['provider-versions:7'],
  ],
  ['# No addon.\ndata "aws_ami" "node" {\nmost_recent = true\n}', []],
  ['provider "aws" {', ['addon-versions:skipped', 'provider-versions:skipped']],
])('the Terraform file %j gives %j', async (text, expected) => {
  const results = await checkTerraform(
    treeOf({ 'main.tf': text, 'excluded/main.tf': text }),
    (directory) => directory === 'excluded',
  );
  expect(results.map(({ check, line }) => `${check}:${line ?? 'skipped'}`)).toEqual(expected);
});
