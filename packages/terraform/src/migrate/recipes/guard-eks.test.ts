import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { makeReport } from '../../plan/make-report.ts';
import { readPlanFile } from '../../plan/plan-json.ts';
import { fingerprintOf } from '../../plan/report.ts';
import { judgePlan } from '../../plan/verdict.ts';
import { guardPlan } from './guard.ts';
import { loadRecipe } from './load.ts';

// Plans of the real terraform-aws-eks and the real AWS provider, cut down to their changes.
const judged = (name, disclosure = {}) =>
  judgePlan(readPlanFile(fileURLToPath(new URL(`../../plan/fixtures/eks/${name}.json`, import.meta.url))), disclosure);
const reportOf = (name, disclosure = {}) =>
  JSON.parse(JSON.stringify(makeReport('eks', 0, { ...judged(name, disclosure), commit: '' })));
const rulesFor = (name) => ({
  recipes: [{ recipe: loadRecipe(`terraform-aws-eks-${name.slice(0, 2)}`, '.'), calls: ['module.eks'] }],
});
const namesOf = ({ violations }) => violations.map(({ name }) => name);
function older(report) {
  const changes = report.changes.map(({ changedPaths, blocks, createdAgainAs, turnsNull, ...change }) => change);
  return { ...report, changes };
}

const CLUSTER = 'module.eks.aws_eks_cluster.this[0]';
const GROUP = 'module.eks.module.eks_managed_node_group["main"].aws_eks_node_group.this[0]';
const PROFILE = 'same-name:module.eks.module.fargate.aws_eks_fargate_profile.this["batch"]';
const POLICY = 'aws_iam_role_policy_attachment.this["arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy"]';

describe.each([
  ['18-unaided', expect.arrayContaining([`replace:${CLUSTER}`]), /aws_eks_cluster.this\[0\], forced by role_arn/],
  ['18-migrated', [PROFILE], /forgets .* under the same name/],
  ['18-keepnodes', [PROFILE], /forgets .* under the same name/],
  [
    '19-migrated',
    [
      `update:${CLUSTER}.vpc_config.endpoint_public_access`,
      `update:${CLUSTER}.vpc_config.endpoint_private_access`,
      `reattach:module.eks.module.fargate_profile["batch"].${POLICY}`,
    ],
    /locks out .* the input cluster_endpoint_public_access/,
  ],
  ['20-migrated', [`update:${CLUSTER}.access_config.authentication_mode`], /cannot be undone.* authentication_mode/],
  [
    '21-migrated',
    [
      'delete:module.eks.aws_iam_role_policy_attachment.this["AmazonEKSVPCResourceController"]',
      `update:${GROUP}.release_version`,
      `update:${GROUP}.launch_template`,
    ],
    /Every node .* is replaced/,
  ],
])('%s', (name, names, words) => {
  const result = guardPlan(judged(name), rulesFor(name));

  test('fails for the right reasons', () => {
    expect(namesOf(result)).toEqual(names);
    expect(result.violations.map(({ message }) => message).join('\n')).toMatch(words);
    expect(result.nullOutputs).toEqual(name === '19-migrated' ? ['output.cluster'] : []);
  });

  test('fails alike through a report, whatever drift is ignored', () => {
    const ignoreDrift = ['*', '*.vpc_config.*', '*.access_config.*', '*.launch_template.*'];
    expect(guardPlan(reportOf(name, { ignoreDrift }), rulesFor(name))).toEqual(result);
  });

  test('passes once every name is accepted, and no sooner', () => {
    const accepting = (accept) => guardPlan(reportOf(name), { ...rulesFor(name), accept });
    expect(accepting(namesOf(result))).toMatchObject({ violations: [], accepted: result.violations });
    expect(accepting(namesOf(result).slice(1)).violations).toEqual(result.violations.slice(0, 1));
  });

  test('has a report with its old fingerprint, and with no value', () => {
    const report = reportOf(name);
    expect(report.fingerprint).toBe(fingerprintOf(older(report).changes));
    expect(JSON.stringify([report, result])).not.toMatch(/prod|123456789012|CONFIG_MAP|1\.30|0\.0\.0\.0/);
  });
});

test('with an older report, any change to the block counts, and the message says why', () => {
  const { violations } = guardPlan(older(reportOf('19-migrated')), rulesFor('19'));
  expect(violations.flatMap(({ attribute }) => attribute ?? [])).toEqual(
    ['endpoint_public_access', 'endpoint_private_access', 'public_access_cidrs'].map((name) => `vpc_config.${name}`),
  );
  expect(violations.find(({ attribute }) => attribute)?.message).toMatch(
    /may change .* Any change to vpc_config counts, because an older release/,
  );
});

test('an older report that may hide a pair must be planned again, and no other', () => {
  const guarded = (name, rules = rulesFor(name)) => guardPlan(older(reportOf(name)), rules).violations;
  expect(guarded('18-migrated')).toEqual([
    { address: '', action: 'incomplete', message: expect.stringContaining('Plan again') },
  ]);
  expect(guarded('18-migrated', { protect: ['aws_eks_cluster'] })).toEqual([]);
  expect(guarded('18-migrated', { recipes: [{ ...rulesFor('18').recipes[0], calls: ['module.other'] }] })).toEqual([]);
  expect(guarded('20-migrated').map(({ action }) => action)).toEqual(['update']);
});

test('with no recipe, all but moves, creations and tags are violations', () => {
  const names = namesOf(guardPlan(judged('21-migrated'), { callsWithoutRecipe: ['module.eks'] }));
  expect(names.map((name) => name.replace(/module\.eks\.(module\.[^.]+\.)?/, ''))).toEqual([
    'delete:aws_iam_policy.custom[0]',
    'delete:aws_iam_role_policy_attachment.custom[0]',
    'delete:aws_iam_role_policy_attachment.this["AmazonEKSVPCResourceController"]',
    'replace:time_sleep.this[0]',
    'update:aws_security_group_rule.node["ingress_self_coredns_udp"].description',
    'update:aws_eks_node_group.this[0].launch_template.version',
    'update:aws_eks_node_group.this[0].release_version',
    'update:aws_launch_template.this[0].default_version',
    'update:aws_launch_template.this[0].latest_version',
    'update:aws_launch_template.this[0].metadata_options.http_put_response_hop_limit',
    'update:aws_launch_template.this[0].monitoring',
  ]);
  expect(namesOf(guardPlan(judged('18-keepnodes'), { callsWithoutRecipe: ['module.eks'] }))).toContain(PROFILE);
  expect(namesOf(guardPlan(judged('21-migrated'), { callsWithoutRecipe: ['module.other'] }))).toEqual([]);
});
