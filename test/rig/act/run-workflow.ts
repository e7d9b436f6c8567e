import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { APP_PERMISSIONS } from '#github/app';
import { COMPILE_CACHE, SOURCE_ENV } from '../entry-points.ts';
import { cleanEnv, closedUrl, type Env, TOOL_PATH } from '../environment.ts';
import { writeFiles } from '../files.ts';
import { githubEnv } from '../github-env.ts';
import type { FakeGitHub, Permissions } from '../github/fake-github.ts';
import { run } from '../process.ts';
import { quickNodeFolder } from '../quick-node.ts';
import { tempDir } from '../temp.ts';
import { PROJECT_ROOT, toolPath } from '../tools.ts';
import { followCalls } from './called-workflows.ts';
import { JobLog, type JobResult } from './job-log.ts';
import { localActionFlags } from './local-actions.ts';
import { permissionsOf, readWorkflow, type Step, type Workflow } from './workflow-file.ts';

export interface WorkflowOptions {
  /** The file: absolute, or relative to the project's root. */
  workflow: string;
  github: FakeGitHub;
  /** Runs on this pull request's test merge. Without it, on `main`. */
  pullRequest?: number | { number: number };
  /** Defaults to `pull_request` or `schedule`. */
  eventName?: string;
  /** Laid over the event's payload: `{ action: 'opened' }`, `{ inputs: { … } }`. */
  event?: object;
  /** The App's id and key are set already. */
  secrets?: Record<string, string>;
  vars?: Record<string, string>;
  /** For every step: `registry.env`, say. */
  env?: Env;
  /** For the called jobs that have `id-token: write`: the token endpoint's `env`. */
  idTokenEnv?: Env;
}

export interface WorkflowResult {
  conclusion: 'success' | 'failure';
  /** By job id. A matrix job fails if any of its runs does. */
  results: Record<string, JobResult['result']>;
  /** In the order they started, a matrix job once per entry. */
  jobs: JobResult[];
  /** Each use of a stand-in action, with the inputs that the workflow gave it. */
  calls: { action: string; job: string; inputs: Record<string, string> }[];
  /** Holds a folder for each uploaded artifact. */
  artifactsDir: string;
  runId: number;
  log: string;
}

// No flag stops act from connecting a UDP socket at start-up to learn the machine's own address. It sends nothing on it.
const OFFLINE = [
  ...['ubuntu-latest', 'ubuntu-24.04', 'ubuntu-slim'].map((label) => `--platform=${label}=-self-hosted`),
  '--action-offline-mode',
  '--no-skip-checkout',
  '--container-daemon-socket=-',
  '--no-cache-server',
  '--cache-server-addr=127.0.0.1',
  '--artifact-server-addr=127.0.0.1',
];

const WRITE_ALL: Permissions = Object.fromEntries(
  ['actions', 'checks', 'contents', 'issues', 'pull-requests', 'statuses'].map((scope) => [scope, 'write']),
);

let lastRunId = 100;

/**
 * Runs a workflow under act, against the stand-in. Its jobs show there as check runs, and the workflow token has the
 * `permissions` of those that are running: so run one workflow at a time per stand-in.
 */
export async function runWorkflow(options: WorkflowOptions): Promise<WorkflowResult> {
  const { github } = options;
  const file = resolve(PROJECT_ROOT, options.workflow);
  const { workflow, called } = followCalls(readWorkflow(file), options.idTokenEnv);
  const steps = Object.values(workflow.jobs).flatMap((job) => job.steps ?? []);
  const actions = localActionFlags(steps, called);
  const trigger = triggerOf(options);
  const runId = ++lastRunId;
  const dir = writeFiles(tempDir(), { 'event.json': JSON.stringify(trigger.event), calls: '' });
  const artifactsDir = join(dir, 'artifacts');
  mkdirSync(artifactsDir);

  const stepEnv = {
    ...(await githubEnv(github)),
    GITHUB_RUN_ID: String(runId),
    GITHUB_REF: trigger.ref,
    // act's name for what becomes GITHUB_SHA.
    SHA_REF: trigger.sha,
    STAND_IN_CLONE_URL: github.cloneUrl,
    STAND_IN_APP_TOKENS: JSON.stringify(appTokens(github, steps)),
    STAND_IN_ARTIFACTS: artifactsDir,
    STAND_IN_CALLS: join(dir, 'calls'),
  };
  const args = [
    ...[trigger.name, `--workflows=${file}`, '--eventpath=event.json', `--actor=${trigger.actor}`, '--json'],
    ...[...OFFLINE, ...actions, `--action-cache-path=${join(dir, 'act')}`],
    ...flags('env', stepEnv),
    ...flags('secret', {
      GITHUB_TOKEN: github.tokens.workflow,
      STEADYSTATE_PRIVATE_KEY: 'stand-in-key',
      ...options.secrets,
    }),
    ...flags('var', { STEADYSTATE_APP_ID: '1', ...options.vars }),
  ];
  const log: JobLog = new JobLog(workflow, ({ name, result }) => {
    const running = log.jobs.filter((job) => !job.result).map((job) => job.id);
    github.setWorkflowPermissions((running.length > 0 ? permissionsOf(workflow, running) : undefined) ?? WRITE_ALL);
    github.setCheck(trigger.checkedSha, { name, conclusion: result, runId });
  });
  const env = { ...(await actEnv()), ...options.env };
  const { exitCode, stderr } = await run(toolPath('main', 'act'), args, {
    cwd: dir,
    env,
    onLine: (line) => log.read(line),
  });
  if (exitCode !== 0 && log.jobs.length === 0) throw new Error(`act ran no job of ${file}:\n${log.text}${stderr}`);
  if (log.text.includes('Skipping unsupported platform')) throw new Error(`A job's runs-on is unknown:\n${log.text}`);
  log.finish();
  refuseEmptyMatrix(workflow, log.jobs);

  const calls = readFileSync(join(dir, 'calls'), 'utf8').split('\n').filter(Boolean);
  return {
    conclusion: exitCode === 0 ? 'success' : 'failure',
    results: resultsOf(log.jobs),
    jobs: log.jobs,
    calls: calls.map((line) => JSON.parse(line) as WorkflowResult['calls'][number]),
    artifactsDir,
    runId,
    log: log.text + stderr,
  };
}

