import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { change, DAY, HOUR, stateOf, TriageRig, type Plan } from '#test/rig/triage';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start()));
afterEach(() => rig.github.stop());

const UNAPPLIED = [change('a.b', { cause: 'unapplied' })];
const inputs = { grace: '2h' };

/** Each state was changed so long before the sweep. */
function sweep(plans: Record<string, Plan>, ...ages: number[]) {
  const times = ages.map((age) => rig.clock.now() + DAY - age);
  return rig.sweep(plans, { inputs, recent: new Map(Object.keys(plans).map((id) => [id, times])) });
}

test.each([
  ['an hour ago', UNAPPLIED, [HOUR], 0],
  ['two hours ago', UNAPPLIED, [2 * HOUR], 1],
  ['an hour ago, and by hand too', [...UNAPPLIED, change()], [HOUR], 1],
  ['by a clock that is a minute fast', UNAPPLIED, [-60_000], 0],
  ['by a clock that is a year fast', UNAPPLIED, [-365 * DAY], 1],
  ['by such a clock, and an hour ago', UNAPPLIED, [-365 * DAY, HOUR], 0],
])('a state that was changed %s', async (_, api, ages, opened) => {
  expect((await sweep({ api }, ...ages)).outputs).toMatchObject({ opened });
});

test('what waits is never called clean, and a second run writes nothing', async () => {
  const facts = rig.nextSweep({ api: UNAPPLIED, web: [] });
  const triage = () => rig.triageSweep({ ...facts, recent: new Map([['api', [rig.clock.now() - HOUR]]]) }, { inputs });
  expect((await triage()).headline).toContain('New drift waits for an apply in 1 state, within "grace": api.');
  expect(rig.dashboard().body).toMatch(/50% clean[^]*\| Waiting \|[^]*\| 1 \| 0 \| 1 \|[^]*Waiting for an apply/);
  expect(await rig.writesOf(triage)).toEqual([]);
});

test('an open issue stays as it is, and a resolved one stays closed', async () => {
  await sweep({ api: [change()], web: [change()] });
  await sweep({ api: [change()], web: [] });
  const before = JSON.stringify(rig.issues());
  await sweep({ api: UNAPPLIED, web: UNAPPLIED }, HOUR);
  expect(JSON.stringify(rig.issues())).toBe(before);
  expect(rig.dashboard().body).toContain('| 0 | 1 | 1 | 0 | 0 |');
});

test('a state that changes before every sweep waits once, and again only after it was clean', async () => {
  const opened = [];
  for (const api of [UNAPPLIED, UNAPPLIED, [], UNAPPLIED, UNAPPLIED])
    opened.push((await sweep({ api }, HOUR)).outputs.opened);
  expect(opened).toEqual([0, 1, 0, 0, 1]);
});

test('5,000 states that wait fit the dashboard', async () => {
  const ids = Array.from({ length: 5000 }, (_, index) => `services/some-service-${index}/production`);
  expect(await sweep(Object.fromEntries(ids.map((id) => [id, UNAPPLIED])), HOUR)).toMatchObject({ status: 'ok' });
  expect(rig.github.issues()).toHaveLength(1);
});

test('a pull request waits in silence, and only the owners of its other trouble are assigned', async () => {
  const pull = rig.github.openPullRequest({ files: { 'api/v.tf': '' } });
  const options = { inputs, recent: new Map([['api', [rig.clock.now()]]]) };
  const api = { head: UNAPPLIED, base: UNAPPLIED };
  const triage = () => rig.pullRequest(pull, { api }, options);
  expect(await rig.writesOf(triage)).toEqual([]);
  expect((await triage()).outputs).toMatchObject({
    'pull-request': 'untouched',
    reason: expect.stringMatching(/waits for an apply.*after 2026-01-05 05:00 UTC, re-run.*rebase box/),
  });

  rig.github.addUser('web-owner');
  const states = ['api', 'web'].map((id) => stateOf(id, { owners: [`@${id}-owner`] }));
  await rig.pullRequest(pull, { api, web: { head: 'No credentials' } }, { ...options, states });
  expect([pull.state, pull.assignees, rig.issues()]).toEqual(['open', ['web-owner'], []]);
});
