import { unless } from '#core/errors';
import type { Environment, ProcessResult } from '#core/process';
import { satisfies } from '../versions/constraints.ts';
import { runInState, type Invocation } from './commands.ts';
import { StateError } from './diagnostics.ts';
import type { Tool } from './tool.ts';

/** The program that really runs in a directory, whatever name it was started by. */
export interface Engine {
  tool: Tool;
  version: string;
}

/** Undefined if it does not say. The command that follows then shows what is wrong. */
export async function askEngine(invocation: Invocation): Promise<Engine | undefined> {
  const result = await unless(StateError, runInState(withoutCommonOptions(invocation), ['version']));
  const [, name, version] = /^(Terraform|OpenTofu) v(\d\S*)/m.exec(result?.stdout ?? '') ?? [];
  return version === undefined ? undefined : { tool: name === 'OpenTofu' ? 'tofu' : 'terraform', version };
}

type Command = 'init' | 'get' | 'show' | 'providers schema' | 'state pull' | 'workspace list' | 'workspace select';

/** From these versions on, modules and OpenTofu's backend and encryption can use variables, so more than plan needs them. */
export function readsVariables({ tool, version }: Engine, command: Command): boolean {
  const release = version.replace(/[-+].*/, '');
  if (tool === 'tofu') return satisfies(release, '>= 1.8', 'tool');
  return satisfies(release, '>= 1.15', 'tool') && !command.startsWith('workspace');
}

/** An invocation whose commands get the variables that its plan gets. */
export interface EngineInvocation extends Invocation {
  engine: Engine | undefined;
  /** `-var` and `-var-file` options. */
  variables: readonly string[];
}

export function runWithVariables(
  invocation: EngineInvocation,
  command: Command,
  args: readonly string[] = [],
): Promise<ProcessResult> {
  const { engine, variables, env } = invocation;
  const words = command.split(' ');
  const own = command === 'init' ? invocation : withoutCommonOptions(invocation);
  if (!engine || !readsVariables(engine, command)) return runInState(own, [...words, ...args]);
  const inherited = { ...own, env: { ...own.env, ...withPlansVariables(env, words) } };
  return runInState(inherited, [...words, ...variables, ...args]);
}

/** The user's run is only `init` and `plan`, so TF_CLI_ARGS may hold options that no other command takes. */
function withoutCommonOptions(invocation: Invocation): Invocation {
  return { ...invocation, env: { ...invocation.env, TF_CLI_ARGS: undefined } };
}

/** The `-var` and `-var-file` options among a command's arguments. */
export function variablesAmong(args: readonly string[]): string[] {
  return args.filter(
    (each, index) => /^--?var(-file)?(=|$)/.test(each) || /^--?var(-file)?$/.test(args[index - 1] ?? ''),
  );
}

/** The same in a value of TF_CLI_ARGS. The options stay as they were quoted, for the program to split. */
export function variablesIn(text: string | undefined): string[] {
  return variablesAmong(text?.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/g) ?? []);
}

function withPlansVariables(env: Environment, words: readonly string[]): Environment {
  const name = `TF_CLI_ARGS_${words.join('_')}`;
  const variables = [env.TF_CLI_ARGS_plan, env.TF_CLI_ARGS].flatMap(variablesIn);
  return variables.length > 0 ? { [name]: [...variables, env[name] ?? ''].join(' ') } : {};
}
