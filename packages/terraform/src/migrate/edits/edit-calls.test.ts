import { describe, expect, test } from '@jest/globals';
import { readText } from '#core/files';
import { writeFiles } from '#test/rig/files';
import { memoryTree } from '#test/rig/memory-tree';
import { succeeded } from '#test/rig/process';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';
import { HeldResource, readInventory } from '../inventory.ts';
import { placeOf } from '../migration.ts';
import { callFinder } from '../recipes/calls.ts';
import { loadRecipe, parseRecipe } from '../recipes/load.ts';
import { decideMigration, instancesOf } from '../steps.ts';
import { editCalls } from './edit-calls.ts';

const eks = (major) => loadRecipe(`terraform-aws-eks-${major}`, '.');
const own = (fields) => parseRecipe(JSON.stringify({ format: 2, sources: ['a/b/c'], major: 2, ...fields }), 'own');
const call = (inputs = '') => `module "eks" {\n  source = "terraform-aws-modules/eks/aws"\n${inputs}\n}\n`;
const state = (resources) =>
  Object.entries(resources).map(([address, values]) => new HeldResource(`module.eks.${address}`, values));
const squeezed = (text) => text.replace(/\s+/g, ' ');

async function fmt(text) {
  const dir = writeFiles(tempDir(), { 'main.tf': text });
  succeeded(await terraform(dir, ['fmt']));
  return readText(`${dir}/main.tf`);
}

/** Runs twice, and holds the second run to no edit and the same moves. Only tests of layout start the formatter. */
async function migrate(recipe, given, states = [[]], options = {}) {
  const { format = async (text) => text, isSkipped = () => false, isShared = false } = options;
  const files = typeof given === 'string' ? { 'main.tf': given } : { ...given };
  async function run() {
    const { calls } = await callFinder(memoryTree({ ...files }), 'terraform')({ id: '.', path: '.', settings: {} });
    const instances = states.flatMap((held) => calls.flatMap((one) => instancesOf(one, held)));
    const unread = isShared ? calls.map(placeOf) : [];
    const work = { calls: [...calls, ...calls], instances, unread, empty: [], isSkipped, format };
    const edited = await editCalls(recipe, work);
    for (const { path, text } of edited.edits) files[path] = text;
    const { steps } = decideMigration(recipe, calls, states[0], edited.kept);
    return { ...edited, steps: steps.map(({ kind, from }) => `${kind} ${from?.replace('module.eks.', '')}`) };
  }
  const [{ tasks, steps, asked }, again] = [await run(), await run()];
  expect([again.edits, again.steps]).toEqual([[], steps]);
  const text = files['main.tf'];
  return { files, text, flat: squeezed(text ?? ''), steps, asked, tasks: tasks.map(({ message }) => message) };
}

const CLUSTER = 'aws_eks_cluster.this[0]';

