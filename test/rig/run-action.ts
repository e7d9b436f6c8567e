import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type ActionManifest, actionScript, readManifest, SOURCE_ENV } from './entry-points.ts';
import { cleanEnv, type Env, ISOLATED_GIT, TOOL_PATH } from './environment.ts';
import { writeFiles } from './files.ts';
import { githubEnv } from './github-env.ts';
import type { FakeGitHub } from './github/fake-github.ts';
import { type ProcessResult, readingResult, type Running, start } from './process.ts';
import { quickFlags } from './quick-node.ts';
import { tempDir } from './temp.ts';
import { PROJECT_ROOT, toolPath } from './tools.ts';
import {
  type Annotation,
  annotationsOf,
  parseCommands,
  parseOutputFile,
  type WorkflowCommand,
} from './workflow-commands.ts';

/** The payload of the event that started the run. */
export type EventPayload = object & {
  pull_request?: { number: number; head?: { ref?: string }; base?: { ref?: string } };
};

/** The GITHUB_RUN_ID and GITHUB_JOB of every step, for tests that add the job's own check run to the stand-in. */
export const JOB = { runId: 1, name: 'steadystate' };

export interface ActionOptions {
  /** The checkout, which is GITHUB_WORKSPACE. Its HEAD is GITHUB_SHA. */
  cwd: string;
  inputs?: Record<string, string | number | boolean>;
  env?: Env;
  event?: EventPayload;
  /** Defaults to `pull_request` when the event has one, and otherwise to `schedule`. */
  eventName?: string;
  /** Without it, GitHub's addresses refuse every connection. */
  github?: FakeGitHub;
  /** The value of `github.token`. Defaults to the stand-in's workflow token. */
  token?: string;
  /** The value of `job.check_run_id`. By default it has none, as on Enterprise Server. */
  checkRunId?: number;
}

export interface ActionResult extends ProcessResult {
  outputs: Record<string, string>;
  summary: string;
  annotations: Annotation[];
  commands: WorkflowCommand[];
}

/** Runs actions/NAME as one step of a job. `name` may also be the absolute path of an action's folder. */
export async function runAction(name: string, options: ActionOptions): Promise<ActionResult> {
  return (await startAction(name, options)).result;
}

/** As `runAction`, for tests that signal the process. */
export async function startAction(name: string, options: ActionOptions): Promise<Running<ActionResult>> {
  const actionDir = resolve(PROJECT_ROOT, 'actions', name);
  const token = options.token ?? options.github?.tokens.workflow ?? 'unused-token';
  const inputs = inputEnv(readManifest(actionDir), options.inputs ?? {}, {
    'github.token': token,
    'job.check_run_id': String(options.checkRunId ?? ''),
  });
  const step = writeFiles(tempDir(), {
    event: JSON.stringify(options.event ?? {}),
    output: '',
    summary: '',
    env: '',
    path: '',
  });
  const env = {
    ...(await cleanEnv()),
    ...SOURCE_ENV,
    ...(await githubEnv(options.github)),
    ...jobEnv(options),
    GITHUB_EVENT_PATH: join(step, 'event'),
    GITHUB_OUTPUT: join(step, 'output'),
    GITHUB_STEP_SUMMARY: join(step, 'summary'),
    GITHUB_ENV: join(step, 'env'),
    GITHUB_PATH: join(step, 'path'),
    ...options.env,
    ...inputs,
  };
  const args = [...(await quickFlags()), actionScript(actionDir)];
  const running = start(toolPath('main', 'node'), args, { cwd: options.cwd, env });
  return readingResult(running, (result) => {
    const commands = [result.stdout, result.stderr].flatMap(parseCommands);
    const outputs = parseOutputFile(readFileSync(join(step, 'output'), 'utf8'));
    const summary = readFileSync(join(step, 'summary'), 'utf8');
    return { ...result, outputs, summary, annotations: annotationsOf(commands), commands };
  });
}

const runnerTemps = new Map<string, string>();

/** RUNNER_TEMP for a checkout. Steps in one checkout share it, as the steps of a job do. */
export function runnerTemp(checkout: string): string {
  const dir = runnerTemps.get(resolve(checkout)) ?? tempDir();
  runnerTemps.set(resolve(checkout), dir);
  return dir;
}

function inputEnv(
  { inputs: declared = {} }: ActionManifest,
  given: NonNullable<ActionOptions['inputs']>,
  expressions: Record<string, string>,
): Env {
  const undeclared = Object.keys(given).filter((name) => !Object.hasOwn(declared, name));
  if (undeclared.length > 0) throw new Error(`action.yml does not declare the input ${undeclared.join(', ')}.`);
  return Object.fromEntries(
    Object.entries(declared).map(([name, input]) => [
      `INPUT_${name.replaceAll(' ', '_').toUpperCase()}`,
      String(given[name] ?? resolveDefault(String(input.default ?? ''), expressions)),
    ]),
  );
}

function resolveDefault(text: string, expressions: Record<string, string>): string {
  return text.replace(/\$\{\{(.*?)\}\}/g, (whole, expression: string) => {
    const value = expressions[expression.trim()];
    if (value !== undefined) return value;
    throw new Error(`The rig cannot evaluate the default ${whole}.`);
  });
}

function jobEnv({ cwd, event, eventName }: ActionOptions): Env {
  const pull = event?.pull_request;
  return {
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: cwd,
    GITHUB_EVENT_NAME: eventName ?? (pull ? 'pull_request' : 'schedule'),
    GITHUB_SHA: checkedOutSha(cwd),
    GITHUB_REF: pull ? `refs/pull/${pull.number}/merge` : 'refs/heads/main',
    GITHUB_HEAD_REF: pull?.head?.ref ?? '',
    GITHUB_BASE_REF: pull?.base?.ref ?? '',
    GITHUB_WORKFLOW: 'steadystate',
    GITHUB_JOB: JOB.name,
    GITHUB_RUN_ID: String(JOB.runId),
    GITHUB_RUN_NUMBER: '1',
    GITHUB_RUN_ATTEMPT: '1',
    RUNNER_TEMP: runnerTemp(cwd),
  };
}

/** A job that forgot its checkout still has a GITHUB_SHA. */
function checkedOutSha(cwd: string): string {
  const env = { PATH: TOOL_PATH, ...ISOLATED_GIT };
  const { status, stdout } = spawnSync('git', ['rev-parse', '--verify', 'HEAD'], { cwd, env, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : '0'.repeat(40);
}
