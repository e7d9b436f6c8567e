import { execFileSync } from 'node:child_process';
import { cleanEnv } from '#test/rig/environment';
import type { Files } from '#test/rig/files';
import { interleaved, peakRss, type BenchRow, type Timing } from '#test/rig/measure';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { toolPath } from '#test/rig/tools';
import { peer } from './peers.ts';

const MODULES = 10;
const TEAMS = 50;

const repeated = (times: number, block: (index: number) => string): string =>
  Array.from({ length: times }, (_, index) => block(index)).join('\n');

/** Ten files, most of them different from every other state's. */
function rootFiles(id: number, terragrunt: boolean): Files {
  const source = `../../../modules/service-${id % MODULES}`;
  const resources = (kind: string): string =>
    repeated(
      4,
      (n) => `resource "aws_${kind}" "r${n}" {\n  name = "s${id}-\${var.v${n}}"\n  tags = { Id = ${id} }\n}\n`,
    );
  return {
    ...(terragrunt
      ? {
          'terragrunt.hcl': `include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n\ninputs = { v0 = "s${id}" }\n`,
        }
      : { 'backend.tf': `terraform {\n  backend "s3" {\n    key = "s${id}/terraform.tfstate"\n  }\n}\n` }),
    'main.tf': `module "service" {\n  source = "${source}"\n  name   = "s${id}"\n}\n`,
    'versions.tf': `terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws", version = "6.${id % 40}.0" }\n  }\n}\n`,
    'variables.tf': repeated(4, (n) => `variable "v${n}" {\n  type    = string\n  default = "s${id}"\n}\n`),
    'outputs.tf': repeated(4, (n) => `output "s${id}_${n}" {\n  value = aws_sqs_queue.r${n}.arn\n}\n`),
    'queues.tf': resources('sqs_queue'),
    'topics.tf': resources('sns_topic'),
    'iam.tf': `resource "aws_iam_policy" "s${id}" {\n  policy = file("\${path.module}/policy.json")\n}\n`,
    'policy.json': `{ "Id": "s${id}" }\n`,
    'README.md': `# s${id}\n`,
  };
}

const ROOT_HCL = `locals {
  team = read_terragrunt_config(find_in_parent_folders("team.hcl"))
}

remote_state {
  backend = "s3"
  config = {
    bucket = "states-\${local.team.locals.account}"
    key    = "\${path_relative_to_include()}/terraform.tfstate"
  }
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<EOF
provider "aws" {
  allowed_account_ids = ["\${local.team.locals.account}"]
}
EOF
}
`;

/** A unit as most are written: one file, which takes its code from a module and its backend from `root.hcl`. */
const unitFiles = (id: number): Files => ({
  'terragrunt.hcl': `include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../../modules//service-${id % MODULES}"
}

inputs = {
  name = "s${id}"
  tags = { Id = ${id} }
}
`,
});

/** On the branch `change`, a module has changed that a tenth of the states call through another. */
function monorepo(states: number, filesOf: (id: number) => Files): Repo {
  const repo = Repo.create({ 'root.hcl': ROOT_HCL });
  for (let id = 0; id < TEAMS; id++) repo.write({ [`live/team-${id}/team.hcl`]: `locals {\n  account = "${id}"\n}\n` });
  for (let id = 0; id < MODULES; id++) {
    repo.write({
      [`modules/service-${id}/main.tf`]: `module "base" {\n  source = "../base-${id}"\n}\n`,
      [`modules/base-${id}/main.tf`]: 'resource "null_resource" "a" {}\n',
    });
  }
  for (let id = 0; id < states; id++) {
    const files = Object.entries(filesOf(id));
    repo.write(Object.fromEntries(files.map(([name, text]) => [`live/team-${id % TEAMS}/s${id}/${name}`, text])));
  }
  repo.commit();
  repo.branch('change');
  repo.commit({ 'modules/base-0/main.tf': 'resource "null_resource" "b" {}\n' });
  // As in a clone.
  repo.git('repack', '-adq');
  return repo;
}

async function findCallers(repo: Repo, states: number, env = {}): Promise<void> {
  const { json, stderr } = await runCommand<{ states: unknown[] }>(['states', '--base', 'main', '--json'], {
    cwd: repo.dir,
    env,
  });
  if (json?.states.length !== states / MODULES) throw new Error(`Not every caller was found. ${stderr}`);
}

async function againstTerragrunt(work: string, repo: Repo): Promise<BenchRow> {
  const options = { cwd: repo.dir, env: await cleanEnv() };
  const { ours, theirs } = await interleaved({
    theirs: () => execFileSync(toolPath('main', 'terragrunt'), ['find', '--filter', '[main...change]'], options),
    ours: () => findCallers(repo, 2000),
  });
  const speedUp = theirs.wall / ours.wall;
  return {
    work,
    measured: `${speedUp.toFixed(1)} times as fast (${seconds(ours)} against ${seconds(theirs)}), all callers found`,
    target: `at least 4 times as fast as find of ${peer('terragrunt')}`,
    holds: speedUp >= 4,
  };
}

const seconds = ({ wall }: Timing): string => `${wall.toFixed(2)} s`;

async function growth(): Promise<BenchRow> {
  const roots = (id: number): Files => rootFiles(id, false);
  const [few, many] = [monorepo(2000, roots), monorepo(20_000, roots)];
  const contenders = { small: () => findCallers(few, 2000), large: () => findCallers(many, 20_000) };
  const { small, large } = await interleaved(contenders, { rounds: 3 });
  const { mebibytes } = await peakRss((recording) => findCallers(many, 20_000, recording));
  const [ratio, megabytes] = [large.wall / small.wall, (mebibytes * 2 ** 20) / 1e6];
  return {
    work: 'The same among 20,000 Terraform roots',
    measured: `${ratio.toFixed(1)} times the time (${seconds(large)} against ${seconds(small)}), ${megabytes.toFixed(0)} MB`,
    target: 'at most 11 times the time of 2,000, under 512 MB',
    holds: ratio <= 11 && megabytes < 512,
  };
}

export default async function (): Promise<BenchRow[]> {
  return [
    await againstTerragrunt(
      'States that a module affects, among 2,000 Terragrunt units of one file',
      monorepo(2000, unitFiles),
    ),
    await againstTerragrunt(
      'The same among 2,000 units of ten files',
      monorepo(2000, (id) => rootFiles(id, true)),
    ),
    await growth(),
  ];
}
