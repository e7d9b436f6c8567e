import { describe, expect, test } from '@jest/globals';
import { Git } from '#core/git';
import { workTree } from '#core/tree';
import { writeFiles } from '#test/rig/files';
import { tempDir } from '#test/rig/temp';
import { HeldResource } from './inventory.ts';
import { migrationFile } from './migration-file.ts';
import { callFinder } from './recipes/calls.ts';
import { loadRecipe } from './recipes/load.ts';
import { decideMigration } from './steps.ts';

const eks = (major) => loadRecipe(`terraform-aws-eks-${major}`, '.');
const call = (inputs = '') => `module "eks" {\n  source = "terraform-aws-modules/eks/aws"\n${inputs}\n}\n`;
const held = (...addresses) => addresses.map((address) => new HeldResource(address, {}));

async function load(files, state = {}) {
  const git = await Git.open(writeFiles(tempDir(), files), { env: process.env });
  return callFinder(workTree(git), 'terraform')({ id: '.', path: '.', terragrunt: false, settings: {}, ...state });
}

describe('steps', () => {
  test('19 re-keys attachments, but not the built-in ones of node groups', async () => {
    const { calls } = await load({ 'main.tf': call() });
    const at = (module, name, key) => `module.eks${module}.aws_iam_role_policy_attachment.${name}["${key}"]`;
    const group = '.module.eks_managed_node_group["main"]';
    const profile = '.module.fargate_profile["batch"]';
    const moves = [
      [at('', 'this', 'arn:aws-cn:iam::aws:policy/AmazonEKSClusterPolicy'), at('', 'this', 'AmazonEKSClusterPolicy')],
      [at('', 'this', 'arn:aws:iam::111111111111:policy/team/Extra'), at('', 'additional', 'team/Extra')],
      [at(group, 'this', 'arn:aws:iam::aws:policy/Logs'), at(group, 'additional', 'Logs')],
      [at(profile, 'this', 'arn:aws:iam::aws:policy/Logs'), at(profile, 'additional', 'Logs')],
    ];
    const staying = [
      at(profile, 'this', 'arn:aws:iam::aws:policy/AmazonEKSFargatePodExecutionRolePolicy'),
      at(group, 'this', 'arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy'),
      at('', 'this', 'AmazonEKSVPCResourceController'),
    ];
    const { steps } = decideMigration(eks(19), calls, held(...moves.map(([from]) => from), ...staying));
    expect(steps).toEqual(moves.map(([from, to]) => ({ kind: 'moved', from, to })));
  });

  test("20 forgets aws-auth, and only the call's", async () => {
    const { calls } = await load({ 'main.tf': call() });
    const inventory = held(
      'module.eks[1].kubernetes_config_map_v1_data.aws_auth[0]',
      'module.eks2.kubernetes_config_map.aws_auth[0]',
    );
    expect(decideMigration(eks(20), calls, inventory)).toEqual({
      steps: [{ kind: 'removed', from: 'module.eks.kubernetes_config_map_v1_data.aws_auth' }],
      tasks: [],
    });
  });

  test.each([
    ['the root', 'main.tf', 'module.app.module.eks.module.node_groups.aws_eks_node_group.workers["main"]'],
    ['the module that makes the call', 'app/main.tf', 'module.eks.module.node_groups.aws_eks_node_group.workers'],
  ])('what a moved block in %s takes is not forgotten', async (_, file, from) => {
    const files = { 'main.tf': 'module "app" {\n  source = "./app"\n}\n', 'app/main.tf': call() };
    const { calls } = await load({ ...files, [file]: `${files[file]}moved {\n  from = ${from}\n  to = a.b\n}\n` });
    const inside = ['module.node_groups.aws_eks_node_group.workers["main"]', 'aws_iam_role.workers[0]'];
    const { steps } = decideMigration(eks(18), calls, held(...inside.map((one) => `module.app.module.eks.${one}`)));
    expect(steps).toEqual([{ kind: 'removed', from: 'module.app.module.eks.aws_iam_role.workers' }]);
  });

  test('a call that the state does not know is pointed out', async () => {
    const { calls } = await load({ 'main.tf': call() });
    const { steps, tasks } = decideMigration(eks(18), calls, held('module.old.aws_iam_role.cluster[0]'));
    expect([steps, tasks[0].message]).toEqual([[], expect.stringContaining('holds nothing in module.eks')]);
  });

  test('the partition is never guessed', async () => {
    const { calls } = await load({ 'main.tf': call() });
    const inventory = held('module.eks.aws_iam_role_policy_attachment.cluster_AmazonEKSClusterPolicy[0]');
    expect(() => decideMigration(eks(18), calls, inventory)).toThrow(/no ARN that gives the partition/);
  });

  test.each([
    ['"prod"', '"prod-eks:dns"'],
    ['var.env', '"${var.env}-eks:dns"'],
    ['"${local.team}-${each.key}"', '"${local.team}-blue-eks:dns"'],
    ['lower("A")', '"${lower("A")}-eks:dns"'],
    ['each.value.name', undefined],
  ])('an import id follows %s through a local module', async (name, id) => {
    const { calls } = await load({
      'main.tf': `module "app" {\n  source = "./app"\n  for_each = var.apps\n  name = ${name}\n}\n`,
      'app/main.tf': `locals {\n  addons = { dns = {} }\n}\n${call('cluster_name = "${var.name}-eks"\ncluster_addons = local.addons')}`,
    });
    const { steps, tasks } = decideMigration(
      eks(18),
      calls,
      held('module.app["blue"].module.eks.aws_eks_cluster.this[0]'),
    );
    expect(steps.map((step) => step.id)).toEqual(id ? [id] : []);
    expect(tasks).toHaveLength(id ? 0 : 1);
  });

  test('computed keys are left to a person', async () => {
    const { calls } = await load({ 'main.tf': call('cluster_addons = var.addons') });
    const { steps, tasks } = decideMigration(eks(18), calls, held('module.eks.aws_eks_cluster.this[0]'));
    expect([steps, tasks[0].message]).toEqual([[], expect.stringContaining('are computed')]);
  });

  test("a Terragrunt unit's local source is searched, and its file goes beside the unit", async () => {
    const files = { 'unit/terragrunt.hcl': 'terraform {\n  source = "../cluster"\n}\n', 'cluster/main.tf': call() };
    const { root, calls } = await load(files, { path: 'unit', terragrunt: true });
    expect([root.directory, calls.map(({ address }) => address)]).toEqual(['unit', ['module.eks']]);
  });
});

