import { expect, test } from '@jest/globals';
import { diagnose } from './diagnostics.ts';

const publicSummary = (stderr: string) => diagnose(stderr, '/', '.').summary;

test.each([
  ['Error: reading secret (SECRET): not found\n', /withheld/],
  ['Error: Invalid index SECRET\n', /withheld/],
  ['panic: SECRET', /withheld/],
  ['Error: Invalid index\n\n  on main.tf line 1:\n   1: a = forbidden["SECRET"]', /^Invalid index\. /],
  ['Error: validating SECRET: api error ExpiredToken', /^The credentials have expired\. /],
  ['Error: No valid credential sources found', /missing or not valid/],
  ['Error: Invalid provider configuration\n\nError: No valid credential sources found', /missing or not valid/],
  ['Error: Invalid provider configuration\n', /^Invalid provider configuration\. /],
  [
    'Error: Failed to resolve provider packages\n\nCould not resolve provider acme/cloud: no available releases\nmatch',
    /^No release of the provider acme\/cloud fits/,
  ],
  [
    'Error: No valid credential sources found\n\nError: No OpenIDConnect provider found in SECRET',
    /does not know GitHub/,
  ],
  ['Error: InvalidIdentityToken: Incorrect token\naudience', /^AWS refused the audience/],
  ['Error: AccessDenied: SECRET is not authorized to perform: sts:AssumeRole on SECRET', /the state's code assumes/],
  [
    'Error: {"error":"unauthorized_client"}: SECRET is rejected by the attribute condition.',
    /^Google Cloud refused the OIDC/,
  ],
  ["Error: Permission 'iam.serviceAccounts.getAccessToken' denied on SECRET", /workloadIdentityUser/],
  ['Error: AADSTS700213: No matching federated identity record found for SECRET', /^Azure refused/],
  ["Error: unauthorized_client: AADSTS700016: Application with identifier 'SECRET'", /^Azure does not know/],
  ['Warning: throttled\n\nError: reading SECRET: AccessDenied', /^Access was denied\. /],
  ['│ Error: Get "SECRET": dial tcp: connection\n│ refused', /^A server could not be reached\. /],
  ["version '1.5.7' is not installed (set by .terraform-version)", /another version/],
])('%j is published as %s', (stderr, summary) => {
  expect(publicSummary(stderr)).toMatch(summary);
  expect(publicSummary(stderr)).not.toContain('SECRET');
});

const at = (subject: string): string => `\n\n  with ${subject},\n  on main.tf line 1, in block:\n   1: block {\n\n`;
const WORKSPACES = 'Error: Failed to get existing workspaces:';
const REFUSAL = 'User: arn:aws:iam::1:user/ci is not authorized to perform:';

test.each([
  [`${WORKSPACES} querying Cloud Storage failed: storage: bucket doesn't exist`, 'The state bucket does not exist.'],
  [
    `${WORKSPACES} containers.Client#ListBlobs: Status=404 Code="ContainerNotFound"`,
    'The state bucket does not exist.',
  ],
  [
    `${WORKSPACES} Error retrieving keys for Storage Account "SECRET": Code="ResourceGroupNotFound"`,
    'The state bucket does not exist.',
  ],
  [
    "Error: BucketRegionError: incorrect region, the bucket is not in 'SECRET' region",
    'The region is missing or wrong.',
  ],
  [
    'Error: Unable to access object "SECRET": operation error S3: HeadObject, https response error StatusCode: 403, api error Forbidden: Forbidden',
    'Access was denied: "s3:GetObject".',
  ],
  [
    `Error: reading EC2 VPC: api error UnauthorizedOperation: ${REFUSAL} ec2:DescribeVpcs because no policy allows it${at('module.a["b.c"].aws_vpc.main')}`,
    'Access was denied: "ec2:DescribeVpcs".',
  ],
  [
    `${WORKSPACES} googleapi: Error 403: SECRET does not have storage.objects.list access to SECRET., forbidden`,
    'Access was denied: "storage.objects.list".',
  ],
  [
    `Error: googleapi: Error 403: Required 'compute.networks.get' permission for 'SECRET', forbidden${at('google_compute_network.a')}`,
    'Access was denied: "compute.networks.get".',
  ],
  [
    `Error: Code="AuthorizationFailed" Message="The client 'SECRET' does not have authorization to perform action 'Microsoft.Resources/deployments/exportTemplate/action' over scope 'SECRET'"${at('azurerm_resource_group.a')}`,
    'Access was denied: "Microsoft.Resources/deployments/exportTemplate/action".',
  ],
  [
    'Error: googleapi: Error 403: Compute Engine API has not been used in project SECRET',
    'A Google Cloud API is turned off.',
  ],
  ['Error: googleapi: Error 403: Rate Limit Exceeded', 'A rate limit was reached.'],
  [
    `Error: SECRET${at('provider["registry.terraform.io/acme/cloud"].eu')}`,
    'A provider could not be configured: "cloud".',
  ],
  ['Error: Error refreshing state: Unexpected HTTP response code 418', 'The backend answered with an error: "418".'],
  ['Error: Error refreshing state: Unexpected HTTP response code 503', 'A server reported a fault of its own.'],
])('%j is published as %s', (stderr, summary) => {
  expect(publicSummary(stderr).slice(0, summary.length)).toBe(summary);
  expect(publicSummary(stderr)).not.toContain('SECRET');
});

test.each([
  [
    'a value that a provider echoes',
    `Error: reading Role (${REFUSAL} s3:GetSecret ): AccessDenied${at('aws_iam_role.a')}`,
  ],
  ["a program's output", `Error: External Program Execution Failed${at('data.external.a')}${REFUSAL} s3:GetSecret`],
  [
    'an error inside an error',
    `Error: failed${at('data.external.a')}Error: Unsupported argument\n\nAn argument named "secret" is not expected here.`,
  ],
  [
    'a provider inside an error',
    'Error: failed\n\nError: Could not resolve provider a/secret: no available releases match',
  ],
  [
    "a precondition's message",
    'Error: Resource precondition failed\n\nCould not resolve provider a/secret: no available releases match',
  ],
  [
    'the source',
    'Error: Unsupported argument\n\n  on a.tf line 1:\n   1: An argument named "secret" is not expected here',
  ],
  [
    "a key of an output's map",
    'Error: Unsupported attribute\n\n  on a.tf line 1:\n   1: a = module.db.users.secret\n\nThis object does not have an attribute named "secret".',
  ],
])('no name is taken from %s', (_, stderr) => {
  expect(publicSummary(stderr)).not.toMatch(/secret/i);
});

test('a word in the source is no symptom', () => {
  expect(publicSummary('Error: no\n\n  on a.tf line 2:\n   2: forbidden_account_ids = []')).toMatch(/withheld/);
});
