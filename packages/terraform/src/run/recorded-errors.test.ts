/** What Terraform 1.15, OpenTofu 1.11, Terragrunt and the AWS provider 6.46 wrote to stderr, with SECRET for each value. */
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { diagnose } from './diagnostics.ts';
import { partsOf, summaryOf } from './error-summary.ts';

const FOLDER = new URL('fixtures/errors/', import.meta.url);

/** How each case's summary starts. */
const SUMMARIES: Record<string, string> = {
  'backend-account': 'The credentials are for the wrong AWS account.',
  'backend-no-key': 'Missing Required Value: "key".',
  combination: 'Invalid combination of arguments.',
  'corrupt-state': 'The stored state cannot be read.',
  'data-ami': 'A data source found nothing.',
  'data-many': 'A data source found more than one match.',
  'data-none': 'A data source found nothing.',
  'data-ssm': 'A data source found nothing.',
  'denied-ec2': 'Access was denied: "ec2:DescribeVpcs".',
  'denied-iam': 'Access was denied: "IAM: GetRole".',
  'held-lock': 'The state is locked.',
  'invalid-cidr': "A provider refused an argument's value.",
  'invalid-json': "A provider refused an argument's value.",
  'invalid-value': "A provider refused an argument's value.",
  'local-file': 'A file does not exist.',
  'lock-table': "The backend's lock table does not exist.",
  'map-key': 'Unsupported attribute. ',
  'missing-bucket': 'The state bucket does not exist.',
  'missing-file': 'Invalid function argument. A file that it reads does not exist.',
  'missing-profile': 'The AWS profile does not exist.',
  'missing-variable': 'No value for required variable: "db_password".',
  'module-argument': 'Missing required argument: "size".',
  'module-dir': 'Unreadable module directory.',
  'module-git-ref': 'Failed to download module: "vpc".',
  'module-output': 'Unsupported attribute: "url". The module has no such output.',
  'no-remote-output': 'Unsupported attribute: "vpc_id". The state that it reads has no such output.',
  'no-remote-state': 'Unable to find remote state. Apply',
  'prevent-destroy': 'Instance cannot be destroyed.',
  'read-only': 'Value for unconfigurable attribute: "arn".',
  'resource-type': 'Invalid resource type: "aws_s3_buckit".',
  'tg-argument': 'Unsupported argument: "input".',
  'tg-dependency-fails': 'The state bucket does not exist.',
  'tg-env': 'Error in function call. An environment variable is not set.',
  'tg-hook': 'A Terragrunt hook failed.',
  'tg-no-dependency': 'A Terragrunt dependency does not exist: "vpc".',
  'tg-no-output': 'Unsupported attribute: "vpc_id". The state that it reads has no such output.',
  'tg-parent': 'Error in function call. No parent folder',
  'tg-source': "Terragrunt could not fetch the unit's source.",
  'tg-unapplied': 'A Terragrunt dependency has not been applied: "vpc".',
  'tg-variable': 'No value for required variable: "db_password".',
  'undeclared-data': 'Reference to undeclared resource: "b".',
  'undeclared-local': 'Reference to undeclared local value: "stage".',
  'undeclared-module': 'Reference to undeclared module: "vpc".',
  'undeclared-resource': 'Reference to undeclared resource: "b".',
  'undeclared-variable': 'Reference to undeclared input variable: "stage".',
  'unknown-function': 'Call to unknown function: "uper".',
  'unsupported-argument': 'Unsupported argument: "colour".',
  'unsupported-attribute': 'Unsupported attribute: "arn".',
  'unsupported-block': 'Unsupported block type: "versioning".',
  // Its error_message imitates another error.
  validation: 'Invalid value for variable. ',
  'wrong-account': 'The credentials are for the wrong AWS account.',
  'wrong-region': 'The region is missing or wrong.',
};

test.each(readdirSync(FOLDER))('%s is recognised, with a remedy and no value', (file) => {
  const { summary } = diagnose(readFileSync(new URL(file, FOLDER), 'utf8'), '/', '.');
  const expected = SUMMARIES[file.split('.')[0]!]!;
  expect(summary.slice(0, expected.length)).toBe(expected);
  expect(summary).not.toMatch(/secret|123456789012/i);
  expect(partsOf(summary).remedy).toBeDefined();
  expect(summaryOf(partsOf(summary))).toBe(summary);
});
