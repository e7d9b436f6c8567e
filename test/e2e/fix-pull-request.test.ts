/** What the other jobs make of a pull request from `/steadystate fix`. */
import { expect, test } from '@jest/globals';
import { treeTrailer } from '#jobs/pull-request/fixes';
import { mayBeTarget } from '#jobs/pull-request/rollouts';
import { runAction } from '#test/rig/run-action';
import { automerge, BUMP, CHANGES, reportsFor, repository } from './automerge-rig.ts';

const APP = 'steadystate[bot]';
const BRANCH = 'steadystate/fix/a';
const inputs = { authors: `renovate[bot],${APP}` };

test('only a person merges it, though our App is an author, its file is allowed and its edit is a version', async () => {
  const github = await repository();
  github.commit({ files: BUMP, as: APP, branch: BRANCH, message: `Write it\n\n${treeTrailer('a')}` });
  const pull = github.openPullRequest({ as: APP, branch: BRANCH });
  const step = { github, cwd: github.checkout(pull), event: github.pullRequestEvent(pull) };
  const isLeft = { exitCode: 0, outputs: { reason: expect.stringContaining('left to people') } };

  const triage = { ...inputs, close: 'changed', reports: reportsFor(pull, CHANGES) };
  expect(await runAction('terraform-lock-upgrade', { ...step, inputs })).toMatchObject(isLeft);
  expect(await runAction('drift-triage', { ...step, inputs: triage })).toMatchObject(isLeft);
  expect(github.calls.writes()).toEqual([]);
  const origin = { author: APP, fromFork: false, labels: [], head: { branch: pull.branch, commit: pull.headSha } };
  expect(mayBeTarget(origin, [APP])).toBe(false);

  const check = await automerge(github, pull, { inputs: { ...inputs, 'allowed-files': '**' } });
  check.finish();
  expect([check, github.calls.writes(), pull.merged]).toMatchObject([isLeft, [], false]);

  github.commit({ files: { 'api/outputs.tf': '' } });
  const queued = { ...step, event: github.mergeGroupEvent(pull), eventName: 'merge_group', inputs };
  expect(await runAction('plan-no-change-automerge', queued)).toMatchObject(isLeft);

  (await automerge(github, pull, { inputs, reports: [] })).finish();
  github.merge(pull);
  expect(github.merges).toMatchObject([{ by: 'maintainer' }]);
});

test("the branch's name gets no update of a bot's past the check or the queue", async () => {
  const github = await repository();
  const pull = github.openPullRequest({ files: BUMP, branch: BRANCH });
  const isRefused = { exitCode: 1, outputs: { reason: expect.stringContaining('Use another branch') } };
  expect(await automerge(github, pull, { inputs })).toMatchObject(isRefused);
  const queued = { github, cwd: github.checkout(pull), event: github.mergeGroupEvent(pull), eventName: 'merge_group' };
  expect(await runAction('plan-no-change-automerge', { ...queued, inputs })).toMatchObject(isRefused);
  expect([pull.merged, pull.autoMerge]).toEqual([false, null]);
});
