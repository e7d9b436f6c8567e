import { describe, expect, test } from '@jest/globals';
import { JOB } from '#test/rig/run-action';
import { automerge, BUMP, CHANGES, repository, root } from './automerge-rig.ts';

const errorOf = (run: { annotations: { message: string }[] }) => run.annotations.map(({ message }) => message).join();

describe('where our gate is required', () => {
  test('a ruleset counts, and so does a job with a name of its own', async () => {
    const github = await repository();
    github.protect({ kind: 'ruleset', requiredChecks: ['Terraform gate'] });
    github.configure({ mergeMethods: ['SQUASH', 'REBASE'] });
    const pull = github.openPullRequest({ files: BUMP });
    (await automerge(github, pull, { checkName: 'Terraform gate' })).finish();
    expect(github.merges).toMatchObject([{ method: 'SQUASH', via: 'auto-merge' }]);
  });

  test('a later head with changes does not ride on the auto-merge of an earlier one', async () => {
    const github = await repository();
    github.protect({ requiredChecks: ['gate', 'lint'] });
    const pull = github.openPullRequest({ files: BUMP });
    const inputs = { 'status-context': 'gate', 'fail-on-changes': false };
    expect(await automerge(github, pull, { inputs })).toMatchObject({ result: 'enabled' });
    await automerge(github, pull, { inputs });
    expect(github.calls.writes()).toEqual([]);

    github.push(pull, { 'api/main.tf': root('4.0.0') });
    github.setCheck(pull, { name: 'lint', conclusion: 'success', runId: 7 });
    (await automerge(github, pull, { inputs, reports: [CHANGES] })).finish();
    expect([github.mergeState(pull), pull.merged]).toEqual(['CLEAN', false]);
  });

  test('it merges directly when GitHub has nothing to wait for', async () => {
    const github = await repository();
    github.protect({ requiredChecks: ['gate'] });
    const pull = github.openPullRequest({ files: BUMP });
    github.addStatus(pull, { context: 'gate', state: 'success' });
    expect(await automerge(github, pull, { inputs: { 'status-context': 'gate' } })).toMatchObject({ result: 'merged' });
  });

  test('it joins a merge queue', async () => {
    const github = await repository();
    github.configure({ mergeQueue: true });
    const pull = github.openPullRequest({ files: BUMP });
    (await automerge(github, pull)).finish();
    github.runMergeQueue();
    expect(github.merges).toMatchObject([{ via: 'queue' }]);
  });
});

describe('where our gate is not required', () => {
  async function unguarded() {
    const github = await repository();
    github.protect({ requiredChecks: ['lint'] });
    const pull = github.openPullRequest({ files: BUMP });
    return {
      github,
      pull,
      lint: (conclusion?: 'success' | 'failure') => github.setCheck(pull, { name: 'lint', conclusion }),
    };
  }

  test('it turns auto-merge off, waits for the other checks and merges', async () => {
    const { github, pull, lint } = await unguarded();
    github.enableAutoMerge(pull);
    github.setCheck(pull, { name: JOB.name, conclusion: 'cancelled', runId: 0 });
    github.afterRequest(({ path }) => void (path.endsWith('/check-runs') && !pull.autoMerge && lint('success')));
    expect(await automerge(github, pull)).toMatchObject({ exitCode: 0, result: 'merged' });
    expect(github.merges).toMatchObject([{ via: 'direct', headSha: pull.headSha }]);
  });

  test('it never goes past a failed check, required or not', async () => {
    const { github, pull, lint } = await unguarded();
    lint('success');
    github.addStatus(pull, { context: 'policy', state: 'failure' });
    expect(await automerge(github, pull)).toMatchObject({
      result: 'refused',
      reason: expect.stringContaining('policy'),
    });
    expect(github.calls.writes()).toEqual([]);
  });

  test('it gives up after the wait', async () => {
    const { github, pull } = await unguarded();
    const run = await automerge(github, pull, { inputs: { wait: '0.2s' } });
    expect(run).toMatchObject({ result: 'refused', reason: expect.stringContaining('waiting for lint') });
    expect(github.calls.writes()).toEqual([]);
  });

  test('a push at the last moment is not merged', async () => {
    const { github, pull, lint } = await unguarded();
    lint('success');
    github.protect(undefined);
    github.beforeRequest(({ body }) => {
      if (JSON.stringify(body ?? '').includes('mergePullRequest')) github.push(pull, { 'api/main.tf': root('4.0.0') });
    });
    expect(await automerge(github, pull)).toMatchObject({ exitCode: 1, result: 'skipped' });
    expect(pull.merged).toBe(false);
  });

  test('it queues the planned commit', async () => {
    const { github, pull, lint } = await unguarded();
    github.configure({ mergeQueue: true });
    lint('success');
    expect(await automerge(github, pull)).toMatchObject({ result: 'queued' });
    expect([pull.autoMerge, pull.queued]).toEqual([null, expect.anything()]);
  });
});

