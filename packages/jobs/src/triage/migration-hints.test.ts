import { expect, test } from '@jest/globals';
import { changeSince } from '#core/change';
import { Git } from '#core/git';
import { memoryChange } from '#test/rig/memory-tree';
import { Repo } from '#test/rig/repo';
import { migrationHints } from './migration-hints.ts';

const call = (version, name = 'eks') =>
  `module "${name}" {\n  source = "terraform-aws-modules/eks/aws"\n  version = "${version}"\n}\n`;
const git = (ref) => `module "eks" {\n  source = "github.com/terraform-aws-modules/terraform-aws-eks?ref=${ref}"\n}\n`;
const unit = (version) => `terraform {\n  source = "tfr:///terraform-aws-modules/eks/aws?version=${version}"\n}\n`;

async function hintsFor(before, after, { path = 'my app', file = `${path}/main.tf`, terragrunt = false } = {}) {
  const repo = Repo.create({ 'wrapper/main.tf': 'module "app" {\n  source = "../my app"\n}\n', [file]: before });
  repo.write({ [file]: after });
  const change = await changeSince(await Git.open(repo.dir, { env: process.env }), 'main');
  return migrationHints(change, [{ id: path, path, terragrunt, settings: {}, deleted: false }]);
}

async function commandsFor(...args: Parameters<typeof hintsFor>) {
  return (await hintsFor(...args)).filter(({ kind }) => kind === 'code-block').map(({ text }) => text);
}

test.each([
  ['a major', call('17.24.0'), call('18.26.2'), [18]],
  ['two majors', call('~> 18.0'), call('~> 20.0'), [19, 20]],
  ['a constraint with no upper end', call('19.1.0'), call('~> 19'), [20, 21]],
  ['two that both install the newest', call('~> 17'), call('~> 18'), []],
  ['a git tag', git('v20.1.0'), git('v21.0.0'), [21]],
  ['a renamed call', call('17.24.0'), call('18.26.2', 'cluster'), [18]],
  ['an unreadable version', git('v20.1.0'), git('abc1234'), []],
  ['a minor', call('18.1.0'), call('18.26.2'), []],
  ['a new call', '', call('18.26.2'), []],
  ['a syntax error', call('17.24.0'), 'module "eks" {', []],
])('%s', async (_, before, after, majors) => {
  const commands = majors.map((major) => `steadystate migrate --recipe terraform-aws-eks-${major} 'my app'`);
  expect(await commandsFor(before, after)).toEqual(commands);
});

test('an update that spans majors is not to be migrated on its own branch', async () => {
  const advice = async (...versions) => JSON.stringify(await hintsFor(call(versions[0]), call(versions[1])));
  expect((await advice('18.0.0', '20.0.0')).match(/from \d+ to \d+|on the branch/g)).toEqual([
    'from 18 to 19',
    'from 19 to 20',
  ]);
  expect(await advice('18.0.0', '19.0.0')).toContain('Run this on the branch');
  expect(await advice('20.0.0', '~> 21')).toContain('Run this on the branch');
});

test("a call in a local module, and a Terragrunt unit's source", async () => {
  expect(await commandsFor(call('17.0.0'), call('18.0.0'), { path: 'wrapper', file: 'my app/main.tf' })).toHaveLength(
    1,
  );
  expect(
    await commandsFor(unit('17.0.0'), unit('18.0.0'), { file: 'my app/terragrunt.hcl', terragrunt: true }),
  ).toHaveLength(1);
});

const vpc = (version, name?) => call(version, name).replace('/eks/', '/vpc/');
const own = (ref) => `module "a" {\n  source = "git::https://me:PASSWORD@example.com/a.git?ref=${ref}"\n}\n`;

test.each([
  ['a major', vpc('5.1.0'), vpc('~> 6.0'), true],
  ['a renamed call', vpc('5.1.0'), vpc('6.0.0', 'network'), true],
  ['a git tag', own('v1.2.0'), own('v2.0.0'), true],
  ['a major of EKS that has no recipe', call('21.0.0'), call('22.0.0'), true],
  ['a minor below 1.0', vpc('0.3.0'), vpc('0.4.0'), true],
  ['a minor', vpc('5.1.0'), vpc('5.2.0'), false],
  ['a commit', own('v1.2.0'), own('abc1234'), false],
  ['another module', call('1.0.0'), vpc('6.0.0'), false],
])('with no recipe: %s', async (_, before, after, isRaised) => {
  const change = memoryChange({ 'my app/main.tf': before }, { 'my app/main.tf': after });
  const hints = await migrationHints(change, [{ id: 'my app', path: 'my app', settings: {}, deleted: false }]);
  expect(hints.filter(({ kind }) => kind === 'code-block')).toMatchObject(
    isRaised ? [{ text: "steadystate migrate 'my app'" }] : [],
  );
  expect(JSON.stringify(hints)).not.toContain('PASSWORD');
});
