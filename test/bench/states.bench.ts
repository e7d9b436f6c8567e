import { execFileSync } from 'node:child_process';
import { cleanEnv } from '#test/rig/environment';
import type { Files } from '#test/rig/files';
import { type BenchRow, interleaved, peakRss } from '#test/rig/measure';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { toolPath } from '#test/rig/tools';

const MODULES = 10;

const repeated = (times: number, block: (index: number) => string): string =>
  Array.from({ length: times }, (_, index) => block(index)).join('\n');

/** Ten files, most of them different from every other state's. */
function stateFiles(id: number, terragrunt: boolean): Files {
  const source = `../../../modules/service-${id % MODULES}`;
  const resources = (kind: string): string =>
    repeated(
      4,
      (n) => `resource "aws_${kind}" "r${n}" {\n  name = "s${id}-\${var.v${n}}"\n  tags = { Id = ${id} }\n}\n`,
    );
  const files = {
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
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`live/team-${id % 50}/s${id}/${name}`, text]));
}

/** On the branch `change`, a module has changed that a tenth of the states call through another. */
function monorepo(states: number, terragrunt: boolean): Repo {
  const repo = Repo.create({ 'root.hcl': 'locals {\n  region = "eu-west-1"\n}\n' });
  for (let id = 0; id < MODULES; id++) {
    repo.write({
      [`modules/service-${id}/main.tf`]: `module "base" {\n  source = "../base-${id}"\n}\n`,
      [`modules/base-${id}/main.tf`]: 'resource "null_resource" "a" {}\n',
    });
  }
  for (let id = 0; id < states; id++) repo.write(stateFiles(id, terragrunt));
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

export default async function (): Promise<BenchRow[]> {
  const [units, small, large] = [monorepo(2000, true), monorepo(2000, false), monorepo(20_000, false)];
  const env = await cleanEnv();
  const times = await interleaved(
    {
      terragrunt: () =>
        execFileSync(toolPath('main', 'terragrunt'), ['find', '--filter', '[main...change]'], { cwd: units.dir, env }),
      units: () => findCallers(units, 2000),
      small: () => findCallers(small, 2000),
      large: () => findCallers(large, 20_000),
    },
    { rounds: 3 },
  );
  const { mebibytes } = await peakRss((recording) => findCallers(large, 20_000, recording));
  const megabytes = (mebibytes * 2 ** 20) / 1e6;
  const seconds = (name: keyof typeof times): string => `${times[name].wall.toFixed(2)} s`;
  const speedUp = times.terragrunt.wall / times.units.wall;
  const growth = times.large.wall / times.small.wall;
  return [
    {
      work: 'States affected by a module change, 2,000 Terragrunt units',
      measured: `${speedUp.toFixed(1)} times as fast (${seconds('units')} against ${seconds('terragrunt')}), all callers found`,
      target: 'at least 4 times as fast as terragrunt find',
      holds: speedUp >= 4,
    },
    {
      work: 'The same with 20,000 Terraform roots',
      measured: `${growth.toFixed(1)} times the time (${seconds('large')} against ${seconds('small')}), ${megabytes.toFixed(0)} MB`,
      target: 'at most 11 times the time of 2,000, under 512 MB',
      holds: growth <= 11 && megabytes < 512,
    },
  ];
}
