/** One story in order, since each start of the real AWS provider takes seconds. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readReports } from '#terraform/plan/report-files';
import type { Env } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';
import { succeeded } from '#test/rig/process';
import { type Registry, startRegistry, THIS_PLATFORM } from '#test/rig/registry/registry';
import { type ActionResult, JOB, runAction, runnerTemp } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';
import { apply, terraform } from '#test/rig/terraform';
import { type Moto, REGION, startMoto } from './moto.ts';
import { ACCOUNTS, bucketIn, ROOTS, versions } from './roots.ts';

const [OLD, NEW] = ['6.9.0', '6.46.0'];
const LOCK = '.terraform.lock.hcl';
const RULE = '{ paths: ["app"], workspaces: ["default","production"] }';

const inBothRoots = (name: string, text: string): Record<string, string> => ({
  [`app/${name}`]: text,
  [`audit/${name}`]: text,
});

interface Stored {
  Key: string;
  ETag: string;
}

let moto: Moto, registry: Registry, github: FakeGitHub, env: Env, pull: PullRequest, deployed: Stored[];

/** Applies the three states with the old provider, which is installed once. Returns their lock file. */
async function deploy(): Promise<string> {
  const cached = { ...env, TF_PLUGIN_CACHE_DIR: tempDir() };
  const installer = writeFiles(tempDir(), { 'versions.tf': versions(OLD) });
  succeeded(await terraform(installer, ['init'], cached));
  const lock = readFileSync(join(installer, LOCK), 'utf8');
  const work = writeFiles(tempDir(), {
    ...ROOTS,
    ...inBothRoots('versions.tf', versions(OLD)),
    ...inBothRoots(LOCK, lock),
  });
  await Promise.all([
    apply(join(work, 'audit'), cached),
    apply(join(work, 'app'), cached),
    apply(join(work, 'app'), cached, { workspace: 'production' }),
  ]);
  rmSync(cached.TF_PLUGIN_CACHE_DIR, { recursive: true });
  return lock;
}

/** What the buckets of both accounts hold. */
async function stored(): Promise<Stored[]> {
  const listings = Object.values(ACCOUNTS).map((account) =>
    moto.call<{ Contents: Stored[] }>(account, 's3', 'list_objects_v2', { Bucket: bucketIn(account) }),
  );
  return (await Promise.all(listings)).flatMap(({ Contents }) => Contents);
}

beforeAll(async () => {
  [moto, registry] = await Promise.all([startMoto(), startRegistry({ empty: true })]);
  for (const version of [OLD, NEW])
    await registry.publishRealProvider('hashicorp/aws', version, `aws-${version}`).prepare();
  env = { ...registry.env, ...moto.env };
  for (const account of Object.values(ACCOUNTS))
    await moto.call(account, 's3', 'create_bucket', { Bucket: bucketIn(account) });
  github = await FakeGitHub.start({
    files: {
      ...ROOTS,
      ...inBothRoots('versions.tf', versions(OLD)),
      ...inBothRoots(LOCK, await deploy()),
      CODEOWNERS: '/app/ @app-owner\nversions.tf\n.terraform.lock.hcl\n',
    },
  });
  deployed = await stored();
  github.addUser('app-owner');
  github.protect({ requiredChecks: [JOB.name] });
  pull = github.openPullRequest({
    title: `Update Terraform aws to v${NEW}`,
    files: inBothRoots('versions.tf', versions(NEW)),
  });
});

afterAll(() => github?.stop());

const verdictsIn = (checkout: string): Record<string, string> =>
  Object.fromEntries(
    readReports(join(runnerTemp(checkout), 'steadystate/reports')).reports.map(({ state, verdict }) => [
      state,
      verdict,
    ]),
  );

