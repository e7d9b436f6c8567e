import { REGION, roleIn } from './moto.ts';

export const ACCOUNTS = { shared: '111111111111', production: '222222222222' };

export const bucketIn = (account: string): string => `states-${account}`;

export const versions = (version: string): string => `terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "${version}"
    }
  }
}
`;

/** The states are in a bucket of `home`. `account` is an expression for the account that has the resources. */
const connection = (name: string, home: string, account: string): string => `terraform {
  backend "s3" {
    bucket                  = "${bucketIn(home)}"
    key                     = "${name}.tfstate"
    region                  = "${REGION}"
    assume_role             = { role_arn = "${roleIn(home)}" }
    use_lockfile            = true
    use_path_style          = true
    skip_metadata_api_check = true
  }
}

locals {
  account = ${account}
}

provider "aws" {
  region                  = "${REGION}"
  allowed_account_ids     = [local.account]
  skip_metadata_api_check = true
  max_retries             = 5

  assume_role {
    role_arn = "${roleIn('${local.account}')}"
  }
}
`;

const { shared, production } = ACCOUNTS;

/** `audit` is one state. `app` has one in each account: `default` and the workspace `production`. */
export const ROOTS = {
  'audit/connection.tf': connection('audit', production, `"${production}"`),
  'audit/main.tf': `resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = 365
}

resource "aws_iam_role" "auditor" {
  name = "auditor"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}
`,
  'app/connection.tf': connection('app', shared, `terraform.workspace == "production" ? "${production}" : "${shared}"`),
  'app/main.tf': `resource "aws_sns_topic" "alerts" {
  name         = "alerts"
  display_name = "Alerts"
}

resource "aws_dynamodb_table" "sessions" {
  name         = "sessions"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}
`,
};
