import { expect, test } from '@jest/globals';
import { writeReport } from '#terraform/plan/report-files';
import { FakeClock, FakeGitHub, type Files } from '#test/rig/github/fake-github';
import { runGit } from '#test/rig/github/git/run';
import { JOB, runAction } from '#test/rig/run-action';
import { onCleanUp, tempDir } from '#test/rig/temp';
import { change, DAY, HOUR, reportOf, type Plan } from '#test/rig/triage';
import { BACKEND, data } from './plan-fixtures.ts';

const unapplied = (...addresses: string[]) => addresses.map((address) => change(address, { cause: 'unapplied' }));
const call = (name: string, source: string) => `module "${name}" {\n  source = "${source}"\n}\n`;

async function start(files: Files) {
  const clock = new FakeClock();
  const github = await FakeGitHub.start({ files, clock });
  onCleanUp(() => github.stop());
  const reportsOf = (plans: Record<string, Plan>, commit = github.sha(), base?: Plan) => {
    const [folder, made] = [tempDir(), { commit, at: clock.now(), base, baseCommit: github.sha() }];
    for (const [id, plan] of Object.entries(plans)) writeReport(folder, reportOf(id, plan, made));
    return folder;
  };
  const sweep = (plans: Record<string, Plan>, inputs = {}, cwd = github.checkout()) =>
    runAction('drift-triage', { github, cwd, inputs: { reports: reportsOf(plans), ...inputs } });
  const bodyOf = (title: string) => github.issues().find((issue) => issue.title.endsWith(title))!.body;
  return { github, clock, reportsOf, sweep, bodyOf };
}

test('an issue links to the code and the run, and names the commit, the account and the variables', async () => {
  const provider = `provider "aws" {\n  secret_key = "planted"\n  allowed_account_ids = ["222222222222"]\n  profile = var.p\n}\n`;
  const { github, sweep, bodyOf } = await start({
    'steadystate.json5':
      "{ rules: [{ paths: ['web'], aws: { role: 'arn:aws:iam::111111111111:role/{path}', region: 'eu-west-1' } }] }",
    'my api/main.tf': BACKEND + call('m', '../module') + call('far', 'acme/far/aws') + call('bad', '../bad') + provider,
    'module/main.tf': `\r\n${data('local.size').replaceAll('\n', '\r\n')}`,
    'module/locals.tf': 'locals {\n  size = 1\n}\n',
    'bad/main.tf': 'resource "terraform_data" "a" {\n',
    'web/main.tf': `${BACKEND}${provider}variable "p" {}\n`,
    'live/terragrunt.stack.hcl': 'unit "db" {\n  source = "../catalog"\n  path = "db"\n}\n',
    'catalog/terragrunt.hcl': 'inputs = { given = 1 }\n',
    'catalog/main.tf': `variable "given" {}\nvariable "wanted" {}\n${data('1')}`,
  });
  github.addUser('ann');
  const files = { 'module/locals.tf': 'locals {\n  size = 2\n}\n' };
  const pull = github.openPullRequest({ as: 'ann', title: 'Grow it for @maintainer', files });
  github.merge(pull, 'maintainer', 'SQUASH');
  const merged = github.sha();
  github.commit({ files: { 'my api/README.md': 'Later, and beside the point.' } });

  const UNIT = 'live/.terragrunt-stack/db';
  const api = unapplied('module.m.terraform_data.a["x.y"]', 'module.far.a.b', 'module.bad.terraform_data.a');
  await sweep({ 'my api': api, web: 'No credentials', [UNIT]: [change('terraform_data.a')] });
  const [body, blob] = [bodyOf('my api'), `/blob/${github.sha()}`];
  expect(body.match(/\/blob\/[^)]*/g)).toEqual([`${blob}/module/main.tf#L2`, `${blob}/my%20api/main.tf#L7`]);
  expect(body).toMatch(
    new RegExp(`/commit/${merged}\\) \`Grow it.*\` by \`ann\`, in pull request \`#${pull.number}\``),
  );
  expect(body).toContain('The code names the account `222222222222`.');
  expect(github.issues().flatMap(({ notified }) => notified)).toEqual([]);
  expect(bodyOf('web')).toMatch(/AWS_REGION=eu-west-1[^]*the role `arn:aws:iam::111111111111:role\/web`.*`TF_VAR_p`/);
  expect(bodyOf(UNIT)).toMatch(new RegExp(`${blob}/catalog/main.tf#L3[^]*have set \`TF_VAR_wanted\`\\.`));
  for (const issue of github.issues()) {
    expect(issue.body).toContain(`/actions/runs/${JOB.runId})`);
    expect(issue.body).not.toContain('planted');
  }
});

