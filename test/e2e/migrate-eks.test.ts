import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { PROJECT_ROOT } from '#test/rig/tools';

// The AWS provider is never started. `migrate` reads a state with the real addresses, and the blocks that it writes
// are planned against a stand-in, in which each TYPE.NAME is terraform_data.TYPE--NAME.
const toStandIn = (text) =>
  text
    .replace(/resource "(\w+)" "(\w+)"/g, 'resource "terraform_data" "$1--$2"')
    .replace(/\b((?:aws|kubernetes|local)_\w+)\.(\w+)/g, 'terraform_data.$1--$2');
const toReal = (text) => text.replace(/terraform_data\.(\w+)--(\w+)/g, '$1.$2');

const RECIPE = ['--recipe', 'terraform-aws-eks-18'];
const BLOCKS = 'migrate-terraform-aws-eks-18.tf';
const read = (...path) => readFileSync(join(...path), 'utf8');

async function registryWith(convert) {
  const registry = await startRegistry({ empty: true });
  for (const [folder, version] of [
    ['17', '17.24.0'],
    ['18', '18.26.2'],
  ]) {
    const dir = join(PROJECT_ROOT, 'test/e2e/fixtures/eks', folder);
    const files = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.tf'));
    const texts = Object.fromEntries(files.map((name) => [name, convert(read(dir, name))]));
    registry.publishModule('terraform-aws-modules/eks/aws', version, texts);
  }
  for (const type of ['aws', 'kubernetes', 'local']) registry.publishProvider(`hashicorp/${type}`, '1.0.0');
  return registry;
}

const CLUSTERS = [
  { call: 'eks', name: 'west', partition: 'aws' },
  { call: 'beijing', name: 'north', partition: 'aws-cn' },
];

function root(version, more = '') {
  const calls = CLUSTERS.map(
    ({ call, name, partition }) => `module "${call}" {
  source = "terraform-aws-modules/eks/aws"
  version = "${version}"
  cluster_name = "${name}"
  partition = "${partition}"
  subnets = ["a"] # private
${more}}
`,
  );
  return `terraform {\n  backend "local" {}\n}\n${calls.join('')}`;
}

const OLD_INPUTS = `  write_kubeconfig = true
  node_groups = {
    main = { min_capacity = 2 }
    custom = { create_launch_template = true }
  }
  fargate_profiles = { default = {} }
`;
const ADD_ONS = '  cluster_addons = { coredns = {}, vpc-cni = {} }\n';

function realState(standInState) {
  const state = JSON.parse(standInState);
  for (const resource of state.resources) {
    [resource.type, resource.name] = resource.name.split('--');
    resource.provider = `provider["registry.terraform.io/hashicorp/${resource.type.split('_')[0]}"]`;
    const { name, partition } = CLUSTERS.find(({ call }) => resource.module?.includes(call)) ?? CLUSTERS[0];
    const attributes = (key) => ({
      aws_eks_cluster: { id: name, arn: `arn:${partition}:eks:region:111111111111:cluster/${name}` },
      aws_eks_addon: { addon_name: 'vpc-cni', cluster_name: name },
      aws_iam_role: { name_prefix: name },
      aws_security_group: { description: 'EKS cluster security group.' },
      aws_eks_fargate_profile: { fargate_profile_name: `fargate-${key}`, pod_execution_role_arn: 'arn:role/pods' },
      aws_eks_node_group: {
        node_group_name: `${key}-2026`,
        node_role_arn: 'arn:role/workers',
        disk_size: 100,
        launch_template: key === 'custom' ? [{ id: 'lt' }] : [],
      },
    });
    for (const instance of resource.instances) {
      instance.attributes = { ...attributes(instance.index_key)[resource.type], token: 'SECRET_IN_STATE' };
      delete instance.dependencies;
    }
  }
  return JSON.stringify(state);
}

