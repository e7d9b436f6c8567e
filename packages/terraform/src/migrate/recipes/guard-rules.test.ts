import { describe, expect, test } from '@jest/globals';
import { parsePlan } from '../../plan/plan-json.ts';
import { judgePlan } from '../../plan/verdict.ts';
import { nearMisses } from './guard-near-misses.ts';
import { attributePattern, doubtsOnPatterns, unknownAttributes } from './guard-patterns.ts';
import { guardPlan, unusedAccepts } from './guard.ts';
import { loadRecipe, parseRecipe } from './load.ts';

const planOf = (resource_changes, more = {}) =>
  parsePlan(JSON.stringify({ format_version: '1.2', resource_changes, ...more }), 'plan.json');
const change = (actions, address, before, after, more = {}) => ({
  address,
  change: { actions: actions.split(' '), before, after, ...more },
});
const update = (address, before, after, more = {}) => change('update', address, before, after, more);
const found = (rules, ...changes) => guardPlan(judgePlan(planOf(changes)), rules).violations.map(({ name }) => name);
const inCall = (recipe) => ({ recipes: [{ recipe, calls: ['module.m'] }] });
const mine = (fields = '') => inCall(parseRecipe(`{ format: 1, sources: ['a/b/c'], major: 2, ${fields} }`, 'mine'));

describe('what a report says of an update', () => {
  const pathsOf = (type, before, after, more = {}, expressions = {}) => {
    const configuration = { root_module: { resources: [{ address: `${type}.a`, expressions }] } };
    const { changes } = judgePlan(planOf([update(`${type}.a`, before, after, more)], { configuration }));
    expect(JSON.stringify(changes)).not.toContain('planted');
    return changes[0]?.changedPaths;
  };
  const sides = (wrap) => [{ x: wrap({ planted: 'planted1' }) }, { x: wrap({ planted: 'planted2' }) }] as const;

  test('holds no key of a map, of a dynamic value, of JSON or of a sensitive block', () => {
    expect(pathsOf('aws_a', ...sides((it) => it))).toEqual(['x']);
    expect(pathsOf('aws_a', ...sides((it) => [{ map: it }]))).toEqual(['x.map']);
    expect(pathsOf('aws_a', ...sides((it) => [{ resource_tags: [it] }]))).toEqual(['x.resource_tags']);
    expect(pathsOf('aws_a', ...sides((it) => JSON.stringify([it])))).toEqual(['x']);
    expect(pathsOf('aws_a', ...sides((it) => [it]), { after_sensitive: { x: true } })).toEqual(['x']);
    expect(pathsOf('aws_a', ...sides((it) => [it]), {}, { x: { references: ['var.x'] } })).toEqual(['x']);
    expect(pathsOf('terraform_data', ...sides((it) => [it]))).toEqual(['x']);
  });

  test("leads into any provider's block that the configuration shows", () => {
    expect(pathsOf('google_a', { x: [{ y: 1 }] }, { x: [{ y: 2 }] }, {}, { x: [{ y: {} }] })).toEqual(['x.y']);
  });

  test.each([
    [null, [], []],
    [{}, null, []],
    ['', null, []],
    [{ create: null }, null, []],
    [[{ y: false }], [{ y: null }], []],
    ['{"a": 1}', '{"a":1}', []],
    [[{ y: true }], [{ y: null }], ['x.y']],
    [[], [{}], ['x']],
    ['[{"essential": false}]', '[{}]', ['x']],
    ['{"spec": {}}', '{"spec": {"selector": {}}}', ['x']],
    [{ pods: [{ replicas: null }] }, { pods: [{ replicas: 0 }] }, ['x']],
    [[{ y: false }, { y: 1 }], [{ y: null }, { y: 1 }], []],
    [{ spec: {} }, { spec: { selector: {} } }, ['x']],
    [[{ y: 1 }, { y: 2 }], [{ y: 1 }, { y: 3 }], ['x']],
  ])('from %j to %j changes %j', (before, after, paths) => {
    expect(pathsOf('aws_a', { x: before }, { x: after })).toEqual(paths);
  });

  test('counts what is unknown, and not what only becomes sensitive', () => {
    expect(pathsOf('aws_a', { x: [{ y: null }] }, { x: [{}] }, { after_unknown: { x: [{ y: true }] } })).toEqual([
      'x.y',
    ]);
    expect(pathsOf('aws_a', { x: [] }, {}, { after_unknown: { x: true } })).toEqual(['x']);
    expect(pathsOf('aws_a', { x: 1 }, { x: 1 }, { after_sensitive: { x: true } })).toEqual([]);
  });
});

