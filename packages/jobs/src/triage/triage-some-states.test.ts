import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { change, TriageRig } from '#test/rig/triage';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start()));
afterEach(() => rig.github.stop());

const DRIFT = [change()];
const ONLY_API = { inputs: { states: 'api:default' } };

test('it closes that issue and brings its update back, and no other state is touched or unknown', async () => {
  await rig.sweep({ api: DRIFT, web: DRIFT, db: 'Access denied', gone: DRIFT });
  const pull = rig.github.openPullRequest({ files: { 'api/versions.tf': '' } });
  await rig.pullRequest(pull, { api: { head: DRIFT, base: DRIFT } });
  const others = () => JSON.stringify(rig.github.issues().filter(({ title }) => title !== 'Drift in api'));
  const before = others();

  // The plan job was not asked about `web`, so its word on that does not count.
  const outcome = await rig.sweep({ api: [], web: [], db: undefined }, ONLY_API);
  expect(outcome).toMatchObject({
    status: 'ok',
    headline: '0 of 1 state drifted. Issues: 0 opened, 0 edited, 1 closed.',
  });
  expect(pull.title).toContain('released');
  expect(others()).toBe(before);
});

test('it updates the issue, and a sweep that planned earlier does not undo that', async () => {
  await rig.sweep({ api: DRIFT });
  const earlier = rig.nextSweep({ api: [] });
  await rig.sweep({ api: [change('aws_iam_role.ci')] }, ONLY_API);
  await rig.triageSweep(earlier);
  expect(rig.issues()).toMatchObject([{ state: 'open', body: expect.stringContaining('aws_iam_role.ci') }]);
});

test('an outage keeps its issue, and the state that shares it gets none', async () => {
  await rig.sweep({ api: 'No credentials', db: 'No credentials', web: 'No credentials' });
  expect(rig.issues()).toHaveLength(1);
  expect(await rig.writesOf(() => rig.sweep({ api: 'No credentials' }, ONLY_API))).toEqual([]);
  expect(await rig.writesOf(() => rig.sweep({ api: [] }, ONLY_API))).toEqual([]);
});
