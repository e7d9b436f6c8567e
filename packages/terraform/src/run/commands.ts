import path from 'node:path';
import { runProcess, type Environment } from '#core/process';
import type { State } from '../states/state.ts';
import { diagnose, StateError } from './diagnostics.ts';
import { programOf, unattended, unattendedTerragrunt, type Tool } from './tool.ts';

/** How one state's commands are run. */
export interface Invocation {
  /** The absolute root of the repository, or of a copy of it. */
  root: string;
  state: State;
  tool: Tool;
  env: Environment;
  signal: AbortSignal;
}

/** `dataFolder` takes all that init downloads and records. */
export function stateEnvironment(outer: Environment, state: State, tool: Tool, dataFolder: string): Environment {
  if (!state.terragrunt) return { ...unattended(outer), TF_DATA_DIR: dataFolder };
  return {
    ...unattendedTerragrunt(outer, tool),
    // Not TF_DATA_DIR: a unit's dependencies would share it, and with it their backends.
    TG_DOWNLOAD_DIR: dataFolder,
    TG_TF_FORWARD_STDOUT: 'true',
    TG_NO_AUTO_PROVIDER_CACHE_DIR: 'true',
  };
}

/** Runs a command of Terraform or OpenTofu, through Terragrunt for a unit. Returns stdout, or throws a `StateError`. */
export function runTool(invocation: Invocation, args: readonly string[]): Promise<string> {
  const { state, tool, env } = invocation;
  const [phase = ''] = args;
  return state.terragrunt
    ? runProgram(invocation, phase, 'terragrunt', ['run', '--', ...args])
    : runProgram(invocation, phase, programOf(tool, env), args);
}

/** Always in the state's own directory, since that is how version managers choose a version. */
export async function runProgram(
  { root, state, env, signal }: Invocation,
  phase: string,
  program: string,
  args: readonly string[],
): Promise<string> {
  const cwd = path.join(root, state.path);
  try {
    const { exitCode, stdout, stderr } = await runProcess(program, args, { cwd, env: { ...env, PWD: cwd }, signal });
    // Only -detailed-exitcode, which TF_CLI_ARGS can add, makes a plan that worked end with 2. So does a crash.
    if (exitCode === 0 || (exitCode === 2 && phase === 'plan' && !stderr.includes('goroutine '))) return stdout;
    throw new StateError({ phase, ...diagnose(stderr, root, state.path) }, stderr);
  } catch (error) {
    if (!(error instanceof DOMException && error.name === 'TimeoutError')) throw error;
    throw new StateError({ phase, summary: 'The state took longer than the timeout, and was stopped.' });
  }
}
