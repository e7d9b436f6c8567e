import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import pLimit from 'p-limit';
import type { Run } from '../scheduler.ts';
import { STATES, World, type StateId } from './world.ts';

const HISTORIES = 1000;

const state = fc.constantFrom<StateId>('api', 'api', 'web');
const planning = fc.constantFrom('works', 'works', 'works', 'works', 'lost', 'fails', 'stale');
const event = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ is: fc.constant('push'), state, planning, harmful: fc.boolean(), rebase: fc.boolean() }),
  },
  {
    weight: 8,
    arbitrary: fc.record({ is: fc.constant('progress'), run: fc.nat(), steps: fc.integer({ min: 1, max: 14 }) }),
  },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('push at the last moment'), state }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('slow check passes'), state }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('kill'), run: fc.nat() }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('drift or repair'), state }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('sweep') }) },
);
const history = fc.record({
  gate: fc.constantFrom('job', 'status', 'none'),
  slowCheck: fc.boolean(),
  drifted: fc.subarray([...STATES]),
  faultSeed: fc.nat(),
  events: fc.array(event, { minLength: 6, maxLength: 12 }),
});
type History = typeof history extends fc.Arbitrary<infer Value> ? Value : never;

const issuesOf = ({ github }: World, id: string) =>
  github.issues({ label: 'steadystate' }).filter(({ title }) => title.endsWith(id));

async function play(world: World, { events }: History): Promise<number> {
  let runs: Run[] = [];
  let kills = 0;
  for (const next of events) {
    const run = 'run' in next ? runs[next.run % runs.length] : undefined;
    if (next.is === 'push') {
      world.propose(next.state, next);
      runs.push(world.pullRequestRun(next.state, next.planning));
    }
    if (next.is === 'push at the last moment') {
      world.atTheLastMoment(next.state, () => {
        world.propose(next.state, { harmful: true, rebase: false });
        runs.push(world.pullRequestRun(next.state, 'works'));
      });
    }
    if (next.is === 'slow check passes') world.passSlowCheck(next.state);
    if (next.is === 'sweep') runs.push(world.sweepRun());
    if (next.is === 'drift or repair' && !world.drifted.delete(next.state)) world.drifted.add(next.state);
    if (next.is === 'progress')
      for (let step = 0; step < next.steps && run?.finished === false; step++) await run.step();
    if (next.is === 'kill' && run) await run.kill().then(() => kills++);
    runs = runs.filter(({ finished }) => !finished);
  }
  // What is still under way ends side by side, a request at a time.
  for (; runs.length > 0; runs = runs.filter(({ finished }) => !finished)) for (const run of runs) await run.step();
  for (const id of STATES) world.passSlowCheck(id);
  return kills;
}

async function simulate(planned: History) {
  const world = await World.start(planned.gate, planned.slowCheck);
  const { github } = world;
  const broken: string[] = [];
  // Chance alone seldom leaves auto-merge waiting for a later push to ride on.
  if (planned.slowCheck && planned.drifted.length === 0) {
    world.propose('api', { harmful: false, rebase: false });
    await world.pullRequestRun('api', 'works').finish();
  }
  for (const id of planned.drifted) world.drifted.add(id);

  const closed = new Map<number, string>();
  github.afterRequest(() => {
    for (const [id, { number, state, merged }] of world.pulls) {
      if (state === 'open' || merged || closed.has(number)) continue;
      closed.set(number, id);
      if (issuesOf(world, id).length === 0) broken.push(`#${number} was closed with no issue`);
    }
  });
  const endFaults = github.fail({ rate: 0.1, seed: planned.faultSeed });
  const kills = await play(world, planned);
  endFaults();
  await world.sweepRun().finish();

  for (const { number, headSha } of github.merges) {
    if (!world.provenEmpty.has(headSha)) broken.push(`#${number} merged without an empty plan of its own`);
  }
  for (const id of STATES) {
    const open = issuesOf(world, id).filter(({ state }) => state === 'open');
    if (open.length !== Number(world.drifted.has(id))) broken.push(`${id} has ${open.length} open issues`);
  }
  for (const [number, id] of closed) {
    const isHeld = issuesOf(world, id).some(({ state, body }) => state === 'open' && body.includes(`#${number}`));
    if (!isHeld && !github.pullRequest(number).title.includes('released')) broken.push(`#${number} is lost`);
  }
  await github.stop();
  return { broken, kills, merges: github.merges.length, closes: closed.size };
}

test(`in ${HISTORIES} histories no commit merges unproven, no update is lost and no state keeps two issues`, async () => {
  const histories = fc.sample(history, { seed: 1, numRuns: HISTORIES, unbiased: true });
  // Side by side, since each spends its time on the timers of Octokit's plugins.
  const results = await pLimit(25).map(histories, simulate);

  const failures = results.flatMap(({ broken }, index) =>
    broken.length > 0 ? { broken, history: histories[index] } : [],
  );
  expect(failures.slice(0, 3)).toEqual([]);
  for (const happening of ['kills', 'merges', 'closes'] as const) {
    expect(results.filter((result) => result[happening] > 0).length).toBeGreaterThan(HISTORIES / 20);
  }
}, 600_000);
