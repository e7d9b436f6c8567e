import { codeBlock, shellWord, type Block } from '#core/document';
import { isOutside } from '#core/paths';
import type { Report } from '#terraform/plan/report';
import { readsVariables } from '#terraform/run/engine';
import { toolOf, type Tool } from '#terraform/run/tool';
import { filledIn } from '#terraform/states/placeholders';
import type { State } from '#terraform/states/state';
import type { StateCode } from '../facts/code.ts';

/** A state, and what its report says of the program that planned it. */
export interface PlannedState {
  state: State;
  report: Pick<Report, 'tool' | 'toolVersion' | 'terragruntVersion'>;
  code?: Pick<StateCode, 'accounts' | 'variables'>;
}

// The report of a failed plan has no version.
const ANY_RECENT_VERSION = '999.0.0';
const LONGEST_LITERAL = 200;

/** A variable that the program gets: a literal of the rule's, or else the value of one in the user's shell. */
interface Variable {
  name: string;
  value?: string;
  from?: string;
}

/** Terraform's variables may have a hyphen, though a shell's may not. */
const inShell = (name: string): string => name.replace(/\W|^(?=\d)/g, '_');

export function variablesOf({ state, code }: PlannedState): Variable[] {
  const { env, aws } = state.settings;
  const all: typeof env = { ...(aws?.region && { AWS_REGION: aws.region }), ...env };
  const ofRule = Object.entries(all).map(([name, given]) => {
    if (typeof given === 'object') return { name, from: inShell(filledIn(given.from, state)) };
    const value = filledIn(String(given), state);
    // An issue could not carry these as they are, and one that is nearly right would be a guess.
    const isAltered = value.length > LONGEST_LITERAL || /[\p{C}]|<!--/u.test(value);
    return isAltered ? { name, from: inShell(name) } : { name, value };
  });
  const required = (code?.variables ?? []).map((name) => `TF_VAR_${name}`);
  return [...ofRule, ...required.map((name) => ({ name, from: inShell(name) }))];
}

/**
 * Commands to paste at the repository's root. They run the state as its plan did. In a subshell, an unset variable or a
 * failure stops them and not the terminal. They have no comments, which zsh would take for commands.
 */
export function commandsFor(planned: PlannedState, defaultTool: Tool, subcommands: readonly string[]): Block {
  const { state, report } = planned;
  const { path, workspace, terragrunt, stack, settings } = state;
  const engine = { tool: report.tool ?? toolOf(state, defaultTool), version: report.toolVersion ?? ANY_RECENT_VERSION };
  const { exports, launcher } = environmentOf(variablesOf(planned));
  const inWorkspace = workspace ? `TF_WORKSPACE=${shellWord(workspace)} ` : '';
  const program = launcher + inWorkspace + (terragrunt ? terragruntRunning(engine.tool, state) : engine.tool);
  const options = (name: string, values: readonly string[] = []): string =>
    values.map((value) => ` ${option(name, value, terragrunt)}`).join('');
  const [varFiles, backend] = [
    options('var-file', settings.varFiles),
    options('backend-config', settings.backendConfig),
  ];
  const varFilesOf = (command: 'init' | 'workspace list'): string => (readsVariables(engine, command) ? varFiles : '');
  // The directory may last have been initialised for another workspace's backend.
  const initOptions = (backend && ` -reconfigure${backend}`) + varFilesOf('init');
  const lines = [
    'set -e',
    ...exports,
    ...(stack ? [`(${enter(stack.directory)}; terragrunt stack generate)`] : []),
    enter(path),
    // Terragrunt runs a bare init by itself. A separate one fails where outputs are mocked only for a plan.
    ...(terragrunt && !initOptions ? [] : [`${program} init${initOptions} -input=false`]),
    // An apply still asks for approval.
    ...subcommands.map(
      (each) => `${program} ${each}${each === 'workspace list' ? varFilesOf(each) : `${varFiles} -input=false`}`,
    ),
  ];
  return codeBlock(['(', ...lines, ')'].join('\n'), 'sh');
}

function environmentOf(variables: readonly Variable[]): { exports: string[]; launcher: string } {
  const exports = variables.map(
    ({ name, value = '', from }) => `export ${inShell(name)}=${from ? `"\${${from}:?}"` : shellWord(value)}`,
  );
  const odd = variables.filter(({ name }) => name !== inShell(name));
  const words = odd.map(({ name }) => `${shellWord(name)}="$${inShell(name)}" `);
  return { exports, launcher: odd.length > 0 ? `env ${words.join('')}` : '' };
}

/** Terragrunt prefers OpenTofu. The variable is not exported, as it would overrule the next unit's own choice. */
function terragruntRunning(tool: Tool, unit: State): string {
  return unit.tool === tool ? 'terragrunt' : `TG_TF_PATH=${tool} terragrunt`;
}

function enter(directory: string): string {
  return `cd ${shellWord(directory.replace(/^-/, './-'))}`;
}

/** Terragrunt runs a unit in a copy, which has none of the files above the unit. */
function option(name: string, value: string, isOfUnit: boolean): string {
  return isOfUnit && isOutside(value) ? `-${name}="$PWD"/${shellWord(value)}` : shellWord(`-${name}=${value}`);
}
