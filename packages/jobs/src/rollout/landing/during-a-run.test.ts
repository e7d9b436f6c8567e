import { describe, expect, test } from '@jest/globals';
import { DAY } from '#test/rig/triage';
import { config, NEW, OLD, root, start, TO, WAVES } from '#test/rig/landing';

describe('during a run', () => {
  test.each([
    ['block', { rollout: { block: [TO.to] } }, OLD],
    ['hold', { rules: [{ paths: ['a'], hold: ['hashicorp/null'] }] }, NEW],
  ])('%s stops what it names, and leaves no pull request open', async (_, settings, other) => {
    const { rig, github, at, versionOf } = await start(['a', 'b']);
    at(/check-runs/, () => github.commit({ files: config(settings) }));
    expect((await rig.run(TO)).status).not.toBe('failed');
    expect([versionOf('a'), versionOf('b'), github.pullRequests('open')]).toEqual([OLD, other, []]);
  });

  test('a wave does not follow one that has gone back', async () => {
    const { rig, github, at, versionOf } = await start(['prod/a'], {
      files: { ...config(WAVES), ...root('dev/a', NEW) },
    });
    rig.clock.advance(2 * DAY);
    at(/check-runs/, () => github.commit({ files: root('dev/a') }));
    await rig.run();
    expect([rig.planned, versionOf('prod/a'), github.pullRequests('open')]).toEqual([['prod/a'], OLD, []]);
  });

  test("a person's push is not merged, and stays on its branch if no pull request has it", async () => {
    const { rig, github, at, versionOf } = await start(['a']);
    let branch = '';
    at(/createCommitOnBranch/, () => {
      branch = github.refs('refs/heads/steadystate/')[0]!.replace('refs/heads/', '');
      github.commit({ branch, files: { notes: 'Mine' } });
    });
    github.fail({ kind: 'error-before', when: 'createCommitOnBranch' });
    await rig.run(TO);
    expect(github.pullRequests()).toEqual([]);
    await rig.run();
    expect([versionOf('a'), github.readFile('notes'), github.readFile('notes', branch)]).toEqual([
      NEW,
      undefined,
      'Mine',
    ]);
  });

  test('it is no failure that someone else has merged the pull request', async () => {
    const { rig, github, at } = await start(['a']);
    at(/GET .*pulls\/1$/, () => github.merge(1));
    expect(await rig.run(TO)).toMatchObject({ status: 'ok', json: { landed: [{ state: 'a' }] } });
  });
});
