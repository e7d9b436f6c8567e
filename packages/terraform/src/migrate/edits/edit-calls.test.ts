import { describe, expect, test } from '@jest/globals';
import { call, eks, fmt, migrate } from '#test/rig/edit-calls';
import { readInventory } from '../inventory.ts';
import { parseRecipe } from '../recipes/load.ts';

const own = (fields) => parseRecipe(JSON.stringify({ format: 2, sources: ['a/b/c'], major: 2, ...fields }), 'own');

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
