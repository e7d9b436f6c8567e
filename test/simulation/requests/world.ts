import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '#core/git';
import { parseInputs } from '#core/inputs';
import type { JobContext } from '#core/job';
import { connect } from '#github/client';
import { readPullRequest } from '#github/pull-requests';
import { run as automerge } from '#jobs/automerge/run';
import { spec as automergeSpec } from '#jobs/automerge/spec';
import { spec as triageSpec } from '#jobs/triage/spec';
import { triagePullRequest } from '#jobs/triage/triage-pull-request';
import { triageSweep } from '#jobs/triage/triage-sweep';
import type { Report } from '#terraform/plan/report';
import { FakeClock, FakeGitHub, type PullRequest } from '#test/rig/github/fake-github';
import { nodeId } from '#test/rig/github/rest/shapes';
import { tempDir } from '#test/rig/temp';
import { change, reportOf, stateOf } from '#test/rig/triage';
import { Run, type Turns } from '../scheduler.ts';

export const STATES = ['api', 'web'] as const;
export type StateId = (typeof STATES)[number];

/** Which of our checks the branch requires. */
export type Gate = 'job' | 'status' | 'none';

/** What the plan job hands on: a report, none, an error, or the report of the head before. */
export type Planning = 'works' | 'lost' | 'fails' | 'stale';

const LOG = { info() {}, warning() {}, details() {} };
const events = tempDir();
let lastRunId = 0;

/** A repository and its cloud. The real automerge and triage act on it; only git and Terraform are left out. */
export class World {
  readonly drifted = new Set<StateId>();
  readonly pulls = new Map<StateId, PullRequest>();
  /** The commits that have had an empty plan of their own. */
  readonly provenEmpty = new Set<string>();
  readonly github: FakeGitHub;
  readonly #clock: FakeClock;
  readonly #gate: Gate;
  readonly #harmful = new Set<string>();
  readonly #lastReports = new Map<StateId, Report>();
  #version = 0;

  /** With `slowCheck`, the branch also requires a check that keeps auto-merge waiting until `passSlowCheck`. */
  static async start(gate: Gate, slowCheck: boolean): Promise<World> {
    const clock = new FakeClock();
    return new World(await FakeGitHub.start({ clock }), clock, gate, slowCheck);
  }

  private constructor(github: FakeGitHub, clock: FakeClock, gate: Gate, slowCheck: boolean) {
    this.github = github;
    this.#clock = clock;
    this.#gate = gate;
    github.addUser('api-owner');
    const ours = { job: ['steadystate'], status: ['gate'], none: [] }[gate];
    github.protect({ requiredChecks: slowCheck ? [...ours, 'lint'] : ours });
  }

  passSlowCheck(state: StateId): void {
    const pull = this.pulls.get(state);
    if (pull) this.github.setCheck(pull, { name: 'lint', conclusion: 'success' });
  }

  /** Runs `meanwhile` once, between a run's last look at the state's pull request and its request to merge. */
  atTheLastMoment(state: StateId, meanwhile: () => void): void {
    const stop = this.github.beforeRequest(({ name, body }) => {
      const pull = this.pulls.get(state);
      if (!pull || !/mergePullRequest|enablePullRequestAutoMerge/.test(name)) return;
      if (!JSON.stringify(body).includes(`"${nodeId(pull)}"`)) return;
      stop();
      meanwhile();
    });
  }

  /** Renovate opens a pull request for the state, or pushes to the open one, or rebases it. */
  propose(state: StateId, { harmful, rebase }: { harmful: boolean; rebase: boolean }): void {
    const files = { [`${state}/${++this.#version}.tf`]: '' };
    const open = this.pulls.get(state);
    if (open?.state === 'open') this.github.push(open, files, { force: rebase });
    else this.pulls.set(state, this.github.openPullRequest({ files, title: `Update ${state} to v${this.#version}` }));
    if (harmful) this.#harmful.add(this.pulls.get(state)!.headSha);
  }

