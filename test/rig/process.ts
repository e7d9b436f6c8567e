import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from './environment.ts';
import { onCleanUp } from './temp.ts';

export interface ProcessOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Env;
  stdin?: string;
  /** Called with each line of stdout as it comes. */
  onLine?: (line: string) => void;
}

export interface ProcessResult {
  /** `null` when a signal ended the process. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Running<Result> {
  pid: number;
  /** Signals this process alone, as the runner does. */
  signal(name: NodeJS.Signals): void;
  /** Resolves once stdout or stderr holds the text, and rejects if the process ends without it. */
  waitForOutput(expected: string | RegExp): Promise<void>;
  result: Promise<Result>;
}

/** Never blocks: the servers that a child talks to live in this process. */
export function start(program: string, args: string[], options: ProcessOptions): Running<ProcessResult> {
  const { cwd, env, stdin, onLine } = options;
  const child = spawn(program, args, { cwd, env });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => (output[stream] += text));
  }
  if (onLine) createInterface({ input: child.stdout }).on('line', onLine);
  // A child may end without reading its input.
  child.stdin.on('error', () => undefined).end(stdin);
  onCleanUp(() => child.kill('SIGKILL'));

  let ended = false;
  const result = new Promise<ProcessResult>((resolve, reject) => {
    child.on('error', reject).on('close', (exitCode, signal) => resolve({ exitCode, signal, ...output }));
  }).finally(() => (ended = true));

  async function waitForOutput(expected: string | RegExp): Promise<void> {
    const holds = (text: string): boolean =>
      typeof expected === 'string' ? text.includes(expected) : expected.test(text);
    await waitUntil(() => ended || Object.values(output).some(holds));
    if (Object.values(output).some(holds)) return;
    throw new Error(`${program} ended without printing ${String(expected)}:\n${output.stdout}${output.stderr}`);
  }

  return { pid: child.pid ?? NaN, signal: (name) => void child.kill(name), waitForOutput, result };
}

export function run(program: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  return start(program, args, options).result;
}

/** The same process, with its result read by `read`. */
export function readingResult<Result>(
  running: Running<ProcessResult>,
  read: (result: ProcessResult) => Result,
): Running<Result> {
  return { ...running, result: running.result.then(read) };
}

/** For steps that set a test up: throws with the output unless the process succeeded. */
export function succeeded<Result extends ProcessResult>(result: Result): Result {
  if (result.exitCode === 0) return result;
  throw new Error(`The process ended with ${result.exitCode ?? result.signal}:\n${result.stdout}${result.stderr}`);
}

export async function waitUntil(condition: () => boolean, timeoutMs = 120_000): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Still false after ${timeoutMs} ms: ${condition.toString()}`);
    await sleep(20);
  }
}