interface Trigger {
  name: string;
  event: object;
  actor: string;
  ref: string;
  sha: string;
  /** The commit that gets the check runs. */
  checkedSha: string;
}

function triggerOf({ github, pullRequest, eventName, event }: WorkflowOptions): Trigger {
  if (pullRequest === undefined) {
    const payload = { repository: { full_name: github.repository, default_branch: 'main' }, ...event };
    const sha = github.sha();
    return {
      name: eventName ?? 'schedule',
      event: payload,
      actor: 'maintainer',
      ref: 'refs/heads/main',
      sha,
      checkedSha: sha,
    };
  }
  const { number, mergeSha, headSha, lastPusher } = github.pullRequest(pullRequest);
  if (mergeSha === null) throw new Error(`Pull request ${number} has a conflict, so GitHub would start no run.`);
  return {
    name: eventName ?? 'pull_request',
    event: { ...github.pullRequestEvent(number), ...event },
    actor: lastPusher,
    ref: `refs/pull/${number}/merge`,
    sha: mergeSha,
    checkedSha: headSha,
  };
}

/** A token for each set of permissions that a step asks for. With none named, it has those that `init` gives the App. */
function appTokens(github: FakeGitHub, steps: Step[]): Record<string, string> {
  const whole = Object.entries(APP_PERMISSIONS).map(([scope, level]) => [scope.replace('_', '-'), level]);
  const tokens = steps
    .filter(({ uses }) => uses?.startsWith('actions/create-github-app-token@'))
    .map((step): [string, string] => {
      const asked = Object.entries(step.with ?? {})
        .filter(([name]) => name.startsWith('permission-'))
        .map(([name, level]) => [name.replace('permission-', ''), String(level)]);
      const permissions = Object.fromEntries(asked.length > 0 ? asked : whole) as Permissions;
      return [asked.sort().join(), github.token('steadystate[bot]', permissions)];
    });
  return Object.fromEntries(tokens);
}

/** Steps inherit this. DOCKER_HOST keeps act from looking for the machine's Docker. */
async function actEnv(): Promise<Env> {
  const noDocker = (await closedUrl()).replace('http:', 'tcp:');
  const node = { PATH: (await quickNodeFolder()) + delimiter + TOOL_PATH, ...COMPILE_CACHE };
  return { ...(await cleanEnv()), ...node, ...SOURCE_ENV, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: noDocker };
}

function flags(flag: string, values: Record<string, string>): string[] {
  return Object.entries(values).map(([name, value]) => `--${flag}=${name}=${value}`);
}

/** act runs such a job once and lets it pass, which would hide a missing `if`. */
function refuseEmptyMatrix(workflow: Workflow, jobs: JobResult[]): void {
  for (const { id, matrix, result } of jobs) {
    if (result === 'skipped' || !workflow.jobs[id]?.strategy?.matrix || Object.keys(matrix).length > 0) continue;
    throw new Error(`The job ${id} ran with an empty matrix, which fails the run on GitHub.`);
  }
}

function resultsOf(jobs: JobResult[]): WorkflowResult['results'] {
  const results: WorkflowResult['results'] = {};
  for (const { id, result } of jobs) if (results[id] !== 'failure') results[id] = result;
  return results;
}
