import { realpathSync } from 'node:fs';
import path from 'node:path';
import { runProcess, type Environment, type ProcessResult } from '#core/process';
import type { State } from '../states/state.ts';
import { diagnose, StateError } from './diagnostics.ts';
import { programOf, type Tool } from './tool.ts';

/** How Terraform, OpenTofu or Terragrunt is started. */
export interface Launch {
  program: Tool | 'terragrunt';
  /** A state's own directory, since that is how version managers choose a version. */
  cwd: string;
  /** Another directory for Terraform or OpenTofu to work in. */
  chdir?: string;
  env: Environment;
  signal: AbortSignal;
}

export function runTool({ program, cwd, chdir, env, signal }: Launch, args: readonly string[]): Promise<ProcessResult> {
  // Relative, since tfenv appends it to the current directory.
  const options = chdir === undefined ? [] : [`-chdir=${path.relative(realpathSync(cwd), realpathSync(chdir))}`];
  const command = program === 'terragrunt' ? program : programOf(program, env);
  return runProcess(command, [...options, ...args], { cwd, env: { ...env, PWD: cwd }, signal });
}

/** How one state's commands are run. */
export interface Invocation extends Pick<Launch, 'env' | 'signal'> {
  /** The absolute root of the repository, or of a copy of it. */
  root: string;
  state: State;
  tool: Tool;
}

/**
 * Runs a command for a state, through Terragrunt for a unit. Returns stdout, or throws a `StateError`.
 * `direct` names a program that gets the arguments as they are.
 */
export async function runInState(
  { root, state, tool, env, signal }: Invocation,
  args: readonly string[],
  direct?: Pick<Launch, 'program' | 'chdir'>,
): Promise<string> {
  const [command = ''] = args;
  const phase = command.startsWith('-') ? 'setup' : command;
  const launch = {
    cwd: path.join(root, state.path),
    env,
    signal,
    program: state.terragrunt ? 'terragrunt' : tool,
  } as const;
  const wrapper = state.terragrunt && !direct ? ['run', '--'] : [];
  try {
    const { exitCode, stdout, stderr } = await runTool({ ...launch, ...direct }, [...wrapper, ...args]);
    // Only -detailed-exitcode, which TF_CLI_ARGS can add, makes a plan that worked end with 2. So does a crash.
    if (exitCode === 0 || (exitCode === 2 && phase === 'plan' && !stderr.includes('goroutine '))) return stdout;
    throw new StateError({ phase, ...diagnose(stderr, root, state.path) }, stderr);
  } catch (error) {
    if (!(error instanceof DOMException && error.name === 'TimeoutError')) throw error;
    throw new StateError({ phase, summary: 'The state took longer than the timeout, and was stopped.' });
  }
}
