import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { commentRun, type CommentOptions } from '#test/rig/comments';
import type { Issue } from '#test/rig/github/fake-github';
import { change, TriageRig, type Plan } from '#test/rig/triage';

const ROOT = 'terraform {\n  backend "local" {}\n}\n';
const DRIFT = [change()];
const RECHECK = '/steadystate recheck';

let rig: TriageRig, issue: Issue;
beforeEach(async () => {
  const config = "{ rules: [{ paths: ['api'], matrix: { team: 'blue' }, ignoreDrift: ['aws_instance.noisy'] }] }";
  rig = await TriageRig.start({ files: { 'api/main.tf': ROOT, 'web/main.tf': ROOT, 'steadystate.json5': config } });
  await rig.sweep({ api: DRIFT, web: 'Access denied', lost: DRIFT }, { token: rig.github.tokens.app });
  issue = titled('Drift in api');
});
afterEach(() => rig.github.stop());

const titled = (title: string) => rig.github.issues().find((each) => each.title.includes(title))!;

describe('nothing is started or written for', () => {
  async function isIgnored(on: Pick<Issue, 'number'>, options: CommentOptions = {}, text = `${RECHECK}\nCANARY`) {
    const run = await commentRun(rig, on, text, options);
    rig.github.calls.reset();
    const outcomes = [await run.accept(), await run.answer()];
    expect(outcomes).toMatchObject(Array(2).fill({ status: 'ok', outputs: { command: '', states: '', matrix: '' } }));
    expect(JSON.stringify([outcomes, run.logged, rig.github.calls])).not.toContain('CANARY');
    expect(rig.github.calls.writes()).toEqual([]);
  }

  test('a stranger, a reader who is a member, and any bot', async () => {
    rig.github.addUser('reader', 'read');
    for (const as of ['outsider', 'reader', 'renovate[bot]', 'steadystate[bot]']) await isIgnored(issue, { as });
    await isIgnored(issue, { as: 'outsider' }, '/steadystate CANARY');
  });

  test('talk, an edited comment, and a comment on a pull request', async () => {
    await isIgnored(issue, {}, `CANARY\n${RECHECK}`);
    await isIgnored(issue, { event: { action: 'edited' } });
    const copy = { as: 'maintainer', files: { a: '' }, body: issue.body, labels: issue.labels };
    await isIgnored(rig.github.openPullRequest(copy));
  });

  test("a copy of our marker in a stranger's or another App's issue, even with the label, and another label's issue", async () => {
    for (const author of ['outsider', 'renovate[bot]']) {
      const forged = rig.github.openIssue({ title: 'Drift in api', body: issue.body }, author);
      rig.github.label(forged, 'steadystate');
      await isIgnored(forged);
    }
    await isIgnored(issue, { inputs: { label: 'other' } });
  });
});

test.each<[string, string, RegExp]>([
  ['Drift in api', '/steadystate CANARY', /^That is no command\. Comment `\/steadystate recheck`/],
  ['Drift dashboard', RECHECK, /not about one state/],
  ['Drift in lost', RECHECK, /^`lost` is not among the states on `main`/],
  ['Drift in api', '/steadystate fix', /set `showValues: true` for `api`/],
])('on "%s", "%s" gets one reply and no plan', async (title, text, reply) => {
  const run = await commentRun(rig, titled(title), text);
  const accepted = await run.accept();
  expect(accepted.outputs).toMatchObject({ command: 'refused', states: '', matrix: '' });
  const answers = [await run.answer(), await run.answer()];
  expect(run.replies()).toEqual([expect.stringMatching(reply)]);
  expect(JSON.stringify([accepted, answers, run.logged, run.replies()])).not.toContain('CANARY');
});

test('a config that cannot be read is the reply', async () => {
  rig.github.commit({ files: { 'steadystate.json5': '{ rules: ' } });
  const run = await commentRun(rig, issue, RECHECK);
  expect((await run.accept()).outputs.command).toBe('refused');
  await run.answer();
  expect(run.replies()).toEqual([expect.stringContaining('steadystate.json5')]);
});

async function recheck(on: Issue, state: string, plan: Plan, options?: CommentOptions) {
  const run = await commentRun(rig, on, RECHECK, options);
  run.plan(state, plan);
  await run.triage(state);
  await run.answer();
  return run;
}

