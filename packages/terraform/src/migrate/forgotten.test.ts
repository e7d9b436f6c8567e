import { expect, test } from '@jest/globals';
import { parsePlan } from '../plan/plan-json.ts';
import { forgottenBy } from './forgotten.ts';

const forget = (name, before) => ({
  address: `module.eks.${name}`,
  change: { actions: ['forget'], before, after: null },
});
const stay = (name, after, more = {}) => ({
  address: `module.eks.${name}`,
  change: { actions: ['no-op'], before: after, after, ...more },
});
const listFor = (...changes) =>
  forgottenBy(parsePlan(JSON.stringify({ format_version: '1.2', resource_changes: changes }), 'plan'), ['module.eks']);

const ROLE = { id: 'SECRET-role', name: 'SECRET-role', arn: 'arn:aws:iam::1:role/SECRET-role' };
const OLD = [
  forget('aws_iam_role.workers', ROLE),
  forget('aws_iam_role_policy_attachment.workers', { role: ROLE.name, policy_arn: 'arn:policy' }),
  forget('aws_iam_policy.own', { arn: 'arn:policy' }),
  forget('aws_security_group.workers', { id: 'sg-workers' }),
  forget('aws_security_group_rule.both', { security_group_id: 'sg-cluster', source_security_group_id: 'sg-workers' }),
  forget('aws_autoscaling_group.old', { name: 'old', role: ROLE.arn }),
  stay('aws_security_group.cluster', {
    id: 'sg-cluster',
    ingress: [{ groups: ['sg-workers'] }],
    tags: { Name: 'old' },
  }),
];
const kept = ({ toKeep }) => toKeep.map(({ address }) => address.replace('module.eks.', ''));

test('what nothing uses is there to delete', () => {
  expect(listFor(...OLD)).toEqual({ toDelete: OLD.slice(0, -1).map(({ address }) => address), toKeep: [] });
});

test("a kept node group keeps its role, the role's policies, and nothing that merely uses the role", () => {
  const list = listFor(...OLD, stay('aws_eks_node_group.this', { node_role_arn: ROLE.arn }));
  expect(kept(list)).toEqual(['aws_iam_role.workers', 'aws_iam_role_policy_attachment.workers', 'aws_iam_policy.own']);
  expect(list.toKeep[0].why).toBe('module.eks.aws_eks_node_group.this uses it.');
  expect(list.toDelete).toContain('module.eks.aws_autoscaling_group.old');
  expect(JSON.stringify(list)).not.toContain('SECRET');
});

test('a group is kept by way of a kept template, and where an update leaves the value open', () => {
  const template = forget('aws_launch_template.old', { id: 'lt-1', interfaces: [{ groups: ['sg-workers'] }] });
  const open = { actions: ['update'], before: { template: [{ id: 'lt-1' }] }, after_unknown: { template: true } };
  expect(kept(listFor(...OLD, template, stay('aws_eks_node_group.this', {}, open)))).toEqual([
    'aws_security_group.workers',
    'aws_security_group_rule.both',
    'aws_launch_template.old',
  ]);
});

test("a policy's text, a rule of a managed group and aws-auth", () => {
  const list = listFor(
    ...OLD,
    forget('aws_security_group_rule.egress', { security_group_id: 'sg-cluster' }),
    forget('aws_iam_role.named', { arn: 'arn:named' }),
    stay('aws_kms_key.this', { policy: '{"Principal":"arn:named"}' }),
    {
      ...forget('kubernetes_config_map.aws_auth_forgotten[0]', { data: { mapRoles: ROLE.arn } }),
      previous_address: 'module.eks.kubernetes_config_map.aws_auth[0]',
    },
  );
  expect(kept(list)).toEqual([
    'aws_security_group_rule.egress',
    'aws_iam_role.named',
    'kubernetes_config_map.aws_auth[0]',
  ]);
});

test('what is forgotten outside the call is not listed, and keeps what it uses', () => {
  const list = listFor(OLD[0], { ...forget('', { role: ROLE.arn }), address: 'aws_lambda_function.handed_over' });
  expect([list.toDelete, kept(list)]).toEqual([[], ['aws_iam_role.workers']]);
});

test('what is created again under its name is live, and so is what it uses', () => {
  const profile = { fargate_profile_name: 'batch', pod_execution_role_arn: ROLE.arn };
  const created = stay('aws_eks_fargate_profile.new', { fargate_profile_name: 'batch' }, { actions: ['create'] });
  const list = listFor(OLD[0], forget('aws_eks_fargate_profile.old', profile), created);
  expect([list.toDelete, list.toKeep.length]).toEqual([[], 2]);
});

test.each(['aws_route', 'aws_lambda_permission', 'aws_s3_bucket_versioning'])('%s stays with its holder', (type) => {
  expect(listFor(forget(`${type}.a`, { of: 'id-1' }), stay('aws_any.a', { id: 'id-1' })).toDelete).toEqual([]);
});
