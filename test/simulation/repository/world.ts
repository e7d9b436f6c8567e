import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '#core/git';
import type { JobContext } from '#core/job';
import { ISOLATED_GIT, TOOL_PATH } from '#test/rig/environment';
import { FakeClock, FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';
import { nodeId } from '#test/rig/github/rest/shapes';
import { tempDir } from '#test/rig/temp';
import { filesOf, localsFile, statesOf, versionsFile, type Folder, type Harm, type Shape } from './infrastructure.ts';
import { gate, plan, triage, type Planned } from './jobs.ts';
import { Oracle } from './oracle.ts';
import { Run, type Turns } from '../scheduler.ts';

export interface Setup extends Shape {
  /** Which of our checks the branches require. */
  required: 'job' | 'status' | 'none';
  /** It also requires a check that keeps auto-merge waiting until `passSlowCheck`. */
  slowCheck: boolean;
  failOnChanges: boolean;
}

/** What the plan job hands on: reports, none, errors, those of the run before, or those of an edited work tree. */
export type Planning = 'works' | 'lost' | 'fails' | 'stale' | 'edited';

/** What GitHub keeps of a workflow run, and uses again when it is repeated. */
export interface Workflow {
  pull: PullRequest;
  head: string;
  base: string;
  eventFile: string;
  checkout: string;
  planned?: Planned;
}

const LOG = { info() {}, warning() {}, details() {} };
const events = tempDir();
let lastId = 0;

/** A repository, its cloud, the people around it and its workflows. */
export class World {
  readonly drifted = new Set<string>();
  /** The latest of each folder. */
  readonly pulls = new Map<Folder, PullRequest>();
  readonly workflows: Workflow[] = [];
  readonly github: FakeGitHub;
  readonly oracle: Oracle;
  readonly #clock: FakeClock;
  readonly #setup: Setup;
  #revision = 0;

  static async start(setup: Setup): Promise<World> {
    const clock = new FakeClock();
    return new World(await FakeGitHub.start({ clock, files: filesOf(setup) }), clock, setup);
  }

  private constructor(github: FakeGitHub, clock: FakeClock, setup: Setup) {
    this.github = github;
    this.oracle = new Oracle(github, statesOf(setup));
    this.#clock = clock;
    this.#setup = setup;
    const ours = { job: ['steadystate'], status: ['gate'], none: [] }[setup.required];
    github.protect({ branches: ['main', 'release'], requiredChecks: setup.slowCheck ? [...ours, 'lint'] : ours });
    github.commit({ branch: 'release', files: { 'modules/net/locals.tf': localsFile(++this.#revision) } });
    github.afterRequest(() => this.oracle.checkMerges());
  }

  openPull(folder: Folder): PullRequest | undefined {
    const pull = this.pulls.get(folder);
    return pull?.state === 'open' ? pull : undefined;
  }

  passSlowCheck(pull: PullRequest): void {
    this.github.setCheck(pull, { name: 'lint', conclusion: 'success' });
  }

  /** Runs `meanwhile` once, between a run's last look at the folder's pull request and its request to merge. */
  atTheLastMoment(folder: Folder, meanwhile: () => void): () => void {
    const stop = this.github.beforeRequest(({ name, body }) => {
      const pull = this.pulls.get(folder);
      if (!pull || !/mergePullRequest|enablePullRequestAutoMerge/.test(name)) return;
      if (!JSON.stringify(body).includes(`"${nodeId(pull)}"`)) return;
      stop();
      meanwhile();
    });
    return stop;
  }

  /** Renovate opens a pull request for the folder, or pushes to the open one, or rebases it. */
  propose(folder: Folder, { harm, rebase }: { harm: Harm; rebase: boolean }): PullRequest {
    const files = { [`${folder}/versions.tf`]: versionsFile(++this.#revision, harm) };
    const open = this.openPull(folder);
    if (open) this.github.push(open, files, { force: rebase });
    else this.pulls.set(folder, this.github.openPullRequest({ files, title: `Update to v${this.#revision}` }));
    return this.pulls.get(folder)!;
  }

  moveBase(folder: Folder | 'docs'): void {
    this.github.commit({ files: { [`${folder}/locals.tf`]: localsFile(++this.#revision) } });
  }

  /** A new workflow run for the pull request as it is now. */
  trigger(pull: PullRequest, planning: Planning): Run {
    const { github } = this;
    const eventFile = join(events, String(++lastId));
    writeFileSync(eventFile, JSON.stringify(github.pullRequestEvent(pull)));
    const planned = planning === 'stale' ? this.workflows.findLast((old) => old.pull === pull)?.planned : undefined;
    const { headSha: head, baseSha: base } = pull;
    const workflow = { pull, head, base, eventFile, checkout: github.checkout(pull), planned };
    this.workflows.push(workflow);
    return this.attempt(workflow, planning);
  }

  /** Plan, triage and the gate. With `stale`, the plan job is not run again. */
  attempt(workflow: Workflow, planning: Planning): Run {
    const { github } = this;
    const job = { name: 'steadystate', runId: ++lastId };
    const env = {
      GITHUB_RUN_ID: String(job.runId),
      GITHUB_JOB: job.name,
      GITHUB_EVENT_NAME: 'pull_request',
      GITHUB_EVENT_PATH: workflow.eventFile,
    };
    github.setCheck(workflow.head, job);

    return new Run(github.fetch, async (turns) => {
      let passed = false;
      try {
        const context = this.#context(turns, workflow.checkout, env);
        if (planning !== 'stale') workflow.planned = await this.#plan(workflow, planning, context);
        const { reports, empty } = workflow.planned ?? { reports: tempDir(), empty: new Map() };
        await triage({ 'github-token': github.tokens.workflow, reports }, context);
        passed = await this.#gate(workflow, { reports, empty }, context);
      } finally {
        github.setCheck(workflow.head, { ...job, conclusion: passed ? 'success' : 'failure' });
        this.oracle.checkMerges();
      }
    });
  }

  async #plan(workflow: Workflow, planning: Planning, context: JobContext): Promise<Planned | undefined> {
    if (planning === 'lost') return undefined;
    this.#clock.advance(60_000);
    const base = { commit: workflow.base, read: (path: string) => this.github.readFile(path, workflow.base) };
    const options = {
      shape: this.#setup,
      drifted: this.drifted,
      commit: workflow.head,
      base,
      fails: planning === 'fails',
    };
    if (planning !== 'edited') return plan(options, context);

    writeFileSync(join(workflow.checkout, 'modules/net/locals.tf'), localsFile(++this.#revision));
    const planned = await plan(options, context);
    await context.git.text(['checkout', '--', '.']);
    return planned;
  }

  async #gate({ pull, head }: Workflow, { reports, empty }: Planned, context: JobContext): Promise<boolean> {
    const witness = this.oracle.watchGate(pull, head, empty);
    const watched: typeof fetch = async (...request) => {
      const response = await context.fetch!(...request);
      if (response.ok) witness.saw(response.url);
      return response;
    };
    const typed = {
      reports,
      'github-token': this.github.tokens.app,
      'status-context': this.#setup.required === 'status' ? 'gate' : '',
      'fail-on-changes': String(this.#setup.failOnChanges),
      'max-states': '5',
      wait: '2s',
    };
    let passed: boolean | undefined;
    try {
      return (passed = await gate(typed, { ...context, fetch: watched }));
    } finally {
      witness.end(passed !== undefined);
    }
  }

  #context({ fetch, signal }: Turns, directory: string, variables: Record<string, string>): JobContext {
    const { url, repository } = this.github;
    const env = { PATH: TOOL_PATH, ...ISOLATED_GIT, GITHUB_API_URL: url, GITHUB_REPOSITORY: repository, ...variables };
    const git = new Git(directory, true, { env });
    return { host: 'action', directory, git, env, log: LOG, clock: this.#clock, signal, fetch };
  }
}