test('carries two clusters, one of them in aws-cn, from 17 to 18', async () => {
  const [real, standIn] = [await registryWith(String), await registryWith(toStandIn)];
  const dir = writeFiles(tempDir(), {
    'main.tf': root('17.24.0', OLD_INPUTS) + toStandIn('resource "aws_eks_addon" "cni" {}\n'),
  });
  await apply(dir, standIn.env);
  const run = async (...args) => succeeded(await terraform(dir, args, standIn.env)).stdout;
  const guard = async () => {
    await run('plan', '-out=tfplan');
    writeFiles(dir, { 'plan.json': toReal(await run('show', '-json', 'tfplan')) });
    return runCommand(['plan-guard', '--plan-json', 'plan.json', ...RECIPE, '--json'], { cwd: dir });
  };
  const ids = () => read(dir, 'terraform.tfstate').match(/"name": "aws_eks_cluster--this"[^]*?"id": "[^"]+"/g);
  const clusters = ids();

  writeFiles(dir, { 'main.tf': root('18.26.2').replaceAll('subnets', 'subnet_ids') });
  await run('init');
  const before = await guard();
  expect(before.exitCode).toBe(2);
  expect(before.json.violations.map(({ message }) => message)).toEqual(
    expect.arrayContaining([
      'The plan replaces module.eks.aws_eks_cluster.this[0], forced by triggers_replace.',
      'The plan deletes module.beijing.module.node_groups.aws_eks_node_group.workers["main"].',
      'The plan deletes module.eks.kubernetes_config_map.aws_auth[0].',
      'The plan lacks the expected move of module.beijing.aws_iam_role.this[0].',
    ]),
  );

  const state = realState(read(dir, 'terraform.tfstate'));
  const { dir: repo } = Repo.create({ 'main.tf': root('17.24.0', OLD_INPUTS), 'terraform.tfstate': state });
  writeFiles(repo, { 'main.tf': root('18.26.2', OLD_INPUTS + ADD_ONS) });
  const migrated = await runCommand(['migrate', '--json'], { cwd: repo, env: real.env });
  const chosen = { from: '17.24.0', to: '18.26.2', recipe: 'terraform-aws-eks-18' };
  expect(migrated.json.states[0].calls).toEqual(CLUSTERS.map(({ call }) => ({ address: `module.${call}`, ...chosen })));
  const blocks = read(repo, BLOCKS);
  // The provider is a stub, so this plan cannot be made, and a migration that is not shown to be safe is not.
  expect(migrated.json.states).toMatchObject([{ result: 'unsafe', violations: [{ action: 'error' }] }]);
  expect(migrated.json.states[0].forgotten).toContain('module.eks.kubernetes_config_map.aws_auth[0]');
  expect(migrated.json.states[0].forgotten.join()).not.toContain('workers["main"]');
  const ofEachCall = [
    expect.stringMatching(/"custom"\] is not kept, because it has a launch/),
    expect.stringMatching(/^Add node_security_group_tags/),
  ];
  expect(migrated.json.tasks.map(({ message }) => message)).toEqual([
    ...ofEachCall,
    ...ofEachCall,
    expect.stringContaining('aws_eks_addon.cni moves into the module'),
  ]);
  expect(blocks).toContain(
    'to   = module.beijing.aws_iam_role_policy_attachment.this["arn:aws-cn:iam::aws:policy/AmazonEKSClusterPolicy"]',
  );
  expect(blocks).toContain('from = aws_eks_addon.cni\n  to   = module.eks.aws_eks_addon.this["vpc-cni"]');
  expect(blocks).toContain('to = module.beijing.aws_eks_addon.this["vpc-cni"]\n  id = "north:vpc-cni"');
  expect(blocks).not.toContain('workers_launch_template');
  expect(blocks + read(repo, 'main.tf') + migrated.stdout + migrated.stderr).not.toMatch(
    /SECRET_IN_STATE|111111111111/,
  );
  expect(read(repo, 'terraform.tfstate')).toBe(state);
  succeeded(await terraform(repo, ['fmt', '-check']));

  writeFiles(dir, { 'main.tf': read(repo, 'main.tf'), [BLOCKS]: toStandIn(blocks) });
  const after = await guard();
  expect([after.exitCode, after.json]).toMatchObject([0, { violations: [] }]);
  const actions = (name) =>
    JSON.parse(read(dir, 'plan.json'))
      .resource_changes.filter(({ address }) => address.startsWith('module.eks') && address.includes(name))
      .flatMap(({ change }) => change.actions)
      .sort();
  expect([actions('["main"]'), actions('["default"]'), actions('["custom"]'), actions('aws_iam_role.')]).toEqual([
    ['no-op'],
    ['no-op'],
    ['create', 'forget'],
    ['forget', 'forget', 'no-op'],
  ]);
  const deleted = JSON.parse(read(dir, 'plan.json'))
    .resource_changes.filter(
      ({ address, change }) => address.startsWith('module.eks') && change.actions.includes('delete'),
    )
    .map(({ address }) => address);
  expect(deleted.sort()).toEqual([
    'module.eks.aws_iam_policy.cluster_elb_sl_role_creation[0]',
    'module.eks.aws_iam_role_policy_attachment.cluster_AmazonEKSServicePolicy[0]',
    'module.eks.aws_iam_role_policy_attachment.cluster_elb_sl_role_creation[0]',
    'module.eks.local_file.kubeconfig[0]',
  ]);

  await run('apply', 'tfplan');
  await run('plan', '-detailed-exitcode');
  expect(ids()).toEqual(clusters);
  expect(clusters).toHaveLength(2);
  expect([...real.traffic.blocked, ...standIn.traffic.blocked]).toEqual([]);
}, 180_000);

test("one state's role is not written into a call that another state shares", async () => {
  const { env } = await registryWith(String);
  const instances = [{ index_key: 'main', attributes: { node_group_name: 'main', node_role_arn: 'arn:role/prod' } }];
  const group = { mode: 'managed', type: 'aws_eks_node_group', name: 'workers', instances };
  const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
  const resources = [{ ...group, provider, module: 'module.cluster.module.eks.module.node_groups' }];
  const main = 'terraform {\n  backend "local" {}\n}\nmodule "cluster" {\n  source = "../cluster"\n}\n';
  const cwd = writeFiles(tempDir(), {
    'cluster/main.tf': root('18.26.2', OLD_INPUTS).replace(/^terraform[^]*?\n}\n/, ''),
    'prod/main.tf': main,
    'prod/terraform.tfstate': JSON.stringify({ version: 4, serial: 1, lineage: 'a', resources }),
    'test/main.tf': main,
  });
  const preview = async (...states) =>
    (await runCommand(['migrate', ...RECIPE, '--dry-run', ...states], { cwd, env })).stdout;

  const alone = await preview('prod');
  expect(alone).toContain('is not kept, because a state that was not read shares the call');
  expect(alone).not.toContain('arn:role/prod');
  const both = await preview('prod', 'test');
  expect(both).toContain('is not kept, because a state or a caller that holds nothing yet shares the call');
  expect(both).not.toContain('arn:role/prod');
  writeFiles(cwd, { 'test/main.tf': null });
  expect(await preview('prod', '--skip-keep', '*')).not.toMatch(/arn:role\/prod|is not kept/);
}, 120_000);
