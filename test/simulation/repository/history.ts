/** What can happen to a repository, and in which order. */
import fc from 'fast-check';
import { FOLDERS, type Folder, type Harm } from './infrastructure.ts';
import type { Run } from '../scheduler.ts';
import type { Planning, Setup, Workflow, World } from './world.ts';

const harm = fc.constantFrom<Harm>('nowhere', 'nowhere', 'nowhere', 'hidden', 'everywhere');
const planning = fc.constantFrom<Planning>(...Array(8).fill('works'), 'lost', 'fails', 'stale', 'edited');
const folder = fc.constantFrom<Folder>(...FOLDERS);
/** Picks a pull request or a run, among those that there are by then. */
const pick = fc.nat();

const kind = <Name extends string, Fields extends object>(
  weight: number,
  name: Name,
  fields: { [Key in keyof Fields]: fc.Arbitrary<Fields[Key]> },
) => ({ weight, arbitrary: fc.record(fields).map((values) => ({ is: name, ...(values as Fields) })) });

const push = kind(4, 'push', { folder, planning, harm, rebase: fc.boolean() });
const event = fc.oneof(
  push,
  kind(6, 'progress', { pick, steps: fc.integer({ min: 1, max: 14 }) }),
  kind(5, 'finish', { pick }),
  kind(1, 'kill', { pick }),
  kind(3, 'move the base', { folder: fc.constantFrom<Folder | 'docs'>(...FOLDERS, 'docs') }),
  kind(3, 'run again', { pick, planning: fc.constantFrom<Planning>('stale', 'stale', 'works') }),
  kind(1, 'retarget', { pick, startsRun: fc.boolean() }),
  kind(2, 'close or reopen', { pick, startsRun: fc.boolean() }),
  kind(3, 'push back', { pick, startsRun: fc.boolean() }),
  kind(1, 'push at the last moment', { folder }),
  kind(1, 'slow check passes', { pick }),
  kind(2, 'someone turns on auto-merge', { pick }),
  kind(1, 'drift or repair', { state: fc.constantFrom('api', 'web') }),
);

export const history = fc.record({
  setup: fc.record<Setup>({
    required: fc.constantFrom('job', 'status', 'none'),
    slowCheck: fc.boolean(),
    failOnChanges: fc.boolean(),
    prod: fc.constantFrom('none', 'none', 'backend', 'pipeline', 'config'),
    edge: fc.boolean(),
  }),
  drifted: fc.constantFrom([], [], [], ['api'], ['web'], ['api', 'web']),
  faultSeed: fc.nat(),
  first: push.arbitrary,
  events: fc.array(event, { minLength: 6, maxLength: 12 }),
});

export type History = typeof history extends fc.Arbitrary<infer Value> ? Value : never;
type Event = History['events'][number];

const among = <Item>(items: Item[], index: number): Item | undefined => items[index % items.length];

/** Plays events against a world, and starts the runs that GitHub would. */
export class Player {
  /** The kinds of event that had an effect. */
  readonly happened = new Set<string>();
  readonly #world: World;
  readonly #setup: Setup;
  readonly #hooks: (() => void)[] = [];
  readonly #heads = new Map<number, string>();
  /** With the workflow run that each is an attempt of. */
  readonly #runs = new Map<Run, Workflow>();

  constructor(world: World, setup: Setup) {
    this.#world = world;
    this.#setup = setup;
  }

  async play(events: Event[]): Promise<void> {
    for (const next of events) {
      if (await this.#apply(next)) this.happened.add(next.is);
      this.#catchUp();
    }
    // What is still under way ends side by side, a request at a time.
    while (this.#runs.size > 0) {
      for (const run of [...this.#runs.keys()]) await run.step();
      this.#catchUp();
    }
    for (const stop of this.#hooks) stop();
  }

  #catchUp(): void {
    this.#world.oracle.checkMerges();
    for (const run of this.#runs.keys()) if (run.finished) this.#runs.delete(run);
    for (const pull of this.#openPulls()) {
      if (this.#heads.get(pull.number) === pull.headSha) continue;
      if (this.#world.github.commits(pull).at(-1)!.parents.length > 1) this.happened.add('fresh run');
      this.#trigger(pull, 'works');
    }
  }

  #openPulls() {
    return FOLDERS.flatMap((name) => this.#world.openPull(name) ?? []);
  }

  #trigger(pull: Workflow['pull'], planning: Planning): void {
    this.#heads.set(pull.number, pull.headSha);
    // GitHub starts no run for a pull request that conflicts.
    if (pull.mergeSha) this.#runs.set(this.#world.trigger(pull, planning), this.#world.workflows.at(-1)!);
  }

  async #apply(next: Event): Promise<boolean> {
    const world = this.#world;
    switch (next.is) {
      case 'push':
        this.#trigger(world.propose(next.folder, next), next.planning);
        return true;
      case 'push at the last moment': {
        const harmful = () => world.propose(next.folder, { harm: 'everywhere', rebase: false });
        this.#hooks.push(world.atTheLastMoment(next.folder, harmful));
        return true;
      }
      case 'move the base':
        world.moveBase(next.folder);
        return true;
      case 'drift or repair':
        if (!world.drifted.delete(next.state)) world.drifted.add(next.state);
        return true;
      case 'progress':
      case 'finish':
      case 'kill': {
        const run = among([...this.#runs.keys()], next.pick);
        if (!run) return false;
        if (next.is !== 'progress') await run[next.is]();
        else for (let step = 0; step < next.steps && !run.finished; step++) await run.step();
        return true;
      }
      case 'run again': {
        const busy = [...this.#runs.values()];
        const idle = world.workflows.filter((workflow) => !busy.includes(workflow) && !workflow.pull.merged);
        const workflow = among(idle, next.pick);
        if (workflow) this.#runs.set(world.attempt(workflow, next.planning), workflow);
        return workflow !== undefined;
      }
      default:
        return this.#applyToPull(next);
    }
  }

  #applyToPull(next: Event & { pick: number }): boolean {
    const { github, pulls, workflows } = this.#world;
    const unmerged = [...pulls.values()].filter(({ merged }) => !merged);
    const pull = among(next.is === 'close or reopen' ? unmerged : this.#openPulls(), next.pick);
    if (!pull) return false;

    if (next.is === 'slow check passes') this.#world.passSlowCheck(pull);
    if (next.is === 'close or reopen') github[pull.state === 'open' ? 'close' : 'reopen'](pull);
    if (next.is === 'retarget') github.changeBase(pull, pull.base === 'main' ? 'release' : 'main');
    if (next.is === 'push back') {
      const earlier = workflows.findLast((old) => old.pull === pull && old.head !== pull.headSha);
      if (!earlier) return false;
      github.pushBack(pull, earlier.head);
      this.#heads.set(pull.number, pull.headSha);
    }
    if (next.is === 'someone turns on auto-merge') {
      // Otherwise the gate does not claim to stand in their way.
      if (this.#setup.required === 'none' || !this.#setup.failOnChanges) return false;
      github.enableAutoMerge(pull, 'renovate[bot]');
    }
    // A run takes a while to show up as a check, and the workflow may not listen to the event at all.
    if ('startsRun' in next && next.startsRun && pull.state === 'open') this.#trigger(pull, 'works');
    return true;
  }
}
