import { expect, test } from '@jest/globals';
import { fingerprintOf } from '#terraform/plan/report';
import { readReports } from '#terraform/plan/report-files';
import type { Files } from '#test/rig/github/fake-github';
import { JOB, runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { bumpOf, frozenFiles, frozenPath, startGitHub, stepWith } from './fixtures.ts';

test.each(Object.entries(frozenFiles('reports')))('%s opens whole, and keeps its fingerprint', (name, text) => {
  const { reports, unreadable } = readReports(frozenPath(`reports/${name}`));
  expect([reports, unreadable]).toMatchObject([[JSON.parse(text)], []]);
  expect(fingerprintOf(reports[0]!.changes)).toBe(reports[0]!.fingerprint);
});

/** `later` is committed to the base branch once the pull request is open. */
async function gate(report: string, state: string, later?: Files) {
  const github = await startGitHub();
  github.protect({ requiredChecks: [JOB.name] });
  const pull = github.openPullRequest({ files: bumpOf(state) });
  if (later) github.commit({ files: later });
  github.setCheck(pull, JOB);
  const { exitCode, outputs } = await runAction('plan-no-change-automerge', stepWith(report, github, pull));
  github.setCheck(pull, { ...JOB, conclusion: exitCode === 0 ? 'success' : 'failure' });
  return { exitCode, ...outputs, merged: pull.merged };
}

test('an empty report lets the gate merge', async () => {
  expect(await gate('no-changes', 'api')).toMatchObject({ exitCode: 0, merged: true });
});

test('it names no inputs, so it counts only while the base branch leaves its state alone', async () => {
  const resource = 'resource "terraform_data" "more" {}\n';
  expect(await gate('no-changes', 'api', { 'db/more.tf': resource })).toMatchObject({ exitCode: 0, merged: true });
  expect(await gate('no-changes', 'api', { 'api/more.tf': resource })).toMatchObject({
    exitCode: 1,
    reason: expect.stringContaining('api/more.tf'),
    merged: false,
  });
});

test.each([
  ['changes-with-base', 'web', /changes/],
  ['partial', 'web', /changes/],
  ['incomplete', 'web', /incomplete|leaves/],
  ['error', 'dns', /fail/],
])('the gate refuses %s', async (report, state, reason) => {
  expect(await gate(report, state)).toMatchObject({
    exitCode: 1,
    result: 'refused',
    reason: expect.stringMatching(reason),
    merged: false,
  });
});

test("triage reads the base's plan, and closes the update over drift that was there", async () => {
  const github = await startGitHub();
  const pull = github.openPullRequest({ files: bumpOf('web') });
  const { outputs } = await runAction('drift-triage', stepWith('changes-with-base', github, pull));
  expect(outputs).toMatchObject({ 'pull-request': 'closed', opened: '1' });
  expect(github.issues()).toMatchObject([{ title: 'Drift in web', assignees: ['web-owner'] }]);
});

test('plan-guard finds the replacement', async () => {
  const github = await startGitHub();
  const { cwd, inputs } = stepWith('changes-with-base', github, github.openPullRequest({ files: bumpOf('web') }));
  const commit = github.pullRequest(1).headSha;
  const args = [
    'plan-guard',
    '--json',
    '--protect=terraform_data',
    `--reports=${inputs.reports}`,
    `--commit=${commit}`,
  ];
  expect(await runCommand(args, { cwd })).toMatchObject({
    exitCode: 2,
    json: { violations: [{ state: 'web', address: 'terraform_data.server', action: 'replace' }] },
  });
});
