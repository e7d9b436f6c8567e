import { describe, expect, test } from '@jest/globals';
import { DAY } from '#test/rig/triage';
import { BACKEND, breaking, NEWER, start, TO } from '#test/rig/landing';

describe('updates that cause changes', () => {
  const LIMIT = { 'held-pull-requests': '2' };

  test("get their owners a few pull requests, and one that a person closed stays closed until its state's inputs change", async () => {
    const { rig, github, expectRest } = await start(['a', 'b', 'c'], { files: { '.github/CODEOWNERS': '/a/ @ann\n' } });
    const open = () => github.pullRequests('open').map(({ title }) => title.at(-1));
    github.addUser('ann');
    breaking(rig, 'a', 'b', 'c');
    await rig.run({ ...TO, ...LIMIT });
    expect([open(), github.pullRequest(1).assignees, github.merges]).toEqual([['a', 'b'], ['ann'], []]);

    github.close(1);
    await rig.run(LIMIT);
    expect([open(), rig.planned]).toEqual([
      ['b', 'c'],
      ['a', 'b', 'c'],
    ]);
    await expectRest();
    github.commit({ files: { 'a/main.tf': `${BACKEND}# edited\n` } });
    await rig.run();
    expect([open(), github.refs().length]).toEqual([['b', 'c', 'a'], 4]);
  });

  test('leave their branch to a person who has pushed to it before it had a pull request', async () => {
    const { rig, github, at, expectRest } = await start(['a']);
    const branch = () => github.refs('refs/heads/steadystate/')[0]!.replace('refs/heads/', '');
    breaking(rig, 'a');
    at(/createCommitOnBranch/, () => github.commit({ branch: branch(), files: { notes: 'Mine' } }));
    await rig.run(TO);
    await expectRest();
    expect(github.readFile('notes', branch())).toBe('Mine');
  });

  test('keep theirs while a plan is missing, and get another for a newer release unless a person has pushed', async () => {
    const { rig, github } = await start(['a', 'b']);
    const open = () => github.pullRequests('open').map(({ title }) => title.replace('Update hashicorp/null to ', ''));
    breaking(rig, 'a', 'b');
    await rig.run(TO);
    rig.clock.advance(8 * DAY);
    rig.planOf = () => undefined;
    await rig.run();
    expect(open()).toEqual(['1.1.0 in a', '1.1.0 in b']);

    breaking(rig, 'a', 'b');
    const pushed = github.push(1, { 'a/fix.tf': '# A fix\n' });
    await rig.run({ to: `hashicorp/null@${NEWER}` });
    expect([open(), github.pullRequest(1).headSha]).toEqual([['1.1.0 in a', '1.2.0 in b'], pushed]);
  });
});