/** The four actions as one job on the pull request's head. Only the gate may fail. */
async function mainJob(action?: string): Promise<{ gate: ActionResult; verdicts: Record<string, string> }> {
  const head = pull.headSha;
  const step = {
    github,
    env,
    token: github.tokens.app,
    cwd: github.checkout(pull),
    event: github.pullRequestEvent(pull, action),
  };
  github.setCheck(head, JOB);
  for (const name of ['terraform-lock-upgrade', 'terraform-plan', 'drift-triage'])
    succeeded(await runAction(name, step));
  const gate = await runAction('plan-no-change-automerge', { ...step, inputs: { 'max-states': 3 } });
  github.setCheck(head, { ...JOB, conclusion: gate.exitCode === 0 ? 'success' : 'failure' });
  return { gate, verdicts: verdictsIn(step.cwd) };
}

test('lock repairs both lock files in one commit, from one download', async () => {
  const before = registry.traffic.downloads;
  const { gate, verdicts } = await mainJob();
  expect([gate.outputs.result, verdicts, pull.merged]).toEqual(['skipped', {}, false]);
  expect(github.commits(pull).slice(1)).toMatchObject([{ signed: true }]);
  for (const root of ['app', 'audit']) expect(github.readFile(`${root}/${LOCK}`, pull.headSha)).toContain(`"${NEW}"`);
  expect(registry.traffic.downloaded.slice(before)).toEqual([`terraform-provider-aws_${NEW}_${THIS_PLATFORM}.zip`]);
});

test('a workspace that the bucket holds and no config lists stops the merge', async () => {
  const { gate, verdicts } = await mainJob();
  expect(verdicts).toEqual({ app: 'no-changes', audit: 'no-changes' });
  expect(gate).toMatchObject({ exitCode: 1, outputs: { result: 'refused', reason: expect.stringContaining(RULE) } });
  expect(pull).toMatchObject({ merged: false, autoMerge: null });
});

test("with the rule that the refusal names, all three states plan empty and lock's commit merges", async () => {
  const repair = github.commits(pull)[1]!.sha;
  github.commit({ files: { 'steadystate.json5': `{ rules: [${RULE}] }` } });
  // A new run of the same head, on the base as it is now.
  github.close(pull);
  github.reopen(pull);
  const { gate, verdicts } = await mainJob('reopened');
  expect(verdicts).toEqual({ 'app:default': 'no-changes', 'app:production': 'no-changes', audit: 'no-changes' });
  expect(gate).toMatchObject({ exitCode: 0, outputs: { result: 'enabled' } });
  expect(github.merges).toMatchObject([{ headSha: repair }]);
  expect(github.issues()).toEqual([]);
});

test("a change by hand in one account opens an issue for that state's owner, without the value", async () => {
  await moto.call(ACCOUNTS.production, 'sns', 'set_topic_attributes', {
    TopicArn: `arn:aws:sns:${REGION}:${ACCOUNTS.production}:alerts`,
    AttributeName: 'DisplayName',
    AttributeValue: 'Set in the console',
  });
  const step = { github, env, cwd: github.checkout() };
  const plan = succeeded(await runAction('terraform-plan', step));
  const triage = succeeded(await runAction('drift-triage', step));

  const issues = github.issues({ label: 'steadystate:drift' });
  expect(issues).toMatchObject([{ title: 'Drift in app:production', state: 'open', assignees: ['app-owner'] }]);
  expect(issues[0]!.body).toMatch(/`aws_sns_topic\.alerts`.*display_name.*changed outside Terraform/);
  expect(github.issues({ label: 'steadystate:plan-failed' })).toEqual([]);
  expect(JSON.stringify([plan, triage, github.issues()])).not.toContain('Set in the console');
});

test('no job wrote a state, or left one locked', async () => {
  expect(deployed.map(({ Key }) => Key)).toEqual(['app.tfstate', 'env:/production/app.tfstate', 'audit.tfstate']);
  expect(await stored()).toEqual(deployed);
});

test('nothing tried to leave loopback, or asked GitHub for what the stand-in lacks', () => {
  expect([registry.traffic.blocked, github.calls.unknown()]).toEqual([[], []]);
});
