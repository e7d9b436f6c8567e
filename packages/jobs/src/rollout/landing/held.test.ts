import { describe, expect, test } from '@jest/globals';
import { change, DAY, HOUR } from '#test/rig/triage';
import { BACKEND, config, NEW, NEWER, root, start, TO, WAVES } from '#test/rig/landing';

describe('what is held', () => {
  test('a budget takes some states in each run, and what is held uses none of it', async () => {
    const { rig, plansOf } = await start(['a', 'b', 'c']);
    rig.planOf = (state) => (state === 'a' ? 'No credentials' : []);
    expect(await plansOf({ ...TO, 'max-states': '2' })).toEqual(['a', 'b']);
    expect(await plansOf({ 'max-states': '1' })).toEqual(['c']);
  });

  test('is planned again for other inputs, another target, a changed drift issue, a week or retry', async () => {
    const { rig, github, plansOf, openIssue, expectRest } = await start(['a', 'b']);
    rig.planOf = (state) => (state.startsWith('z/') ? [] : [change()]);
    await rig.run(TO);
    rig.clock.advance(6 * DAY);
    await expectRest();
    github.commit({ files: { 'a/main.tf': `${BACKEND}# edited\n` } });
    expect(await plansOf()).toEqual(['a']);
    rig.clock.advance(DAY + HOUR);
    expect(await plansOf()).toEqual(['b']);
    const issue = openIssue('a');
    expect(await plansOf()).toEqual(['a']);
    expect(issue.comments).toMatchObject([{ body: expect.stringContaining('`hashicorp/null 1.1.0`') }]);
    expect(await plansOf({ retry: 'true' })).toEqual(['a', 'b']);
    expect(await plansOf({ to: `hashicorp/null@${NEWER}` })).toEqual(['a', 'b']);
    expect(issue.comments).toMatchObject([{ body: expect.stringContaining('`hashicorp/null 1.2.0`') }]);
  });

  test('a wave does not follow while a state that took the version has failed, or drifted by itself', async () => {
    const { rig, github, openIssue, versionOf } = await start(['prod/a'], {
      files: { ...config(WAVES), ...root('dev/a', NEW) },
    });
    rig.clock.advance(2 * DAY);
    for (const trouble of [{ kind: 'failure' }, { kind: 'drift' }] as const) {
      const issue = openIssue('dev/a', trouble);
      const { json } = await rig.run({ now: 'true' });
      expect(json).toMatchObject({
        landed: [],
        waiting: [{ state: 'prod/a', why: expect.stringContaining('dev/a took it') }],
      });
      github.close(issue);
    }
    openIssue('dev/a', { cause: 'manual' });
    await rig.run();
    expect(versionOf('prod/a')).toBe(NEW);
  });
});
