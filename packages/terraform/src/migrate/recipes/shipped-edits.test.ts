import { describe, expect, test } from '@jest/globals';
import { call, eks, fmt, migrate, squeezed } from '#test/rig/edit-calls';
import { HeldResource } from '../inventory.ts';

const state = (resources) =>
  Object.entries(resources).map(([address, values]) => new HeldResource(`module.eks.${address}`, values));
const CLUSTER = 'aws_eks_cluster.this[0]';

describe('17 to 18', () => {
  const GROUP = 'module.node_groups.aws_eks_node_group.workers';
  const PROFILE = 'module.fargate.aws_eks_fargate_profile.this["batch"]';
  const group = { node_group_name: 'prod-main2026', node_role_arn: 'arn:nodes', disk_size: 100, launch_template: [] };
  const at17 = (more = {}) =>
    state({
      [CLUSTER]: { enabled_cluster_log_types: [], role_arn: 'arn:cluster' },
      'aws_iam_role.cluster[0]': { name_prefix: 'prod' },
      'aws_security_group.cluster[0]': { description: 'EKS cluster security group.' },
      [`${GROUP}["main"]`]: group,
      ...more,
    });
  const left = (tasks) => tasks.filter((task) => !task.startsWith('Add node_security_group_tags'));

  test('a typical call', async () => {
    const before = call(`
  cluster_name           = local.name
  subnets                = module.vpc.private_subnets
  fargate_subnets        = module.vpc.intra_subnets
  cluster_create_timeout = "40m"
  write_kubeconfig       = false
  map_roles              = var.map_roles

  node_groups_defaults = {
    disk_size  = 100
    k8s_labels = { team = "a" }
  }

  node_groups = {
    main = {
      desired_capacity = 3 # at first
      max_capacity     = 6
      min_capacity     = 3
      instance_types   = ["m5.large"]
      k8s_labels       = { pool = "main" }
    }
  }

  fargate_profiles = {
    batch = {
      selectors = [{ namespace = "batch" }]
    }
  }`);
    const held = at17({
      [PROFILE]: { fargate_profile_name: 'prod-fargate-batch', pod_execution_role_arn: 'arn:pods' },
    });
    const { text, tasks, steps } = await migrate(eks(18), before, [held], { format: fmt });
    expect(text).toBe(
      call(`
  cluster_name = local.name
  subnet_ids   = module.vpc.private_subnets

  eks_managed_node_group_defaults = {
    disk_size = 100
    labels    = { team = "a" }
  }

  eks_managed_node_groups = {
    main = {
      desired_size           = 3 # at first
      max_size               = 6
      min_size               = 3
      instance_types         = ["m5.large"]
      labels                 = { pool = "main", team = "a" }
      name                   = "prod-main2026"
      use_name_prefix        = false
      create_iam_role        = false
      iam_role_arn           = "arn:nodes"
      create_launch_template = false
      launch_template_name   = ""
      create_security_group  = false
    }
  }

  fargate_profiles = {
    batch = {
      selectors       = [{ namespace = "batch" }]
      subnet_ids      = module.vpc.intra_subnets
      name            = "prod-fargate-batch"
      create_iam_role = false
      iam_role_arn    = "arn:pods"
    }
  }
  prefix_separator                   = ""
  iam_role_name                      = local.name
  cluster_security_group_name        = local.name
  cluster_security_group_description = "EKS cluster security group."
  cluster_enabled_log_types          = []
  create_cloudwatch_log_group        = false
  enable_irsa                        = false
  cluster_timeouts = {
    create = "40m"
  }`),
    );
    expect(left(tasks)).toEqual([]);
    expect(steps).toEqual(['moved aws_iam_role.cluster[0]', `moved ${GROUP}["main"]`, `moved ${PROFILE}`]);
  });

  const MAIN = 'node_groups = { main = { min_capacity = 1 } }';
  const other = (values) => at17({ [`${GROUP}["main"]`]: { ...group, ...values } });
  test.each([
    ['it has a launch template', MAIN, [other({ launch_template: [{ id: 'lt' }] })]],
    ['node_groups is computed', 'node_groups = var.groups', [at17()]],
    ['differ in node_group_name', MAIN, [at17(), other({ node_group_name: 'test' })]],
    ['it needs create_launch_template = false', 'node_groups = { main = { create_launch_template = true } }', [at17()]],
    ['name has another value in the state', 'node_groups = { main = { name = "main" } }', [at17()]],
    [
      'it has a launch template',
      'eks_managed_node_groups = { main = {} }',
      [other({ launch_template: [{ id: 'lt' }] })],
    ],
    ['main lacks use_name_prefix = false, .*', 'eks_managed_node_groups = { main = {} }', [at17()]],
  ])('a group is forgotten where %s', async (why, inputs, states) => {
    const { text, tasks, steps } = await migrate(eks(18), call(inputs), states);
    expect(tasks[0]).toMatch(new RegExp(`"main"\\] is not kept, because .*${why}\\. It keeps running`));
    expect(steps).toContain(`removed ${GROUP}`);
    expect(text).not.toMatch(/use_name_prefix|arn:nodes/);
  });

  test('a group is forgotten, without a word, on request', async () => {
    const isSkipped = (address) => address === `module.eks.${GROUP}["main"]`;
    const { text, tasks, steps } = await migrate(eks(18), call(MAIN), [at17()], { isSkipped });
    expect(text).toContain('eks_managed_node_groups = { main = { min_size = 1 } }');
    expect([left(tasks), steps.at(-1)]).toEqual([[], `removed ${GROUP}`]);
  });

  test('a group is kept under defaults that are computed', async () => {
    const { steps } = await migrate(eks(18), call(`node_groups_defaults = var.defaults\n${MAIN}`), [at17()]);
    expect(steps).toContain(`moved ${GROUP}["main"]`);
  });

  test('a kept group keeps its references for SSH, and its version only if it is behind', async () => {
    const held = (version) =>
      at17({
        [CLUSTER]: { version: '1.30' },
        [`${GROUP}["main"]`]: {
          ...group,
          version,
          remote_access: [{ ec2_ssh_key: 'key', source_security_group_ids: ['sg-1'] }],
        },
      });
    const before = call('node_groups = {\nmain = {\nsource_security_group_ids = [var.ssh]\n}\n}');
    const access = 'remote_access = { source_security_group_ids = [var.ssh] ec2_ssh_key = "key" }';
    expect((await migrate(eks(18), before, [held('1.30')])).flat).toContain(`${access} }`);
    expect((await migrate(eks(18), before, [held('1.29')])).flat).toContain(`${access} cluster_version = "1.29" }`);
  });

  test("a new group gets its role's boundary, and the bootstrap script for an image of your own", async () => {
    const groups = 'node_groups = {\nmain = {}\nown = {\nami_id = "ami"\n}\n}';
    const { flat } = await migrate(eks(18), call(`permissions_boundary = var.b\n${groups}`), [at17()]);
    expect(flat).toContain(
      'create_security_group = false } own = { ami_id = "ami" iam_role_permissions_boundary = var.b enable_bootstrap_user_data = true }',
    );
  });

  test('a run after one of two workspaces was applied asks for nothing new', async () => {
    const { text } = await migrate(eks(18), call('cluster_name = var.name\ncreate_iam_role = true'), [at17()]);
    const applied = state({ [CLUSTER]: { role_arn: 'arn:test' }, 'aws_iam_role.this[0]': { name_prefix: 'test' } });
    const again = await migrate(eks(18), text, [at17(), applied]);
    expect([again.text, left(again.tasks)]).toEqual([text, []]);
  });

  test('workspaces that differ keep a group once a person gives the values', async () => {
    const inputs = call('node_groups = { main = { name = var.name } }');
    const { steps } = await migrate(eks(18), inputs, [at17(), other({ node_group_name: 'test' })]);
    expect(steps).toContain(`moved ${GROUP}["main"]`);
  });

  test('node_groups keeps its name while the module would ignore a key', async () => {
    const { text, tasks } = await migrate(eks(18), call('node_groups = { main = { disk_type = "gp3" } }'), [at17()]);
    expect(text).toMatch(/^node_groups/m);
    expect(left(tasks)).toEqual([
      expect.stringContaining('Rework disk_type in node_groups.main.'),
      expect.stringContaining('the tasks for node_groups come first: rename node_groups to eks_managed_node_groups.'),
    ]);
  });

  test('a Fargate profile moves even where its role cannot be written', async () => {
    const held = at17({ [PROFILE]: { fargate_profile_name: 'batch', pod_execution_role_arn: 'arn:pods' } });
    const { tasks, steps } = await migrate(eks(18), call('fargate_profiles = var.profiles'), [held]);
    expect(tasks.join()).toMatch(/set iam_role_arn to the state's pod_execution_role_arn .* the profile is replaced/);
    expect(steps.filter((step) => step.includes('fargate'))).toEqual([`moved ${PROFILE}`]);
  });

  test('a role with an exact name, and a role of your own', async () => {
    const named = 'cluster_iam_role_name = "mine"';
    const exact = await migrate(eks(18), call(named), [at17({ 'aws_iam_role.cluster[0]': { name_prefix: '' } })]);
    expect(exact.flat).toMatch(/ iam_role_name = "mine" iam_role_use_name_prefix = false/);
    const held = state({ [CLUSTER]: { role_arn: 'arn:mine' } });
    const { flat } = await migrate(eks(18), call(`manage_cluster_iam_resources = false\n${named}`), [held]);
    expect(flat).toContain('create_iam_role = false iam_role_arn = "arn:mine"');
    expect(flat).not.toContain('iam_role_name');
  });

  test('a cluster that was made by version 18 is left alone', async () => {
    const held = state({
      [CLUSTER]: { enabled_cluster_log_types: ['api'] },
      'aws_iam_role.this[0]': { name_prefix: 'prod-cluster-' },
      'aws_security_group.cluster[0]': { description: 'EKS cluster security group' },
      'aws_iam_openid_connect_provider.oidc_provider[0]': {},
    });
    const before = call('cluster_name = "prod"\neks_managed_node_groups = var.groups');
    const { text, tasks } = await migrate(eks(18), before, [held]);
    expect([text, left(tasks)]).toEqual([before, []]);
  });
});

describe('later majors', () => {
  const MANAGED = 'module.eks_managed_node_group["a"]';
  const endpoints = (isPublic) => ({
    vpc_config: [{ endpoint_public_access: isPublic, endpoint_private_access: !isPublic }],
  });
  const encrypted = { encryption_config: [{ resources: ['secrets'] }] };
  const mode = (name) => ({ [CLUSTER]: { access_config: [{ authentication_mode: name }] } });
  const POLICY = 'aws_iam_role_policy_attachment.this["AmazonEKSVPCResourceController"]';
  const at20 = {
    [CLUSTER]: encrypted,
    'time_sleep.this[0]': { triggers: { cluster_name: 'prod' } },
    [`${MANAGED}.aws_eks_node_group.this[0]`]: { ami_type: 'AL2_x86_64' },
    [`${MANAGED}.aws_launch_template.this[0]`]: {
      metadata_options: [{ http_put_response_hop_limit: 2 }],
      monitoring: [{ enabled: true }],
    },
  };
  const SAME = undefined;

  test.each([
    [
      19,
      '',
      { [CLUSTER]: endpoints(true) },
      'cluster_endpoint_public_access = true cluster_endpoint_private_access = false cluster_encryption_config = {} create_kms_key = false',
    ],
    [19, '', { [CLUSTER]: { ...endpoints(false), ...encrypted }, 'module.kms.aws_kms_key.this[0]': {} }, SAME],
    [19, 'cluster_encryption_config = []', {}, 'cluster_encryption_config = {}'],
    [
      19,
      'cluster_encryption_config = [{ a = 1 }]',
      { [CLUSTER]: encrypted },
      'cluster_encryption_config = { a = 1 } create_kms_key = false',
    ],
    [
      19,
      'fargate_profile_defaults = { iam_role_additional_policies = [\n"arn:${var.p}:iam::1:policy/team/Logs", # why\n] }',
      {},
      'fargate_profile_defaults = { iam_role_additional_policies = { "team/Logs" = "arn:${var.p}:iam::1:policy/team/Logs", # why } }',
    ],
    [
      19,
      'eks_managed_node_groups = { a = { create_launch_template = false, launch_template_name = "" } }',
      {},
      'eks_managed_node_groups = { a = { create_launch_template = false launch_template_name = "" use_custom_launch_template = false } }',
    ],
    [20, 'manage_aws_auth_configmap = true', { [CLUSTER]: {} }, 'authentication_mode = "CONFIG_MAP"'],
    [
      20,
      'self_managed_node_groups = { a = {} }',
      mode('CONFIG_MAP'),
      'self_managed_node_groups = { a = { create_access_entry = false } } authentication_mode = "CONFIG_MAP"',
    ],
    [20, '', mode('API'), 'authentication_mode = "API"'],
    [20, '', mode('API_AND_CONFIG_MAP'), SAME],
    [21, 'cluster_encryption_config = {}', {}, 'encryption_config = null'],
    [21, '', { [CLUSTER]: {} }, 'encryption_config = null'],
    [21, 'encryption_config = {}', { [CLUSTER]: encrypted }, SAME],
    [21, 'cluster_encryption_config = var.encryption', { [CLUSTER]: encrypted }, 'encryption_config = var.encryption'],
    [
      21,
      'cluster_addons = { a = {}, b = { addon_version = "1" } }',
      at20,
      'addons = { a = { most_recent = false }, b = { addon_version = "1" } }',
    ],
    [
      21,
      '',
      { [POLICY]: { policy_arn: 'arn:vpc' } },
      'iam_role_additional_policies = { AmazonEKSVPCResourceController = "arn:vpc" }',
    ],
    [
      21,
      'eks_managed_node_group_defaults = { enable_monitoring = false }\neks_managed_node_groups = { a = {} }',
      at20,
      'eks_managed_node_groups = { a = { enable_monitoring = false use_latest_ami_release_version = false ami_type = "AL2_x86_64" metadata_options = { http_endpoint = "enabled" http_tokens = "required" http_put_response_hop_limit = 2 } } }',
    ],
    [
      21,
      'eks_managed_node_group_defaults = { taints = [{ key = "a/b" }] }\neks_managed_node_groups = { a = {} }',
      {},
      'eks_managed_node_groups = { a = { taints = {"a/b" = { key = "a/b" }} } }',
    ],
    [21, 'addons = { a = {} }', { ...at20, 'time_sleep.this[0]': { triggers: { name: 'prod' } } }, SAME],
  ])('%i: %s (%#)', async (major, before, held, after) => {
    const { flat, tasks } = await migrate(eks(major), call(before), [state(held)]);
    expect([flat, tasks]).toEqual([squeezed(call(after ?? before)), []]);
  });

  test.each([
    [19, 'iam_role_additional_policies = [aws_iam_policy.a.arn]', {}, /does not show its key: make .* a map/],
    [21, 'cluster_encryption_config = var.encryption', { [CLUSTER]: {} }, /computed: make .* null where it is \{\}/],
    [
      21,
      'eks_managed_node_group_defaults = { a = 1 }\neks_managed_node_groups = var.groups',
      at20,
      /^(?!.*AL2).*rename cluster_version to .*set enable_monitoring to true .*\(if enable_efa_support is true\)/,
    ],
    [19, 'eks_managed_node_groups = { a = { security_group_rules = {} } }', {}, /Version 19 ignores it/],
  ])('%i: %s is left to a person', async (major, inputs, held, task) => {
    const { text, tasks, steps } = await migrate(eks(major), call(inputs), [state(held)]);
    expect([text, tasks[0], steps]).toEqual([call(inputs), expect.stringMatching(task), []]);
  });

  test.each([
    ['its map is computed', 'var.policies', {}, [expect.stringContaining('the policy stays attached')]],
    [
      'the call attaches it too',
      '{ AmazonEKSVPCResourceController = "arn" }',
      { [POLICY.replace('this', 'additional')]: {} },
      [],
    ],
  ])('21 forgets an attachment, and does not detach it, where %s', async (_, policies, more, tasks) => {
    const text = call(`iam_role_additional_policies = ${policies}`);
    const steps = [`moved ${POLICY}`, 'removed aws_iam_role_policy_attachment.this_forgotten'];
    const held = state({ [POLICY]: { policy_arn: 'arn' }, ...more });
    expect(await migrate(eks(21), text, [held])).toMatchObject({ text, tasks, steps });
  });
});
