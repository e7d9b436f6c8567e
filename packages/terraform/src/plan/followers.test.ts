import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { findingOf } from './findings.ts';
import { parsePlan, readPlanFile } from './plan-json.ts';
import { judgePlan } from './verdict.ts';

const judge = (name: string) => judgePlan(readPlanFile(fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))));
const judgeJson = (plan: object) =>
  judgePlan(parsePlan(JSON.stringify({ format_version: '1.2', planned_values: {}, ...plan }), 'plan.json'));

test('on the AWS provider, each change has its true finding, and a follower names only what it follows from', () => {
  const plan = judge('aws/by-hand.json');
  expect(plan.changes.map((change) => [change.address, findingOf(change, plan), ...(change.follows ?? [])])).toEqual([
    ['aws_dynamodb_table.orders', 'deleted'],
    ['aws_iam_role.app', 'manual'],
    ['aws_security_group.web', 'manual'],
    ['aws_sns_topic.alerts', 'manual'],
    ['aws_ssm_parameter.password', 'manual'],
    ['module.access.aws_iam_policy.read', 'manual', 'aws_dynamodb_table.orders'],
    ['module.access.data.aws_iam_policy_document.read', 'manual', 'aws_dynamodb_table.orders'],
    ['output.delay', 'manual', 'aws_sqs_queue.jobs'],
    ['output.table', 'manual', 'aws_dynamodb_table.orders'],
    ['output.target_group', 'harmless'],
  ]);
});

test('a merged change is not taken for one by hand, on the same resource or on another with the same values', () => {
  const told = judge('aws-mixed/plan.json').changes.map(({ address, cause, partlyUnapplied, follows = [] }) =>
    [address, cause, ...(partlyUnapplied ? ['in part'] : []), ...follows].join(' '),
  );
  expect(told).toEqual(
    expect.arrayContaining([
      'aws_security_group.mixed manual in part',
      'aws_sns_topic.ign unapplied',
      'terraform_data.b unapplied',
      'terraform_data.own unapplied',
      'terraform_data.passes manual aws_sns_topic.src',
      'terraform_data.waits manual aws_security_group.gone',
    ]),
  );
});

test('what was taken out of the code is unapplied, even if it has drifted', () => {
  const { changes } = judgeJson({
    resource_drift: [{ address: 'a.a', change: { actions: ['update'], before: { n: 1 }, after: { n: 2 } } }],
    resource_changes: [{ address: 'a.a', change: { actions: ['delete'], before: { n: 2 } } }],
  });
  expect(changes[0]?.cause).toBe('unapplied');
});

const CREATED = { address: 'a.new', change: { actions: ['create'], after: {}, after_unknown: { id: true } } };

test.each([
  ['it only creates', { resource_changes: [CREATED] }, true],
  ['it imports too', { resource_changes: [CREATED, { address: 'a.b', change: { actions: ['no-op'] } }] }, undefined],
  ['it has only outputs', { output_changes: { a: { actions: ['create'] } } }, undefined],
])('whether a state with no resource is called empty if %s', (_, plan, isEmpty) => {
  expect(judgeJson(plan).emptyState).toBe(isEmpty);
});

test.each(['out-of-band', 'unapplied-create'])('the state of %s is not empty', (name) => {
  expect(judge(`terraform/${name}.json`).emptyState).toBeUndefined();
});

test.each([
  [{ before: { tags: null }, after: { tags: {} } }, 'harmless'],
  [{ before: { tags: null }, after: { tags: { a: '' } } }, 'unapplied'],
  [{ before: { tags: null }, after: { tags: {} }, after_unknown: { id: true } }, 'unapplied'],
  [{ before: 'a', after: 'a', after_sensitive: true }, 'unapplied'],
])('an output that goes %j is %s', (change, finding) => {
  const plan = judgeJson({ output_changes: { a: { actions: ['update'], ...change } } });
  expect(findingOf(plan.changes[0]!, plan)).toBe(finding);
});

const refers = (...references: string[]) => ({ references });
const WAITS = {
  actions: ['update'],
  before: { arn: 'old', size: 1 },
  after: { size: 1 },
  after_unknown: { arn: true },
};

/** `a.gone` was deleted by hand, and `a.new` was never applied. */
function followerOf(expression: object, change: object = WAITS) {
  const call = { expressions: { x: expression }, module: { outputs: { y: { expression: refers('var.x') } } } };
  const user = { address: 'b.user', expressions: { arn: refers('module.m.y', 'module.m') } };
  return judgeJson({
    resource_drift: [{ address: 'a.gone[0]', change: { actions: ['delete'], before: { id: 'old' } } }],
    resource_changes: [{ ...CREATED, address: 'a.gone[0]' }, CREATED, { address: 'b.user', change }],
    configuration: { root_module: { resources: [user], module_calls: { m: call } } },
  }).changes.at(-1);
}

test('a follower is found through a module, unless it also has a reason of its own', () => {
  const gone = refers('a.gone[0].id', 'a.gone[0]', 'a.gone');
  expect(followerOf(gone)).toMatchObject({ cause: 'manual', follows: ['a.gone[0]'] });
  expect(followerOf(gone, { ...WAITS, after: { size: 2 } })?.cause).toBe('unapplied');
  expect(followerOf(refers('a.gone', 'a.new'))?.cause).toBe('unapplied');
  expect(followerOf(refers('local.a'))?.cause).toBe('unapplied');
});

test("a data source follows what its module's depends_on names", () => {
  const edited = { address: 'module.a.a.a', change: { actions: ['update'], before: { n: 1 }, after: { n: 2 } } };
  const call = { depends_on: ['module.a'], module: { resources: [{ address: 'data.b.b' }] } };
  const { changes } = judgeJson({
    resource_drift: [{ ...edited, change: { actions: ['update'], before: { n: 2 }, after: { n: 1 } } }],
    resource_changes: [edited, { address: 'module.b.data.b.b', change: { actions: ['read'] } }],
    configuration: { root_module: { module_calls: { b: call } } },
  });
  expect(changes[1]).toMatchObject({ cause: 'manual', follows: ['module.a.a.a'] });
});
