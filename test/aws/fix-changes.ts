import { ACCOUNT } from './fix-repository.ts';
import { REGION } from './moto.ts';

export const TOKEN = 'PLANTED-in-a-variable';

type Call = [service: string, operation: string, parameters: object];

/** What someone did, to which resource, and by which calls. */
type HandChange = [what: string, address: string, ...calls: Call[]];

const topic = (name: string): string => `arn:aws:sns:${REGION}:${ACCOUNT}:${name}`;
const keep = (logGroupName: string, retentionInDays: number): Call => [
  'logs',
  'put_retention_policy',
  { logGroupName, retentionInDays },
];
const tag = (logGroupName: string, tags: object): Call => ['logs', 'tag_log_group', { logGroupName, tags }];
const title = (name: string, AttributeValue: string): Call => [
  'sns',
  'set_topic_attributes',
  { TopicArn: topic(name), AttributeName: 'DisplayName', AttributeValue },
];
const rule = (verb: string, GroupName: string, port: number, CidrIp: string): Call => [
  'ec2',
  `${verb}_security_group_ingress`,
  { GroupName, IpPermissions: [{ IpProtocol: 'tcp', FromPort: port, ToPort: port, IpRanges: [{ CidrIp }] }] },
];
const document = (...statements: object[]): string =>
  JSON.stringify({ Version: '2012-10-17', Statement: statements.map((each) => ({ Effect: 'Allow', ...each })) });
const policy = (PolicyName: string, ...statements: object[]): Call => [
  'iam',
  'put_role_policy',
  { RoleName: 'app', PolicyName, PolicyDocument: document(...statements) },
];

const [LOGS, WEB, ROLE, TABLE] = [
  'aws_cloudwatch_log_group',
  'aws_security_group.web',
  'aws_iam_role.app',
  'aws_dynamodb_table.orders',
];

export const FIXABLE: HandChange[] = [
  ['a number', `${LOGS}.app`, keep('app', 365)],
  ['a new tag', `${LOGS}.app`, tag('app', { 'cost:center': 'a/b 42' })],
  ['a changed tag', `${LOGS}.app`, tag('app', { Team: 'payments' })],
  ['a removed tag', `${LOGS}.app`, ['logs', 'untag_log_group', { logGroupName: 'app', tags: ['Old'] }]],
  ['an attribute that the code lacks', 'aws_sns_topic.alerts', title('alerts', 'Say "${hi}" %{x} $${y}')],
  [
    'a first tag',
    'aws_sns_topic.alerts',
    ['sns', 'tag_resource', { ResourceArn: topic('alerts'), Tags: [{ Key: 'Owner', Value: 'ana' }] }],
  ],
  ['a new rule', WEB, rule('authorize', 'web', 22, '0.0.0.0/0')],
  ['a removed rule', WEB, rule('revoke', 'web', 80, '10.9.0.0/16')],
  ["an item in a rule's list", WEB, rule('authorize', 'web', 443, '10.1.0.0/16')],
  ['a duration', ROLE, ['iam', 'update_role', { RoleName: 'app', MaxSessionDuration: 7200 }]],
  [
    'a second principal, where the code has a string',
    ROLE,
    [
      'iam',
      'update_assume_role_policy',
      {
        RoleName: 'app',
        PolicyDocument: document({
          Action: 'sts:AssumeRole',
          Principal: { Service: ['lambda.amazonaws.com', 'ec2.amazonaws.com'] },
        }),
      },
    ],
  ],
  [
    'an action and a statement in jsonencode',
    'aws_iam_role_policy.app',
    policy(
      'app',
      { Action: 's3:GetObject', Resource: 'arn:aws:s3:::home/${aws:username}/*' },
      { Action: ['sns:Subscribe', 'sns:Publish'], Resource: topic('alerts') },
    ),
  ],
  [
    'an action taken from a heredoc',
    'aws_iam_role_policy.logs',
    policy('logs', { Action: 'logs:PutLogEvents', Resource: '*' }),
  ],
  [
    'a capacity',
    TABLE,
    [
      'dynamodb',
      'update_table',
      { TableName: 'orders', ProvisionedThroughput: { ReadCapacityUnits: 20, WriteCapacityUnits: 5 } },
    ],
  ],
  [
    'a flag in a nested block',
    TABLE,
    [
      'dynamodb',
      'update_continuous_backups',
      { TableName: 'orders', PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } },
    ],
  ],
  ['a number from the var file that wins', `${LOGS}.audit`, keep('audit', 180)],
  ['a tag beside shared ones in merge', `${LOGS}.audit`, tag('audit', { Ticket: 'OPS-1' })],
  ['a number from each.value', `${LOGS}.each["web"]`, keep('web', 60)],
  ['a string from a local', 'aws_sns_topic.deploys', title('deploys', 'Releases')],
  [
    'a tag on top of a shared local',
    'aws_sns_topic.deploys',
    ['sns', 'tag_resource', { ResourceArn: topic('deploys'), Tags: [{ Key: 'Pager', Value: 'on' }] }],
  ],
  ['a rule of a dynamic block', 'aws_security_group.db', rule('authorize', 'db', 6379, '10.2.0.0/16')],
  ["a remote module's argument", `module.builds.${LOGS}.this`, keep('builds', 30)],
  ['an argument that the call leaves out', `module.tests.${LOGS}.this`, keep('tests', 5)],
  ['a tag through a module', `module.tests.${LOGS}.this`, tag('tests', { Flaky: 'true' })],
  ["a Terragrunt unit's input", `${LOGS}.this`, keep('batch', 400)],
];

export const UNFIXABLE: HandChange[] = [
  [
    'a secret',
    'aws_ssm_parameter.password',
    ['ssm', 'put_parameter', { Name: 'password', Type: 'SecureString', Value: 'PLANTED-by-hand', Overwrite: true }],
  ],
  ["a tag that holds a secret's text", `${LOGS}.leaky`, tag('leaky', { Note: `use ${TOKEN}` })],
  ['a tag that a shared module spells out', `${LOGS}.this`, tag('batch', { Module: 'mine' })],
  ['a deletion', `${LOGS}.gone`, ['logs', 'delete_log_group', { logGroupName: 'gone' }]],
];
