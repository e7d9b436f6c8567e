import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { runChain } from '#test/demo/chain';
import { startMonorepo, type Monorepo } from '#test/demo/monorepo';
import { runWorkflow } from '#test/rig/act/run-workflow';
import type { PullRequest } from '#test/rig/github/fake-github';

let monorepo: Monorepo;
beforeAll(async () => {
  monorepo = await startMonorepo();
});
afterAll(() => monorepo.github.stop());

const underAct = (pullRequest: PullRequest) =>
  runWorkflow({ workflow: 'examples/workflows/pull-request.yml', pullRequest, ...monorepo });

describe('the example workflow', () => {
  test('commits the lock file, and merges on the run that the commit starts', async () => {
    const { github } = monorepo;
    const pull = monorepo.propose('api');
    await underAct(pull);
    expect(github.commits(pull).at(-1)).toMatchObject({ author: { name: 'steadystate[bot]' }, signed: true });
    expect(pull.merged).toBe(false);

    expect((await underAct(pull)).conclusion).toBe('success');
    expect(github.merges).toMatchObject([{ headSha: pull.headSha, via: 'auto-merge' }]);
    expect(github.readFile('services/api/.terraform.lock.hcl')).toContain('"3.9.0"');
  });

  test('closes an update over drift that was there, with an issue for its owner', async () => {
    const { github } = monorepo;
    monorepo.editByHand('web');
    const pull = monorepo.propose('web');
    await underAct(pull);
    await underAct(pull);

    const [issue, ...others] = github.issues();
    expect([issue, others]).toMatchObject([
      { assignees: ['web-owner'], title: expect.stringContaining('services/web') },
      [],
    ]);
    expect(issue!.body).toContain('module.config.local_file.this');
    expect(pull).toMatchObject({ state: 'closed', merged: false });
    expect(pull.comments).toMatchObject([{ body: expect.stringContaining(`#${issue!.number}`) }]);
  });

  test('leaves an update that causes changes to its owner', async () => {
    const { github } = monorepo;
    const issues = github.issues().length;
    const pull = monorepo.propose('reports');
    await underAct(pull);
    expect((await underAct(pull)).results).toEqual({ lock: 'success', plan: 'success', steadystate: 'failure' });
    expect(pull).toMatchObject({ state: 'open', assignees: ['reports-owner'], comments: { length: 1 } });
    expect(github.issues()).toHaveLength(issues);
    github.close(pull);
  });

  test("passes a person's pull request untouched, but not one whose lock job fails", async () => {
    const { github } = monorepo;
    const files = {
      'services/reports/versions.tf': github.readFile('services/reports/versions.tf')!.replace('1.2.2', '9.9.9'),
    };
    github.calls.reset();
    expect((await underAct(github.openPullRequest({ files, as: 'maintainer' }))).conclusion).toBe('success');
    expect((await underAct(github.openPullRequest({ files }))).results).toMatchObject({
      lock: 'failure',
      steadystate: 'failure',
    });
    expect(github.calls.writes()).toEqual([]);
  });
});

test('the four actions chain in one job with no inputs: they stand down after the lock commit, and converge', async () => {
  const { github } = monorepo;
  const pull = monorepo.propose('reports');
  github.calls.reset();
  // The old head was never planned, so it must not keep a pass.
  expect(await runChain(monorepo, pull)).toBe('failure');
  expect(github.calls.writes().map(({ name }) => name)).toEqual(['mutation createCommitOnBranch']);

  const failed: string[] = [];
  await runChain(monorepo, pull, (name, { exitCode }) => void (exitCode !== 0 && failed.push(name)));
  expect([failed, pull.comments.length]).toEqual([['plan-no-change-automerge'], 1]);

  github.calls.reset();
  await runChain(monorepo, pull);
  expect([github.calls.writes(), github.calls.unknown()]).toEqual([[], []]);
});
