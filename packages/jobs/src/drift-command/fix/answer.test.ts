import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { commentRun, type CommentOptions } from '#test/rig/comments';
import { writeFiles } from '#test/rig/files';
import type { Issue } from '#test/rig/github/fake-github';
import { change, TriageRig } from '#test/rig/triage';

const root = (size: number) =>
  `terraform {\r\n  backend "local" {}\r\n}\r\nmodule "m" { source = "../shared" }\r\nlocals { size = ${size} } # é\r\n`;
const CONFIG = "{ rules: [{ paths: ['api'], showValues: true }] }";
const LEFT = {
  result: 'partial',
  left: [{ address: 'aws_s3_bucket.logs', why: 'It was deleted. Fixes #1 @outsider' }],
};
const sized = (size: number) => ({ edits: [{ path: 'api/main.tf', text: root(size) }] });

let rig: TriageRig, issue: Issue;
beforeEach(async () => {
  rig = await TriageRig.start({
    files: {
      'api/main.tf': { content: root(1), executable: true },
      'api/link.tf': { symlink: 'notes.txt' },
      'api/notes.txt': '',
      'api/.terraform.lock.hcl': '',
      'web/main.tf': root(1),
      'shared/main.tf': '',
      'steadystate.json5': CONFIG,
      CODEOWNERS: '/api/ @api-owner\n',
    },
  });
  await rig.sweep({ api: [change()] }, { token: rig.github.tokens.app });
  issue = rig.issues()[0]!;
});
afterEach(() => rig.github.stop());

/** A run whose plan job has handed this over. */
async function planned(result: object = {}, options?: CommentOptions) {
  const run = await commentRun(rig, issue, '/steadystate fix', options);
  const whole = {
    format: 1,
    state: 'api',
    commit: run.commit,
    result: 'fixed',
    fixed: [],
    left: [],
    ...sized(2),
    ...result,
  };
  writeFiles(run.reports, { 'artifact/steadystate.fix': JSON.stringify(whole) });
  return run;
}

async function fix(result?: object, options?: CommentOptions): Promise<string> {
  const run = await planned(result, options);
  await run.answer();
  expect(run.replies()).toHaveLength(1);
  return run.replies()[0]!;
}

const pull = () => rig.github.pullRequests().at(-1)!;
const proposedText = () => rig.github.readFile('api/main.tf', pull().headSha);
const hasNoBranch = () => expect(rig.github.refs()).toEqual(['refs/heads/main']);

test("it opens a pull request for the state's owners, which closes the issue, and writes nothing a second time", async () => {
  const run = await planned();
  expect((await run.accept()).outputs).toMatchObject({ command: 'fix', states: ['api'] });
  await run.answer();
  expect(run.replies()).toEqual([`Opened #${pull().number} for review. With it, the plan is empty.`]);
  expect(pull()).toMatchObject({ assignees: ['api-owner'], autoMerge: null, merged: false });
  expect(pull().branch).toMatch(/^steadystate\/fix\/\w+$/);
  expect(pull().body).toContain(`Closes #${issue.number}.`);
  expect(proposedText()).toBe(root(2));
  const [commit, ...more] = rig.github.commits(pull());
  expect([commit!.parents, commit!.tree.get('api/main.tf')?.mode, more]).toEqual([[run.commit], '100755', []]);
  expect(await rig.writesOf(() => run.answer())).toEqual([]);
  expect(rig.github.calls.unknown()).toEqual([]);
});