describe.each([18, 19, 20, 21])('the recipe for %d', (major) => {
  const rules = inCall(loadRecipe(`terraform-aws-eks-${major}`, '.'));

  test.each([
    ['aws_eks_cluster', 'version', '1.30', '1.31'],
    ['aws_eks_cluster', 'encryption_config', [], [{ resources: ['secrets'] }]],
    ['aws_eks_node_group', 'version', '1.30', '1.31'],
  ])('guards %s.%s, in its call alone', (type, name, before, after) => {
    const changes = ['m', 'n'].map((call) => update(`module.${call}.${type}.a`, { [name]: before }, { [name]: after }));
    expect(found(rules, ...changes)).toEqual([`update:module.m.${type}.a.${name}`]);
  });

  test('guards a self-managed group only if it refreshes its instances', () => {
    const group = (name, instance_refresh) =>
      update(
        `module.m.aws_autoscaling_group.${name}`,
        { launch_template: [{ version: '1' }], instance_refresh: [] },
        { launch_template: [{ version: '2' }], instance_refresh },
      );
    expect(found(rules, group('a', []), group('b', [{ strategy: 'Rolling' }]))).toEqual([
      'update:module.m.aws_autoscaling_group.b.launch_template',
    ]);
  });
});

describe('protect', () => {
  const address = 'module.m["k"].aws_a.b[0]';
  const edit = update(
    address,
    { size: 1, net: [{ open: true, port: 1 }], tags: { 'A.b': '1' } },
    { size: 2, net: [{ open: false, port: 1 }], tags: { 'A.b': '2' } },
  );

  test.each([
    ['aws_a.*.size', ['size']],
    ['module.m.aws_a.b.size', ['size']],
    ['module.*.aws_a.b[*].net[0].open', ['net.open']],
    ['*.aws_a.b.net.0.open', ['net.open']],
    ['aws_a.*.net.*.open', ['net.open']],
    ['aws_a.*.net', ['net']],
    ['aws_a.*.tags["A.b"]', ['tags["A.b"]']],
    ['aws_a.*.*', ['net.open', 'size', 'tags']],
    ['aws_a.*.net.port', []],
    ['aws_a.b.size', ['size']],
    ['aws_a.b[0].net[0]["open"]', ['net.open']],
    ['aws_a.b[1].size', []],
    ['module.n.aws_a.b.size', []],
  ])('%s finds %j', (pattern, attributes) => {
    expect(found({ protect: [pattern] }, edit)).toEqual(attributes.map((name) => `update:${address}.${name}`));
  });

  test('in a recipe is relative to the call', () => {
    expect(found(mine("protect: ['aws_a.b.size']"), edit)).toEqual([`update:${address}.size`]);
  });

  test('covers the resource of an attribute, unless the pattern may be one for keys', () => {
    const deletion = change('delete', 'aws_a.b', {}, null);
    expect(found({ protect: ['aws_a.*.size'] }, deletion)).toEqual(['delete:aws_a.b']);
    expect(found({ protect: ['aws_a.*.example.*'] }, deletion)).toEqual([]);
    expect(found({ protect: ['*.m_n.*.c'] }, change('delete', 'module.m_n.aws_a.b', {}, null))).toEqual([]);
  });

  test('reads no attribute into a pattern for addresses', () => {
    const patterns = `* *.* *.*.* aws_a aws_a.* aws_a.size module.m_n.* module.m_n.*.* module.*.aws_a.b[*] output.a_b
      module.m.module.n_o.aws_a.b data.aws_a.b aws_a.b["x.y"] aws_a.b["x.*.z"] aws_a.*.example.com"] *.aws_a.b`;
    expect(patterns.split(/\s+/).filter(attributePattern)).toEqual([]);
  });

  test.each([
    ['aws_a.*.Size', /names no attribute/],
    ['aws_a.b.', /names no attribute/],
    ['aws_a.*.net.*', /only against updates in place. Add "aws_a.\*"/],
    ['module.m.aws_a', /protects nothing/],
    ['aws_a.*.sise', /has no sise. Did you mean "size"/],
    ['aws_a.*.net.shut', /has no net.shut/],
    ['aws_a.*.net.port', /^$/],
    ['aws_a.*.tags.Other', /^$/],
    ['aws_a', /^$/],
  ])('%s is warned of with %s', (pattern, words) => {
    const [patterns, plan] = [[pattern], planOf([edit])];
    const all = [doubtsOnPatterns(patterns), unknownAttributes(patterns, plan)];
    expect(all.flat().join('\n')).toMatch(words);
  });
});