  /** The workflow for the pull request's head as it is now: plan, triage, automerge. */
  pullRequestRun(state: StateId, planning: Planning): Run {
    const { github } = this;
    const { headSha: head, number } = this.pulls.get(state)!;
    const job = { name: 'steadystate', runId: ++lastRunId };
    const env = {
      GITHUB_RUN_ID: String(job.runId),
      GITHUB_JOB: job.name,
      GITHUB_EVENT_PATH: join(events, `${job.runId}`),
    };
    writeFileSync(env.GITHUB_EVENT_PATH, JSON.stringify(github.pullRequestEvent(number)));
    github.setCheck(head, job);

    return new Run(github.fetch, async (turns) => {
      let passed = false;
      try {
        const report = this.#plan(state, head, planning);
        const context = this.#context(turns, env);
        const triage = this.#triage(context);
        const pullRequest = await readPullRequest(triage.github, number);
        const reported = { states: [stateOf(state)], reports: report ? [report] : [], unreadable: [] };
        await triagePullRequest(
          { ...reported, pullRequest, head, tracked: true, versionOnly: true, hints: [] },
          triage,
        );

        const typed: Record<string, string> = {
          'github-token': github.tokens.app,
          'status-context': this.#gate === 'status' ? 'gate' : '',
          // The laxest setting: a plan with changes leaves the gate open.
          'fail-on-changes': 'false',
          wait: '2s',
        };
        const states = [{ id: state, deleted: false, report, inputs: '', newPins: [] }];
        const facts = {
          pullRequest,
          head,
          now: this.#clock.now(),
          hasOtherBase: false,
          reports: report?.commit === head ? [report] : [],
          unreadableReports: [],
          merge: { states, inputs: '', workspaces: [], unreadFiles: [], otherEdits: [], lockReview: [] },
        };
        const inputs = parseInputs(automergeSpec.inputs, (name) => typed[name]);
        const { status, failsStep = status !== 'ok' } = await automerge(inputs, context, async () => facts);
        passed = !failsStep;
      } finally {
        github.setCheck(head, { ...job, conclusion: passed ? 'success' : 'failure' });
      }
    });
  }

  sweepRun(): Run {
    return new Run(this.github.fetch, async (turns) => {
      const made = { commit: this.github.sha(), at: this.#tick() };
      const reports = STATES.map((state) => reportOf(state, this.#drift(state), made));
      const facts = {
        ...made,
        states: STATES.map((id) => stateOf(id)),
        reports,
        unreadable: [],
        doubtful: new Set<string>(),
      };
      await triageSweep(facts, this.#triage(this.#context(turns)));
    });
  }

  #plan(state: StateId, commit: string, planning: Planning): Report | undefined {
    if (planning === 'lost') return undefined;
    if (planning === 'stale') return this.#lastReports.get(state);
    const base = this.#drift(state);
    const changes = this.#harmful.has(commit) ? [...base, change('aws_eks_cluster.this', { cause: 'upgrade' })] : base;
    const report = reportOf(state, planning === 'fails' ? 'No credentials' : changes, {
      commit,
      at: this.#tick(),
      base,
    });
    if (report.verdict === 'no-changes') this.provenEmpty.add(commit);
    this.#lastReports.set(state, report);
    return report;
  }

  #drift(state: StateId) {
    return this.drifted.has(state) ? [change()] : [];
  }

  #tick(): number {
    this.#clock.advance(60_000);
    return this.#clock.now();
  }

  #context({ fetch, signal }: Turns, env = {}): JobContext {
    const github = { GITHUB_API_URL: this.github.url, GITHUB_REPOSITORY: this.github.repository };
    const git = new Git(events, false, { env: {} });
    return {
      host: 'action',
      directory: events,
      git,
      env: { ...github, ...env },
      log: LOG,
      clock: this.#clock,
      signal,
      fetch,
    };
  }

  #triage(context: JobContext) {
    const [owner = '', repo = ''] = this.github.repository.split('/');
    const github = connect({ owner, repo }, this.github.tokens.workflow, context);
    return { github, log: LOG, options: parseInputs(triageSpec.inputs, () => undefined) };
  }
}