describe('what blocks a merge is named with its remedy', () => {
  type GitHub = Awaited<ReturnType<typeof repository>>;
  const readOnly = { contents: 'read', 'pull-requests': 'read', checks: 'read' } as const;

  test.each<[string, (github: GitHub) => void]>([
    ['"Allow auto-merge"', (github) => github.configure({ autoMerge: false })],
    ['Set "merge-method" to one that it allows (squash)', (github) => github.configure({ mergeMethods: ['SQUASH'] })],
    ['"contents: write"', (github) => github.setWorkflowPermissions(readOnly)],
    ['"checks: read"', (github) => github.setWorkflowPermissions({ contents: 'write', 'pull-requests': 'write' })],
    ['Pass "approve-token"', (github) => github.protect({ requiredApprovals: 1 })],
  ])('%s', async (remedy, block) => {
    const github = await repository();
    block(github);
    const pull = github.openPullRequest({ files: BUMP });
    const run = await automerge(github, pull, { inputs: { 'merge-method': 'merge' } });
    expect([run.exitCode, errorOf(run), pull.merged]).toEqual([1, expect.stringContaining(remedy), false]);
  });
});

describe('approve-token', () => {
  async function reviewed() {
    const github = await repository({ CODEOWNERS: '* @machine\n' });
    github.protect({ requiredChecks: [JOB.name, 'lint'], requireCodeOwnerReview: true });
    return {
      github,
      inputs: { 'approve-token': github.addUser('machine') },
      pull: github.openPullRequest({ files: BUMP }),
    };
  }

  test('approves the planned commit once, and withdraws that when a later head does not qualify', async () => {
    const { github, pull, inputs } = await reviewed();
    await automerge(github, pull, { inputs });
    await automerge(github, pull, { inputs });
    expect(pull.reviews).toMatchObject([{ author: 'machine', state: 'APPROVED', sha: pull.headSha }]);

    github.push(pull, { 'api/extra.tf': 'locals {}' }, { as: 'maintainer' });
    expect(await automerge(github, pull, { inputs })).toMatchObject({ exitCode: 0, result: 'refused' });
    expect([pull.reviews, pull.autoMerge]).toMatchObject([[{ state: 'DISMISSED' }], null]);
  });

  test('withdraws an approval that a push overtook', async () => {
    const { github, pull, inputs } = await reviewed();
    github.beforeRequest(({ method, path }) => {
      if (method === 'POST' && path.endsWith('/reviews')) github.push(pull, { 'api/extra.tf': 'locals {}' });
    });
    expect(await automerge(github, pull, { inputs })).toMatchObject({ result: 'skipped' });
    expect([pull.reviews, pull.autoMerge]).toMatchObject([[{ state: 'DISMISSED' }], null]);
  });

  test('explains self-approval, and the setting that forbids approvals', async () => {
    const { github, pull } = await reviewed();
    github.configure({ actionsCanApprove: false });
    const as = (token: string) => automerge(github, pull, { inputs: { 'approve-token': token } });
    expect(errorOf(await as(github.tokens.renovate))).toContain('nobody can approve their own');
    expect(errorOf(await as(github.tokens.workflow))).toContain('Allow GitHub Actions to create and approve');
    expect([pull.reviews, pull.autoMerge]).toEqual([[], null]);
  });
});