test.each([
  ['aws_a.version', 'version'],
  ['aws_a[*].net', 'net,net'],
  ['aws_a.net[0].is_open', 'net.is_open'],
  ['aws_a.*.is_open', 'net.is_open'],
  ['module.m.aws_a.is_open', 'net.is_open'],
  ['*.is_open', 'net.is_open'],
  ['aws_a.*.port', 'perhaps net.port'],
  ['*.version', 'perhaps version'],
  ['module.m.aws_a.b.version', 'perhaps version'],
  ['module.m.aws_a.b[1].version', ''],
  ['aws_a.policy', ''],
  ['aws_a.b.version', ''],
  ['aws_a.c.version', ''],
  ['aws_z.version', ''],
])('the pattern %s nearly names "%s"', (pattern, expected) => {
  const address = 'module.m.module.n.aws_a.b[0]';
  const values = (it) => ({ version: it, policy: it, net: [{ is_open: it, port: it }] });
  const { changes } = judgePlan(planOf([update(address, values(1), values(2))]));
  const misses = nearMisses(pattern, changes, ['aws_a.policy']);
  expect(misses.map(({ meant, isDoubtful }) => meant.replace(`${address}.`, isDoubtful ? 'perhaps ' : '')).join()).toBe(
    expected,
  );
});

test.each([
  ['aws_a.is_open', ['net', 'tags'], ['aws_a.b.net']],
  ['aws_a.*.is_open', ['net'], ['aws_a.b.net']],
  ['aws_a.*.other_net.is_open', ['net'], []],
  ['aws_c.is_open', ['net'], []],
])('an older report may hide %s in %j', (pattern, attributes, expected) => {
  const misses = nearMisses(pattern, [{ address: 'aws_a.b', action: 'update', attributes }], []);
  expect(misses).toMatchObject(expected.map((meant) => ({ meant, isDoubtful: true, isUnseen: true })));
});