test("an empty plan closes the issue, and the run's jobs do nothing a second time", async () => {
  const run = await commentRun(rig, issue, RECHECK, { as: 'api-owner' });
  expect((await run.accept()).outputs).toMatchObject({
    command: 'recheck',
    states: ['api'],
    matrix: { include: [{ shard: 'recheck', team: 'blue' }] },
  });
  run.plan('api', []);
  expect(await run.triage('["api"]')).toMatchObject({ status: 'ok' });
  await run.answer();
  expect(run.replies()).toEqual([`The plan of \`api\` at ${run.commit.slice(0, 7)} is empty. This issue is closed.`]);
  expect(issue.comments.at(-1)?.body).toContain('/actions/runs/7)');

  expect((await run.accept()).outputs.command).toBe('');
  expect(await rig.writesOf(() => run.triage('api').then(() => run.answer()))).toEqual([]);
  expect(rig.github.calls.unknown()).toEqual([]);
});

test.each<[Plan, RegExp]>([
  [[change(), change('aws_iam_role.ci')], /has 2 changes\. This issue stays open\.$/],
  [[change('aws_instance.noisy')], /has only changes that `ignoreDrift` covers\. This issue is closed\.$/],
  ['No credentials', /did not succeed: plan failed\. No credentials\. This issue stays open\. See #\d+\.$/],
])('the reply tells of the plan %j', async (plan, reply) => {
  expect((await recheck(issue, 'api', plan)).replies()).toEqual([expect.stringMatching(reply)]);
});

test("a failure's issue closes once the plan works, and its drift gets an issue at once, whatever `grace` is", async () => {
  const unapplied = [change('aws_iam_role.ci', { cause: 'unapplied' })];
  const run = await recheck(titled('web'), 'web', unapplied, { inputs: { grace: '7d' } });
  const see = `See #${titled('Drift in web').number}.`;
  expect(run.replies()).toEqual([expect.stringContaining(`has 1 change. This issue is closed. ${see}`)]);
});

test('a plan job that broke off gets a reply, which a second attempt replaces', async () => {
  const run = await commentRun(rig, issue, RECHECK);
  await run.triage('api');
  expect(await run.answer()).toMatchObject({ status: 'failed' });
  expect([issue.state, run.replies()]).toEqual(['open', [expect.stringContaining('broke off')]]);

  expect((await run.accept()).outputs.command).toBe('recheck');
  run.plan('api', []);
  await run.triage('api');
  await run.answer();
  expect(run.replies()).toEqual([expect.stringContaining('This issue is closed.')]);
});

test('an empty plan of code that the branch has changed since closes nothing, and says so', async () => {
  const run = await commentRun(rig, issue, RECHECK);
  run.plan('api', []);
  rig.github.commit({ files: { 'api/more.tf': 'resource "terraform_data" "a" {}\n' } });
  await run.triage('api');
  await run.answer();
  expect([issue.state, run.replies()]).toEqual(['open', [expect.stringContaining('is still open')]]);
});

test('an empty plan of a part of the state is not called empty', async () => {
  const run = await commentRun(rig, issue, RECHECK);
  run.plan('api', [], { partial: true });
  await run.triage('api');
  expect(await run.answer()).toMatchObject({ status: 'ok' });
  expect(run.replies()).toEqual([expect.stringContaining('does not cover the whole state. This issue stays open.')]);
});

test('on a locked issue the reply goes to the summary', async () => {
  const locked = { message: 'Unable to create comment because issue is locked.' };
  const fetch: typeof globalThis.fetch = async (url, init) =>
    init?.method === 'POST' && String(url).endsWith('/comments')
      ? Response.json(locked, { status: 403 })
      : rig.github.fetch(url, init);
  const outcome = await (await recheck(issue, 'api', [], { fetch })).answer();
  expect([issue.state, outcome.status, outcome.headline]).toEqual([
    'closed',
    'ok',
    expect.stringContaining('is locked'),
  ]);
  expect(JSON.stringify(outcome.details)).toContain('This issue is closed.');
});

test('a dry run writes nothing', async () => {
  expect(await rig.writesOf(() => recheck(issue, 'api', [], { inputs: { 'dry-run': 'true' } }))).toEqual([]);
});
