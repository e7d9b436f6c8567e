/** Runs triage in this process, with no git and no disk, on a clock that it shares with the GitHub stand-in. */
import { parseInputs } from '#core/inputs';
import { connect, type GitHub } from '#github/client';
import { readPullRequest } from '#github/pull-requests';
import type { OwnedState, PullRequestFacts, SweepFacts, Triage } from '#jobs/triage/facts/facts';
import { spec } from '#jobs/triage/spec';
import { triagePullRequest } from '#jobs/triage/triage-pull-request';
import { triageSweep } from '#jobs/triage/triage-sweep';
import { fingerprintOf, type PlannedChange, type PlanResult, type Report } from '#terraform/plan/report';
import { FakeClock, FakeGitHub, type PullRequest, type StartOptions } from './github/fake-github.ts';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** A plan in brief: its changes, or the summary of its error. */
export type Plan = PlannedChange[] | string;

export function change(address = 'aws_s3_bucket.logs', rest: Partial<PlannedChange> = {}): PlannedChange {
  return { address, action: 'update', attributes: ['tags'], cause: 'manual', ...rest };
}

function resultOf(plan: Plan, commit: string): PlanResult {
  const changes = typeof plan === 'string' ? [] : plan;
  const result = { commit, changes, fingerprint: fingerprintOf(changes) };
  if (typeof plan === 'string') return { ...result, verdict: 'error', error: { phase: 'plan', summary: plan } };
  return { ...result, verdict: changes.length > 0 ? 'changes' : 'no-changes' };
}

export function reportOf(
  state: string,
  plan: Plan,
  made: { commit: string; at?: number; base?: Plan; baseCommit?: string },
): Report {
  const { commit, at = Date.now(), base, baseCommit = 'b'.repeat(40) } = made;
  const plannedAt = new Date(at).toISOString();
  return {
    format: 1,
    state,
    plannedAt,
    ...resultOf(plan, commit),
    base: base ? resultOf(base, baseCommit) : undefined,
  };
}

export function stateOf(id: string, rest: Partial<OwnedState> = {}): OwnedState {
  return { id, path: id, terragrunt: false, settings: {}, owners: ['@api-owner'], ...rest };
}

export interface RunOptions {
  /** As typed in a workflow. */
  inputs?: Record<string, string>;
  /** Default: the workflow's. */
  token?: string;
  /** Aborting it kills the run: no further request leaves. */
  signal?: AbortSignal;
  /** Default: straight to the stand-in. */
  fetch?: typeof fetch;
  env?: Record<string, string>;
  codeOf?: Triage['codeOf'];
}

const SILENT = { info() {}, warning() {}, details() {} };

export class TriageRig {
  readonly github: FakeGitHub;
  readonly clock: FakeClock;

  private constructor(github: FakeGitHub, clock: FakeClock) {
    this.github = github;
    this.clock = clock;
  }

  static async start(options: StartOptions = {}): Promise<TriageRig> {
    const clock = new FakeClock();
    const github = await FakeGitHub.start({ ...options, clock });
    github.addUser('api-owner');
    return new TriageRig(github, clock);
  }

  client(options: RunOptions = {}): GitHub {
    const [owner = '', repo = ''] = this.github.repository.split('/');
    const { clock, github } = this;
    const { token = github.tokens.workflow, signal = new AbortController().signal, fetch = github.fetch } = options;
    const env = options.env ?? { GITHUB_API_URL: github.url, GITHUB_SERVER_URL: github.url };
    return connect({ owner, repo }, token, { env, clock, log: SILENT, signal, fetch });
  }

  /** The facts of a sweep a day after whatever came before. A state whose plan is undefined has no report. */
  nextSweep(plans: Record<string, Plan | undefined>, rest: Partial<SweepFacts> = {}): SweepFacts {
    this.clock.advance(DAY);
    const made = { commit: rest.commit ?? 'a'.repeat(40), at: this.clock.now() };
    const reports = Object.entries(plans).flatMap(([id, plan]) => (plan ? [reportOf(id, plan, made)] : []));
    const states = Object.keys(plans).map((id) => stateOf(id));
    return { commit: made.commit, states, reports, unreadable: [], doubtful: new Set(), ...rest };
  }

  triageSweep(facts: SweepFacts, options: RunOptions = {}) {
    return triageSweep(facts, this.#triage(options));
  }

  sweep(plans: Record<string, Plan | undefined>, options: RunOptions & Partial<SweepFacts> = {}) {
    return this.triageSweep(this.nextSweep(plans, options), options);
  }

  /** Plans a pull request's head a minute after whatever came before, and triages it. */
  async pullRequest(
    pull: PullRequest,
    plans: Record<string, { head: Plan; base?: Plan } | undefined>,
    options: RunOptions & Partial<PullRequestFacts> = {},
  ) {
    this.clock.advance(60_000);
    const made = { commit: pull.headSha, at: this.clock.now() };
    const facts: PullRequestFacts = {
      pullRequest: await readPullRequest(this.client(options), pull.number),
      head: made.commit,
      states: Object.keys(plans).map((id) => stateOf(id)),
      reports: Object.entries(plans).flatMap(([id, plan]) =>
        plan ? [reportOf(id, plan.head, { ...made, base: plan.base })] : [],
      ),
      unreadable: [],
      tracked: true,
      versionOnly: true,
      hints: [],
      ...options,
    };
    return triagePullRequest(facts, this.#triage(options));
  }

  /** Our issues, without the dashboard. */
  issues() {
    return this.github.issues({ label: 'steadystate' }).filter(({ title }) => title !== 'Drift dashboard');
  }

  dashboard() {
    return this.github.issues({ label: 'steadystate:dashboard' })[0]!;
  }

  /** The writes that some work asks for. */
  async writesOf(work: () => Promise<unknown>): Promise<string[]> {
    this.github.calls.reset();
    await work();
    return this.github.calls.writes().map(({ name }) => name.replace(`/repos/${this.github.repository}/`, ''));
  }

  /** Starts a run and kills it once so many writes have had their effect. False if it ended before that. */
  async killedAfter(writes: number, run: (signal: AbortSignal) => Promise<unknown>): Promise<boolean> {
    const controller = new AbortController();
    const unhook = this.github.afterRequest(({ write }) => write && --writes === 0 && controller.abort());
    try {
      await run(controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) throw error;
    } finally {
      unhook();
    }
    return controller.signal.aborted;
  }

  #triage(options: RunOptions): Triage {
    return {
      github: this.client(options),
      log: SILENT,
      codeOf: options.codeOf,
      options: parseInputs(spec.inputs, (name) => options.inputs?.[name]),
    };
  }
}
