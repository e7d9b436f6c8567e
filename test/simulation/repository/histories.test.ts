import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { history, Player, type History } from './history.ts';
import { FOLDERS } from './infrastructure.ts';
import { World } from './world.ts';

const HISTORIES = Number(process.env.HISTORIES ?? 60);
const SEED = Number(process.env.SEED ?? 1);

/** With the drift repaired, a harmless update must merge, though the base moves on elsewhere after its plan. */
async function needlessRefusals(world: World, { setup }: History): Promise<string[]> {
  const folders = FOLDERS.filter((folder) => folder === 'web' || setup.prod !== 'backend');
  const pull = folders.flatMap((folder) => world.openPull(folder) ?? []).find(({ base }) => base === 'main');
  if (!pull) return [];
  const folder = folders.find((name) => world.pulls.get(name) === pull)!;
  world.drifted.clear();
  world.propose(folder, { harm: 'nowhere', rebase: true });
  const run = world.trigger(pull, 'works');
  world.moveBase(folder === 'web' ? 'api' : 'web');
  world.passSlowCheck(pull);
  await run.finish();
  return pull.merged ? [] : [`#${pull.number} did not merge`];
}

async function simulate(planned: History) {
  const world = await World.start(planned.setup);
  const { github, oracle } = world;
  for (const id of planned.drifted) world.drifted.add(id);

  const player = new Player(world, planned.setup);
  const endFaults = github.fail({ rate: 0.1, seed: planned.faultSeed });
  await player.play([planned.first, ...planned.events]);
  endFaults();
  for (const pull of world.pulls.values()) world.passSlowCheck(pull);
  oracle.checkMerges();
  const happened = [
    ...player.happened,
    ...(github.merges.length ? ['merge'] : []),
    ...(github.issues().length ? ['issue'] : []),
  ];

  const broken = [...(await needlessRefusals(world, planned)), ...oracle.unproven];
  await github.stop();
  return { broken, happened };
}

test(`in ${HISTORIES} histories with real git, only what was planned merges, and a harmless update still does`, async () => {
  const histories = fc.sample(history, { seed: SEED, numRuns: HISTORIES, unbiased: true });
  // Side by side, since each spends its time waiting for git.
  const results = await pLimit(6).map(histories, simulate);

  const failures = results.flatMap(({ broken }, index) =>
    broken.length > 0 ? { broken, index, history: JSON.stringify(histories[index]) } : [],
  );
  expect({ failed: failures.length, first: failures.slice(0, 3) }).toEqual({ failed: 0, first: [] });
  const wanted = ['merge', 'issue', 'kill', 'fresh run', 'run again', 'retarget', 'close or reopen', 'push back'];
  const rare = wanted.filter(
    (name) => results.filter(({ happened }) => happened.includes(name)).length < HISTORIES / 25,
  );
  expect(rare).toEqual([]);
}, 3_600_000);