describe('the migration file', () => {
  const NAME = 'migrate-terraform-aws-eks-18.tf';
  const move = (from, to = 'a.new') => ({ kind: 'moved', from, to });
  async function file(files, stepsByWorkspace) {
    const { root } = await load(files);
    return migrationFile(root, eks(18), new Map(Object.entries(stepsByWorkspace)), files[NAME])?.text;
  }

  test("is appended to, keeping a person's edits and line ends", async () => {
    const first = await file({}, { default: [move('a.one')] });
    const edited = `\uFEFF${first}# Checked.`.replaceAll('\n', '\r\n');
    expect(await file({ [NAME]: edited }, { default: [move('a.one')] })).toBeUndefined();
    expect(await file({ [NAME]: edited }, { default: [move('a.one'), move('a.two')] })).toBe(
      `${edited}\r\n\r\nmoved {\r\n  from = a.two\r\n  to   = a.new\r\n}\r\n`,
    );
  });

  test('lacks the blocks that a person wrote elsewhere', async () => {
    const files = {
      'mine.tf': 'moved {\n from=a.one[ 0 ]\n to=a.mine\n}\n',
      'mine.tf.json': '{"moved": [{"from": "a.two", "to": "a.theirs"}]}',
    };
    expect(await file(files, { default: [move('a.one[0]'), move('a.two')] })).toBeUndefined();
  });

  test('cannot serve workspaces that disagree', async () => {
    await expect(file({}, { cn: [move('a.one', 'a.cn')], us: [move('a.one', 'a.us')] })).rejects.toThrow(
      /workspaces cn, us need different blocks/,
    );
  });
});