describe('editing', () => {
  test('says which inputs its tasks ask for, which a key of the same name is not', async () => {
    const recipe = own({
      inputs: { rename: { old: 'new' }, add: { topics: 'List them.' }, rework: { old: 'Its keys change.' } },
      edits: [{ replace: { mode: { from: 'a', to: 'b' } } }, { each: ['groups'], rework: ['tags'] }],
    });
    const { asked } = await migrate(recipe, call('old = 1\nmode = var.mode\ntags = {}\ngroups = { a = { tags = 1 } }'));
    expect(asked.toSorted()).toEqual(['main.tf:eks.mode', 'main.tf:eks.new', 'main.tf:eks.topics']);
  });

  test.each([
    ['plain', (text) => text],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['BOM and no final newline', (text) => `\uFEFF${text.trimEnd()}`],
  ])('keeps comments, heredocs and other blocks in a file saved as: %s', async (_, saved) => {
    const text = (inputs) => saved(`locals {\n\tcluster_version="é😀"\n}\n${call(`\n${inputs}`)}`);
    const before = `  # cluster_version
  cluster_version = "1.33" # next

  eks_managed_node_group_defaults = {
    # Mounts the disk.
    pre_bootstrap_user_data = <<EOT
 mount /data
EOT
    min_size = (1 +
    1) # for quorum
  }

  eks_managed_node_groups = {
    a = { min_size = 3, "cluster_version" : "1.32" }
    b = {}
  }`;
    const script = '      # Mounts the disk.\n      pre_bootstrap_user_data = <<EOT\n mount /data\nEOT';
    const after = `  # cluster_version
  kubernetes_version = "1.33" # next

  eks_managed_node_groups = {
    a = {
      min_size = 3
      kubernetes_version : "1.32"
${script}
    }
    b = {
${script}
      # for quorum
      min_size = (1 +
      1)
    }
  }`;
    expect((await migrate(eks(21), text(before), [[]], { format: fmt })).text).toBe(text(after));
  });

  const recipe = own({
    inputs: { rename: { old: 'new' }, defaults: { groups: 'common' } },
    edits: [
      { set: { copy: { $input: 'new' }, text: '${a}' }, remove: ['gone'] },
      { each: ['groups'], rename: { size: 'limits.size' }, set: { spot: false } },
    ],
  });

  test('JSON and override files are edited too', async () => {
    const json = (inputs) => JSON.stringify({ module: { eks: { source: 'a/b/c', ...inputs } } }, null, 2);
    const { files, tasks } = await migrate(recipe, {
      'main.tf.json': json({ gone: 1, old: 1, groups: { a: { size: '${var.size}' } } }),
      'override.tf.json': '{"module": {"eks": {"old": "${var.x}", "gone": 2}}}',
    });
    expect(JSON.parse(files['main.tf.json'])).toEqual(
      JSON.parse(
        json({
          new: 1,
          groups: { a: { limits: { size: '${var.size}' }, spot: false } },
          copy: '${var.x}',
          text: '$${a}',
        }),
      ),
    );
    expect([files['override.tf.json'], tasks]).toEqual(['{"module": {"eks": {"new": "${var.x}"}}}', []]);
  });

  test.each([
    ['size = 1 /* a */ # b\nother = 2', 'other = 2 limits = { /* a */ # b size = 1 }'],
    ['other = 2\nsize /* a */ = /* b */ 1, /* c */', 'other = 2 limits = { /* a */ /* b */ /* c */ size = 1 }'],
    ['size = 1, /* a */ other = 2', '/* a */ other = 2 limits = { size = 1 }'],
  ])('comments go with a value that moves: %j', async (keys, expected) => {
    const { flat } = await migrate(recipe, call(`groups = {\na = {\nspot = true\n${keys}\n}\n}`));
    expect(flat.replaceAll(',', '')).toContain(`spot = true ${expected}`);
  });

  test('comments in defaults that no entry takes stay where the defaults were', async () => {
    const defaults = '{ # a\n# size = 1\n\n/* b */\ndisk_size = 2 /* c */\n/* d\n*/\n} # e';
    const text = call(`eks_managed_node_group_defaults = ${defaults}\neks_managed_node_groups = { a = {} }`);
    const { flat } = await migrate(eks(21), text);
    expect(flat).toContain(
      '# a # size = 1 /* d */ # e eks_managed_node_groups = { a = { /* b */ /* c */ disk_size = 2 }',
    );
  });

  test('a block on one line is spread', async () => {
    const { text } = await migrate(recipe, 'module "eks" { source = "a/b/c" }\n');
    expect(text).toBe('module "eks" {\n  source = "a/b/c"\n  text = "$${a}"\n}\n');
  });

  test('a value that is set stays, even null, and so does one in the defaults', async () => {
    const text = call('text = null\ncommon = { spot = true }\ngroups = { a = {} }');
    expect(await migrate(recipe, text)).toMatchObject({ text, tasks: [] });
  });

  test('a local is edited if only the call reads it, under a computed key too', async () => {
    const locals = 'locals {\n  all = { groups = { "${var.env}-a" = local.a }, other = 1 }\n  a = { size = 1 }\n}\n';
    const { flat, tasks } = await migrate(recipe, locals + call('groups = local.all.groups\nb = local.all.other'));
    expect([flat, tasks]).toEqual([expect.stringContaining('a = { limits = { size = 1 }, spot = false }'), []]);
  });

  const ALL = 'rename size to limits.size; set spot to false where it is left out.';
  test.each([
    ['groups = var.groups', `Edit groups.* by hand, because groups is computed: ${ALL}`],
    ['groups = { a = merge(local.a, {}) }', `Edit groups.a by hand, because groups.a is computed: ${ALL}`],
    ['groups = { a = local.a }\nb = local.a', `Edit groups.a by hand, because local.a is also read elsewhere: ${ALL}`],
    ['groups = { a = { size = 1, limits = { size = 2 } } }', expect.stringContaining('limits.size is set too')],
    ['groups = { a = {} }\ncommon = var.common', expect.stringContaining('common is computed: set spot to false')],
    ['copy = 1\nold = 1\nnew = 2', 'Rework old. It is now new, which is set too. Keep one.'],
  ])('%s is left as it is, with a task', async (inputs, task) => {
    const text = `locals {\n  a = { size = 1 }\n}\n${call(`text = ""\n${inputs}`)}`;
    expect(await migrate(recipe, text)).toMatchObject({ text, tasks: expect.arrayContaining([task]) });
  });

  test('each is not copied into a local', async () => {
    const copy = own({ edits: [{ each: ['groups'], set: { name: { $input: 'name' } } }] });
    const text = `locals {\n  groups = { a = {} }\n}\n${call('name = each.key\ngroups = local.groups')}`;
    expect(await migrate(copy, text)).toMatchObject({ text, tasks: [expect.stringContaining('reads each or count')] });
  });

  test("format 1's advice", async () => {
    const inputs = {
      rename: { a: 'b' },
      add: { b: 'No.', c: 'Set it.' },
      rework: { a: 'A map.', d: 'Gone.', e: 'No.' },
    };
    const { tasks } = await migrate(own({ format: 1, inputs }), call('a = 1\nd = 1'));
    expect(tasks).toEqual(['Add c. Set it.', 'Rework a. It is now b. A map.', 'Rework d. Gone.']);
  });

  test.each([
    [{ edits: [{}, { if: [{ is: 1 }] }] }, /"edits\[1\]" has a test that has not exactly one/],
    [{ edits: [{ if: [{ input: 'a', sameAs: 'a.b.c' }] }] }, /needs "state"/],
    [{ edits: [{ set: { a: { $stat: 'a.b.c' } } }] }, /"edits\[0\]" sets what is neither/],
    [{ edits: [{ rename: { a: 'a.b' } }] }, /to a key inside it/],
    [{ edits: [{ inherit: true }] }, /needs "each"/],
    [{ edits: [{ set: { 'a = 1\nb': 1 } }] }, /must be a name/],
    [{ keep: [{ from: 'a.b', to: 'a.c', each: ['d'], otherwise: 'E.' }] }, /"keep\[0\]" must have \{key\}/],
    [{ format: 1, edits: [{}] }, /"edits" is not part of format 1/],
  ])('a recipe with %j is refused', (fields, message) => expect(() => own(fields)).toThrow(message));
});

