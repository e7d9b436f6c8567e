import { REGION } from './moto.ts';
import { versions } from './roots.ts';

export const VERSION = '6.46.0';

/** moto's account for keys that assume no role. */
export const ACCOUNT = '123456789012';

const connection = `${versions(VERSION)}
terraform {
  backend "local" {}
}

provider "aws" {
  region                  = "${REGION}"
  skip_metadata_api_check = true
  s3_use_path_style       = true
}
`;

const APP = `variable "token" {
  sensitive = true
}

resource "aws_cloudwatch_log_group" "app" {
  name              = "app"
  retention_in_days = 30 # as the auditors ask
  tags = {
    Team = "web" # who pays
    Tier = "1"
    Old  = "yes"
  }
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

resource "aws_security_group" "web" {
  name = "web"

  # From the office
  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/16"]
  }

  ingress {
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = ["10.9.0.0/16"]
  }
}

resource "aws_iam_role" "app" {
  name                 = "app"
  max_session_duration = 3600
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy" "app" {
  name = "app"
  role = aws_iam_role.app.id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = ["sns:Publish"]
        Resource = aws_sns_topic.alerts.arn
      },
    ]
  })
}

resource "aws_iam_role_policy" "logs" {
  name   = "logs"
  role   = aws_iam_role.app.id
  policy = <<-EOT
    {
      "Version": "2012-10-17",
      "Statement": [{ "Effect": "Allow", "Action": ["logs:PutLogEvents", "logs:CreateLogStream"], "Resource": "*" }]
    }
  EOT
}

resource "aws_dynamodb_table" "orders" {
  name           = "orders"
  hash_key       = "id"
  read_capacity  = 5
  write_capacity = 5

  attribute {
    name = "id"
    type = "S"
  }

  point_in_time_recovery {
    enabled = false
  }
}

resource "aws_ssm_parameter" "password" {
  name  = "password"
  type  = "SecureString"
  value = "PLANTED-in-the-code"
}

resource "aws_cloudwatch_log_group" "leaky" {
  name = "leaky"
}

resource "aws_cloudwatch_log_group" "gone" {
  name = "gone"
}
`;

const PLATFORM = `variable "retention" {
  default = 7
}

variable "groups" {
  type = map(object({ days = number }))
}

variable "ports" {
  default = [{ port = 5432, from = ["10.0.0.0/16"] }]
}

locals {
  common_tags = { Env = "prod" }
  title       = "Deploys"
}

resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = var.retention
  tags              = merge(local.common_tags, { Name = "audit" })
}

resource "aws_cloudwatch_log_group" "each" {
  for_each          = var.groups
  name              = each.key
  retention_in_days = each.value.days
}

resource "aws_sns_topic" "deploys" {
  name         = "deploys"
  display_name = local.title
  tags         = local.common_tags
}

resource "aws_security_group" "db" {
  name = "db"

  dynamic "ingress" {
    for_each = var.ports
    content {
      from_port   = ingress.value.port
      to_port     = ingress.value.port
      protocol    = "tcp"
      cidr_blocks = ingress.value.from
    }
  }
}

module "builds" {
  source  = "acme/logs/aws"
  version = "1.0.0"
  name    = "builds"
  days    = 14
}

module "tests" {
  source = "../modules/logs"
  name   = "tests"
}
`;

export const LOGS = `variable "name" {}

variable "days" {
  default = 3
}

variable "tags" {
  default = {}
}

resource "aws_cloudwatch_log_group" "this" {
  name              = var.name
  retention_in_days = var.days
  tags              = merge(var.tags, { Module = "logs" })
}
`;

const UNIT = `terraform {
  source = "../modules/logs"
}

remote_state {
  backend = "local"
  config  = { path = "\${get_terragrunt_dir()}/terraform.tfstate" }
}

inputs = {
  name = "batch"
  days = 14
}
`;

export const FILES = {
  '.gitignore': '*.tfstate*\n.terraform/\n.terragrunt-cache/\n',
  'app/connection.tf': connection,
  'app/main.tf': APP,
  'platform/connection.tf': connection,
  'platform/main.tf': PLATFORM,
  'platform/terraform.tfvars': 'retention = 14\n',
  'platform/prod.auto.tfvars': 'retention = 90\ngroups = {\n  api = { days = 7 }\n  web = { days = 7 }\n}\n',
  'batch/connection.tf': connection,
  'batch/terragrunt.hcl': UNIT,
  'modules/logs/main.tf': LOGS,
};