test('a later comment updates that pull request, and a partial fix has no word that closes the issue', async () => {
  await fix();
  rig.github.commit({ files: { 'api/outputs.tf': '' } });
  expect(await fix({ ...sized(3), ...LEFT })).toMatch(/^Updated #\d+\. It covers only a part[^]*aws_s3_bucket\.logs/);
  expect([rig.github.pullRequests().length, rig.github.commits(pull()).length, proposedText()]).toEqual([
    1,
    1,
    root(3),
  ]);
  expect(pull().body).toContain('It was deleted. Fixes `#1` `@outsider`');
  const all = [pull().title, pull().body, rig.github.commits(pull())[0]!.message].join('\n');
  expect(all).not.toMatch(/\b(clos|fix|resolv)\w*:? +#\d/i);
});

test('the same edit keeps its commit, and so its reviews, when the base has moved elsewhere', async () => {
  await fix();
  const { headSha } = pull();
  rig.github.commit({ files: { 'web/outputs.tf': '' } });
  expect([await fix(), pull().headSha]).toEqual([expect.stringContaining('already has the edit'), headSha]);
});

test.each([false, true])("a person's push stays (amended: %s), until they close the pull request", async (force) => {
  await fix();
  const { message } = rig.github.commits(pull())[0]!;
  const theirs = rig.github.push(pull(), { 'api/main.tf': root(9) }, { as: 'api-owner', force, message });
  expect([await fix(sized(3)), pull().headSha]).toEqual([expect.stringMatching(/^Someone has pushed to #/), theirs]);

  rig.github.close(pull());
  expect([await fix(sized(3)), proposedText()]).toEqual([expect.stringMatching(/^Opened/), root(3)]);
});

test('auto-merge that a person turned on lasts only as long as the edit that they read', async () => {
  rig.github.protect({ kind: 'ruleset', requiredChecks: ['ci'] });
  await fix();
  rig.github.enableAutoMerge(pull(), 'maintainer');
  await fix();
  expect(pull().autoMerge).not.toBeNull();
  await fix(sized(3));
  expect([pull().autoMerge, proposedText()]).toEqual([null, root(3)]);
});

test("it closes the state's open issue for drift, whichever has the comment", async () => {
  const drift = issue;
  await rig.sweep({ api: 'Access denied' }, { token: rig.github.tokens.app });
  issue = rig.issues().find(({ number }) => number !== drift.number)!;
  await fix();
  expect(pull().body).toContain(`Closes #${drift.number}.`);
  rig.github.close(drift);
  await fix(LEFT);
  expect(pull().body).toContain('the plan is smaller and not empty.');
});

test('a recheck that finds the drift undone says to close it', async () => {
  await fix();
  const run = await commentRun(rig, issue, '/steadystate recheck');
  run.plan('api', []);
  await run.triage('api');
  await run.answer();
  expect(run.replies()).toEqual([expect.stringContaining(`is closed. Close #${pull().number}, since`)]);
});

test('a checkout of another branch is refused, unless "branch" names it', async () => {
  rig.github.commit({ branch: 'live', files: { 'web/outputs.tf': '' } });
  expect(await fix({}, { branch: 'live' })).toContain('has checked out another branch');
  expect(rig.github.pullRequests()).toEqual([]);
  await fix({}, { branch: 'live', inputs: { branch: 'live' } });
  expect([pull().base, rig.github.commits(pull()).length]).toEqual(['live', 1]);
});

test('after a merge, new drift gets a new pull request', async () => {
  await fix();
  rig.github.merge(pull());
  expect([await fix(sized(3)), proposedText()]).toEqual([expect.stringMatching(/^Opened/), root(3)]);
});

test.each([2, 3, 4, 5])('a run that is killed after %i writes is finished by the next', async (writes) => {
  const run = await planned();
  expect(await rig.killedAfter(writes, run.answer)).toBe(true);
  await run.answer();
  expect(rig.github.pullRequests()).toMatchObject([{ assignees: ['api-owner'] }]);
  expect([proposedText(), run.replies().length]).toEqual([root(2), 1]);
});

describe('there is only a reply', () => {
  afterEach(hasNoBranch);

  test('with nothing to fix, or nothing that can be', async () => {
    expect(await fix({ result: 'clean', edits: [] })).toContain('comment `/steadystate recheck`');
    expect(await fix({ ...LEFT, result: 'unfixed', edits: [] })).toMatch(/^Nothing in `api`[^]*It was deleted/);
  });

  test('without an App, and then nothing is planned', async () => {
    const options = { inputs: { 'has-app': 'false' } };
    expect((await (await planned({}, options)).accept()).outputs).toMatchObject({ command: 'refused', matrix: '' });
    expect(await fix({}, options)).toContain('Only the App');
  });

  test('if the plan job left nothing, or something else', async () => {
    const run = await commentRun(rig, issue, '/steadystate fix');
    await run.answer();
    expect(run.replies()).toEqual([expect.stringContaining('broke off')]);
    expect(await fix({ edits: 'CANARY' })).toMatch(/^That failed\. The plan job's result is not one [^C]*$/);
    for (const other of [{ state: 'web' }, { commit: 'a'.repeat(40) }]) {
      expect(await fix(other)).toContain('another state or commit');
    }
  });

  test("for an edit to anything but this state's own Terraform files", async () => {
    const others = [
      'web/main.tf',
      'shared/main.tf',
      'steadystate.json5',
      '.github/workflows/a.yml',
      'api/../web/main.tf',
    ];
    for (const path of [
      ...others,
      ...['new.tf', 'link.tf', 'notes.txt', '.terraform.lock.hcl', 'main.tf'].map((name) => `api/${name}`),
    ]) {
      const edits = [...sized(2).edits, { path, text: '# edited\n' }];
      expect([path, await fix({ edits })]).toEqual([path, expect.stringContaining('of this state alone')]);
    }
  });

  test.each([
    [{ 'steadystate.json5': '{}' }, /^A pull request would publish[^]*checkout\.$/],
    [{ 'api/main.tf': root(5) }, /main has changed this state since/],
    [{ 'web/more.tf': 'module "a" { source = "../api" }\n' }, /of this state alone/],
  ])('if the branch has meanwhile got %j', async (files, reply) => {
    const run = await planned(LEFT);
    rig.github.commit({ files });
    await run.answer();
    expect(run.replies()).toEqual([expect.stringMatching(reply)]);
  });

  test("if the App may not make the branch, in GitHub's words", async () => {
    rig.github.protect({ kind: 'ruleset', branches: ['steadystate/**/*'], pushers: [] });
    expect(await fix()).toMatch(/^That failed\. GitHub answered/);
  });
});

test('a dry run writes nothing', async () => {
  const run = await planned({}, { inputs: { 'dry-run': 'true' } });
  expect(await rig.writesOf(() => run.answer())).toEqual([]);
});