describe('values from the state', () => {
  const copying = (attribute) => own({ edits: [{ set: { name: { $state: `a.b.${attribute}` } } }] });
  const pulled = (attributes, sensitive = []) => {
    const instances = [{ attributes, sensitive_attributes: sensitive.map((value) => [{ type: 'get_attr', value }]) }];
    const resources = [{ module: 'module.eks', mode: 'managed', type: 'a', name: 'b', instances }];
    return readInventory(JSON.stringify({ version: 4, resources }));
  };

  test.each([
    ['count = var.on ? 1 : 0', true],
    ['count = length(var.names)', false],
    ['for_each = var.clusters', false],
  ])('are written with %s: %s', async (repetition, isWritten) => {
    const { text, tasks } = await migrate(copying('id'), call(repetition), [pulled({ id: 'prod' })]);
    expect([text.includes('prod'), tasks.length]).toEqual([isWritten, isWritten ? 0 : 1]);
  });

  test('stay text', async () => {
    const { text } = await migrate(copying('id'), call(), [pulled({ id: '"\n${x}', key: 'SECRET' }, ['key'])]);
    expect(text).toContain('name = "\\"\\n$${x}"');
  });

  test.each(
    [
      ['the state marks id as sensitive', [pulled({ id: 'SECRET' }, ['id'])]],
      ['id is not a plain value', [pulled({ id: [{ key: 'SECRET' }] })]],
      [
        'the states or instances that share the call differ in id',
        [pulled({ id: 'SECRET' }), pulled({ id: 'SECRET2' })],
      ],
      ['a state that was not read shares the call', [pulled({ id: 'SECRET' })], { isShared: true }],
    ].map(([why, states, options]) => ({ why, states, options })),
  )('are not written when $why', async ({ why, states, options }) => {
    expect(await migrate(copying('id'), call(), states, options)).toMatchObject({
      text: call(),
      tasks: [`Edit the call by hand, because ${why}: set name to the state's id where it is left out.`],
    });
  });
});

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
