/** One story in order, since each start of the real AWS provider takes seconds. */
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { Env } from '#test/rig/environment';
import { succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';
import { FIXABLE, TOKEN, UNFIXABLE } from './fix-changes.ts';
import { ACCOUNT, FILES, LOGS, VERSION } from './fix-repository.ts';
import { startMoto } from './moto.ts';

const STATES = ['app', 'batch', 'platform'];
const MINUTES = 60_000;

let repo: Repo, env: Env;

async function run(state: string, ...args: string[]): Promise<string> {
  const unit = ['run', '--tf-path=terraform', '--tf-forward-stdout', '--', ...args];
  const directory = join(repo.dir, state);
  return succeeded(
    await (state === 'batch' ? terraform(directory, unit, env, 'terragrunt') : terraform(directory, args, env)),
  ).stdout;
}

/** What Terraform's own plan would do, as `ADDRESS ACTION`. */
async function planned(state: string): Promise<string[]> {
  const lines = (await run(state, 'plan', '-json')).match(/^\{.*/gm)!;
  const messages = lines.map(
    (line) => JSON.parse(line) as { type: string; change: { resource: { addr: string }; action: string } },
  );
  return messages
    .filter(({ type }) => type === 'planned_change')
    .map(({ change }) => `${change.resource.addr} ${change.action}`)
    .sort();
}

beforeAll(async () => {
  const [moto, registry] = await Promise.all([startMoto(), startRegistry({ empty: true })]);
  await registry.publishRealProvider('hashicorp/aws', VERSION, `aws-${VERSION}`).prepare();
  registry.publishModule('acme/logs/aws', '1.0.0', { 'main.tf': LOGS });
  env = { ...registry.env, ...moto.env, TF_PLUGIN_CACHE_DIR: tempDir(), TF_VAR_token: TOKEN };
  repo = Repo.create(FILES);
  await run('app', 'init');
  const lock = repo.read('app/.terraform.lock.hcl');
  repo.commit({ 'batch/.terraform.lock.hcl': lock, 'platform/.terraform.lock.hcl': lock });
  await run('platform', 'init');
  await Promise.all(STATES.map((state) => run(state, 'apply', '-auto-approve')));
  await moto.callAll(
    ACCOUNT,
    [...FIXABLE, ...UNFIXABLE].flatMap(([, , ...calls]) => calls),
  );
}, 10 * MINUTES);

test(
  'with --ignore, all but the deletion leave the plan, and no value is written or shown',
  async () => {
    const { stdout, stderr, exitCode } = await runCommand(['fix', 'app', '--ignore'], { cwd: repo.dir, env });
    const diff = repo.git('diff');
    const left = await planned('app');
    repo.git('checkout', '.');

    expect(left).toEqual(['aws_cloudwatch_log_group.gone create']);
    expect(exitCode).toBe(2);
    expect(diff).toContain('tags["cost:center"]');
    expect(diff).toContain('point_in_time_recovery[0].enabled');
    expect(diff.match(/^\+.*/gm)?.join('\n')).not.toMatch(/PLANTED|payments|365/);
    expect(stdout + stderr).not.toMatch(/PLANTED|payments|cost:center/);
  },
  10 * MINUTES,
);

test(
  'of 29 changes by hand, 25 leave the plan, none gets worse, and the rest are explained',
  async () => {
    repo.commit({ 'steadystate.json5': "{ rules: [{ paths: ['app'], showValues: true }] }" });
    chmodSync(join(repo.dir, 'app/main.tf'), 0o664);
    const { stdout, stderr, exitCode } = await runCommand(['fix', ...STATES], { cwd: repo.dir, env });

    expect([FIXABLE.length, UNFIXABLE.length]).toEqual([25, 4]);
    expect(await Promise.all(STATES.map(planned))).toEqual([
      [
        'aws_cloudwatch_log_group.gone create',
        'aws_cloudwatch_log_group.leaky update',
        'aws_ssm_parameter.password update',
      ],
      ['aws_cloudwatch_log_group.this update'],
      [],
    ]);
    // So each of them had been in the plan.
    for (const [, address] of FIXABLE) expect(stdout).toContain(`${address}: `);
    expect(stdout).toContain('aws_cloudwatch_log_group.gone: It was deleted outside Terraform');
    expect(stdout).toContain('aws_cloudwatch_log_group.leaky: tags: it is sensitive');
    expect(stdout).toContain('tags: modules/logs/main.tf is also read by platform.');
    expect(stdout).toContain('aws_ssm_parameter.password: value: it is sensitive');
    expect(exitCode).toBe(2);

    expect(repo.uncommitted()).toEqual([
      'app/main.tf',
      'batch/terragrunt.hcl',
      'platform/main.tf',
      'platform/prod.auto.tfvars',
    ]);
    expect(statSync(join(repo.dir, 'app/main.tf')).mode & 0o777).toBe(0o664);
    expect(repo.read('batch/terragrunt.hcl')).toContain('days = 400');
    await run('.', 'fmt', '-check', '-recursive');
    expect(repo.read('app/main.tf')).toContain('retention_in_days = 365 # as the auditors ask');
    expect(repo.read('platform/main.tf')).toContain('common_tags = { Env = "prod" }');

    expect(stdout).toContain('port 22 from 0.0.0.0/0 was added');
    expect(stdout).not.toMatch(/Releases|Ticket/);
    expect(stdout + stderr + repo.git('diff').match(/^\+.*/gm)!.join('\n')).not.toContain('PLANTED');
  },
  10 * MINUTES,
);

test(
  'a second run changes nothing',
  async () => {
    const { json } = await runCommand(['fix', 'batch', '--json'], { cwd: repo.dir, env });
    const left = [
      { address: 'aws_cloudwatch_log_group.this', why: expect.stringContaining('is also read by platform.') },
    ];
    expect(json).toEqual({ changed: [], states: [{ state: 'batch', result: 'unfixed', left }] });
  },
  10 * MINUTES,
);