test('in a shallow checkout, grace goes to the states whose inputs the branch has just changed', async () => {
  const roots = ['caller', 'reverted', 'ruled', 'readme', 'old'];
  const { github, clock, reportsOf, sweep } = await start({
    ...Object.fromEntries(roots.map((id) => [`${id}/main.tf`, BACKEND])),
    'caller/call.tf': call('m', '../module'),
    'module/main.tf': data('1'),
  });
  // Its commit is old, and its merge is new.
  const slow = github.openPullRequest({ as: 'maintainer', files: { 'module/main.tf': data('2') } });
  clock.advance(DAY);
  github.merge(slow);
  github.commit({ files: { 'reverted/main.tf': BACKEND + data('1'), 'readme/README.md': '' } });
  github.commit({ files: { 'reverted/main.tf': BACKEND } });
  github.commit({ files: { 'steadystate.json5': "{ rules: [{ paths: ['ruled'], env: { TF_VAR_a: 'b' } }] }" } });
  clock.advance(HOUR);
  const [plans, inputs] = [Object.fromEntries(roots.map((id) => [id, unapplied('a.b')])), { grace: '2h' }];

  const cutOff = github.checkout();
  runGit(cutOff, ['remote', 'set-url', 'origin', tempDir()]);
  const blind = await sweep(plans, { ...inputs, 'dry-run': true }, cutOff);
  expect([blind.outputs.opened, blind.stdout]).toEqual(['5', expect.stringContaining('No drift gets "grace"')]);

  expect((await sweep(plans, inputs)).outputs.reason).toContain('within "grace": caller, reverted, ruled.');
  expect(github.issues().map(({ title }) => title)).toEqual(['Drift in old', 'Drift in readme', 'Drift dashboard']);

  const pull = github.openPullRequest({ files: { 'caller/.terraform-version': '1.9.0\n' } });
  const reports = reportsOf({ caller: unapplied('a.b') }, pull.headSha, unapplied('a.b'));
  const step = { github, cwd: github.checkout(pull), event: github.pullRequestEvent(pull) };
  const { outputs } = await runAction('drift-triage', { ...step, inputs: { ...inputs, reports } });
  expect(outputs).toMatchObject({ 'pull-request': 'untouched', reason: expect.stringContaining('waits for an apply') });
});

test('an old job, run again, takes out the values that the branch no longer shows', async () => {
  const { github, reportsOf } = await start({
    'steadystate.json5': "{ rules: [{ paths: ['a'], showValues: true }] }",
    'a/main.tf': BACKEND,
  });
  const plan = [change('a.b', { values: [{ path: 'colour', before: 'blue' }] })];
  const pull = github.openPullRequest({ files: { 'a/.terraform-version': '1.9.0\n' } });
  const jobs = [
    { cwd: github.checkout(), inputs: { reports: reportsOf({ a: plan }) } },
    {
      cwd: github.checkout(pull),
      event: github.pullRequestEvent(pull),
      inputs: { reports: reportsOf({ a: plan }, pull.headSha, plan), close: 'never' },
    },
  ];
  const shown = async () => {
    for (const job of jobs) await runAction('drift-triage', { github, ...job });
    return [github.issues()[0]!, pull.comments[0]!].map(({ body }) => body.includes('blue'));
  };
  expect(await shown()).toEqual([true, true]);
  github.commit({ files: { 'steadystate.json5': '{}' } });
  expect(await shown()).toEqual([false, false]);
});
