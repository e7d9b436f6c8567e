import { describe, expect, test } from '@jest/globals';
import { change, DAY, HOUR } from '#test/rig/triage';
import { config, NEW, NEWER, OLD, pin, root, start, TO, WAVES } from '#test/rig/landing';

describe('several releases at once', () => {
  const MAJOR = '2.0.0';
  const wide = (rollout = {}) => config({ rollout: { minStates: 1, ...rollout } });
  const pins = (version: string, ...states: string[]) => ({
    files: Object.fromEntries(states.map((state) => [`${state}/versions.tf`, pin(version)])),
  });

  test("a bot's pull request for a later wave alone does not pass the earlier one", async () => {
    const { rig, github, versionOf } = await start(['dev/a', 'p', 'q'], { files: wide(WAVES.rollout) });
    const narrow = github.openPullRequest(pins(NEW, 'dev/a'));
    github.openPullRequest(pins(NEW, 'p', 'q'));
    expect((await rig.run()).json).toMatchObject({ landed: [], waiting: [{ state: 'p' }, { state: 'q' }] });
    github.merge(narrow);
    await rig.clock.sleep(DAY + HOUR);
    await rig.run();
    expect(versionOf('p')).toBe(NEW);
  });

  test('a state that cannot take a major takes the minor, and keeps one pull request for its owners', async () => {
    const { rig, github, versionOf, expectRest } = await start(['a', 'b', 'c'], { files: wide() });
    const breaks: Record<string, string[]> = { a: [MAJOR], b: [MAJOR, NEW] };
    rig.planOf = (state, read) =>
      breaks[state]?.some((version) => read(`${state}/versions.tf`)!.includes(version)) ? [change()] : [];
    for (const version of [NEW, MAJOR]) github.openPullRequest(pins(version, 'a', 'b', 'c'));
    for (let run = 0; run < 3; run++) await rig.run();
    expect(['a', 'b', 'c'].map(versionOf)).toEqual([NEW, OLD, MAJOR]);
    expect(github.pullRequests().filter(({ title }) => title.endsWith(' in b'))).toMatchObject([{ state: 'open' }]);
    await expectRest();
  });

  test("a named target outlasts a bot's newer one that is withdrawn", async () => {
    const { rig, github, versionOf } = await start(['a', 'b'], { files: wide() });
    rig.planOf = (state, read) => (read(`${state}/versions.tf`)!.includes(NEWER) ? [change()] : []);
    const newer = github.openPullRequest(pins(NEWER, 'a', 'b'));
    await rig.run(TO);
    github.close(newer);
    await rig.run();
    expect(versionOf('a')).toBe(NEW);
  });

  test('"now" with a target hurries no other release', async () => {
    const other = (version: string) => pin(version).replaceAll('null', 'random');
    const files = { ...config(WAVES), ...root('dev/r'), ...root('r'), 'r/versions.tf': other(OLD) };
    const { rig, github, versionOf } = await start(['dev/a', 'a'], { files });
    github.commit({ files: { 'dev/r/versions.tf': other(NEW), 'dev/a/versions.tf': pin(NEWER) } });
    await rig.run({ ...TO, now: 'true' });
    expect(['a', 'r'].map(versionOf)).toEqual([NEW, OLD]);
  });
});