describe('a pair', () => {
  const rule = (more) => ({
    security_group_id: 'g',
    type: 'egress',
    protocol: '-1',
    from_port: 0,
    to_port: 0,
    ...more,
  });
  const [RULE, OPEN, SOURCE] = ['aws_security_group_rule', { cidr_blocks: ['c'] }, { source_security_group_id: true }];
  const attachment = { role: 'r', policy_arn: 'p' };
  const map = (namespace) => ({ metadata: [{ name: 'n', namespace }] });
  const ATTACHMENT = 'aws_iam_role_policy_attachment';

  test.each([
    ['delete', 'aws_iam_role', { name: 'n' }, { name: 'n' }, {}, 'same-name'],
    ['forget', 'aws_s3_bucket', { bucket: 'n' }, { bucket: 'n' }, {}, 'same-name'],
    ['forget', 'aws_db_instance', { identifier: 'n', name: 'a' }, { identifier: 'n', name: 'b' }, {}, 'same-name'],
    ['forget', 'aws_security_group', { name: 'n', vpc_id: 'a' }, { name: 'n' }, { vpc_id: true }, 'same-name'],
    ['forget', 'kubernetes_config_map', map('a'), map('a'), {}, 'same-name'],
    ['forget', 'aws_iam_instance_profile', { name: 'n', role: 'a' }, { name: 'n', role: 'b' }, {}, 'same-name'],
    ['delete', ATTACHMENT, attachment, attachment, {}, 'reattach'],
    ['forget', 'aws_iam_role_policy', { name: 'n', role: 'a' }, { name: 'n', role: 'b' }, {}, undefined],
    ['forget', 'kubernetes_config_map', map('a'), map('b'), {}, undefined],
    ['forget', 'aws_security_group', { name: 'n', vpc_id: 'a' }, { name: 'n', vpc_id: 'b' }, {}, undefined],
    ['delete', 'aws_route53_record', { name: 'n', type: 'A' }, { name: 'n', type: 'TXT' }, {}, undefined],
    ['forget', 'aws_iam_role', { name: 'n1', name_prefix: 'n' }, { name_prefix: 'n' }, { name: true }, undefined],
    ['delete', 'aws_s3_object', { bucket: 'n', key: 'a' }, { bucket: 'n', key: 'b' }, {}, undefined],
    ['forget', ATTACHMENT, attachment, attachment, {}, undefined],
    ['delete', ATTACHMENT, attachment, { role: 'r' }, { policy_arn: true }, 'reattach'],
    ['delete', ATTACHMENT, attachment, { role: 's' }, { policy_arn: true }, undefined],
    ['delete', RULE, rule(OPEN), rule(OPEN), SOURCE, 'same-name'],
    ['delete', RULE, rule(OPEN), rule({ self: true }), SOURCE, undefined],
    ['forget', RULE, rule({ source_security_group_id: 's' }), rule({}), SOURCE, undefined],
    ['forget', 'aws_eks_access_entry', { principal_arn: 'a' }, { principal_arn: 'a' }, {}, 'same-name'],
    ['forget', 'kubernetes_config_map_v1_data', map('a'), map('a'), {}, undefined],
    ['delete', 'kubernetes_config_map_v1_data', map('a'), map('a'), {}, 'same-name'],
  ])('%s %s %j, create %j with unknown %j: %s', (action, type, before, after, after_unknown, kind) => {
    const changes = [
      change(action, `module.m.${type}.old`, before, null),
      change('create', `module.m.${type}.new`, null, after, { after_unknown }),
    ];
    expect(found(mine(), ...changes)).toEqual(kind ? [`${kind}:module.m.${type}.old`] : []);
  });

  test('is none where a new role explains the unknown one', () => {
    const changes = [
      change('delete', `module.m.${ATTACHMENT}.old`, attachment, null),
      change('create', `module.m.${ATTACHMENT}.new`, null, { policy_arn: 'p' }, { after_unknown: { role: true } }),
    ];
    const withRole = (call) => found(mine(), ...changes, change('create', `module.${call}.aws_iam_role.a`, null, {}));
    expect([withRole('m'), withRole('n')]).toEqual([[], [`reattach:module.m.${ATTACHMENT}.old`]]);
  });

  test('is of one type, and has a half in the call', () => {
    const pair = (old, made) => [
      change('delete', old, { name: 'n' }, null),
      change('create', made, null, { name: 'n' }),
    ];
    expect(found(mine(), ...pair('aws_a.b', 'module.m.aws_a.b'))).toEqual(['same-name:aws_a.b']);
    expect(found(mine(), ...pair('aws_a.b', 'aws_a.c'))).toEqual([]);
    expect(found(mine(), ...pair('aws_a.b', 'module.m.aws_z.b'))).toEqual([]);
  });

  test('is one replacement only for an attachment', () => {
    const replaced = (type, values) => change('create delete', `module.m.${type}.a`, values, values);
    expect(found(mine(), replaced(ATTACHMENT, attachment), replaced('aws_a', { name: 'n' }))).toEqual([
      `reattach:module.m.${ATTACHMENT}.a`,
    ]);
  });
});

describe('accept', () => {
  const deletion = change('delete', 'aws_a.b["k"]', {}, null);

  test('takes a name whose quotes a shell removed, and no pattern', () => {
    const accept = ['delete:aws_a.b[k]', '*', 'delete:aws_a.b'];
    const { violations, accepted } = guardPlan(judgePlan(planOf([deletion])), { protect: ['*'], accept });
    expect(violations).toEqual([]);
    expect(unusedAccepts(accept, accepted)).toEqual(
      accept.slice(1).map((item) => expect.stringContaining(`"${item}"`)),
    );
  });

  test.each([{ errored: true }, { complete: false }])('never passes a plan with %j', (fault) => {
    const accept = ['delete:aws_a.b["k"]', '', 'error', 'incomplete', 'undefined'];
    const result = guardPlan(judgePlan(planOf([deletion], fault)), { protect: ['*'], accept });
    expect(result).toMatchObject({ violations: [{ address: '' }], accepted: [] });
  });
});

test("with no recipe, a unit's own outputs pass, and Google Cloud's tags do not", () => {
  const tagged = ['aws_a.b', 'google_a.b'].map((address) => update(address, { tags: ['a'] }, { tags: ['b'] }));
  const output_changes = { gone: { actions: ['delete'], before: 1 }, none: { actions: ['update'], before: 1 } };
  expect(guardPlan(judgePlan(planOf(tagged, { output_changes })), { callsWithoutRecipe: [''] })).toMatchObject({
    violations: [{ name: 'update:google_a.b.tags' }],
    nullOutputs: ['output.none'],
  });
});
