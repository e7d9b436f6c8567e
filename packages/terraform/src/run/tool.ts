import { existsSync } from 'node:fs';
import path from 'node:path';
import { withoutVariables, type Environment } from '#core/process';

export type Tool = 'terraform' | 'tofu';

const WRAPPER_FOLDER: Record<Tool, string> = { terraform: 'TERRAFORM_CLI_PATH', tofu: 'TOFU_CLI_PATH' };

/**
 * The program to start. The wrapper of setup-terraform and setup-opentofu hides exit codes and copies
 * all output, plan values included, into step outputs, so we go past it to the real binary.
 */
export function programOf(tool: Tool, env: Environment): string {
  const folder = env[WRAPPER_FOLDER[tool]];
  const real = folder && path.join(folder, `${tool}-bin${process.platform === 'win32' ? '.exe' : ''}`);
  return real && existsSync(real) ? real : tool;
}

// These would aim a run at other units, code or workspaces, or put its downloads in a folder that others share.
const REDIRECTS =
  /^(TF_(DATA_DIR|WORKSPACE|PLUGIN_CACHE_.*)|(TG|TERRAGRUNT)_(ALL|GRAPH|FILTER|CONFIG|WORKING_DIR|DOWNLOAD_DIR|SOURCE|PROVIDER_CACHE))$/;

/** The environment for a run that nobody answers, and that only its caller aims. */
export function unattended(env: Environment): Environment {
  return { ...withoutVariables(env, REDIRECTS), TF_IN_AUTOMATION: '1', TF_INPUT: '0', CHECKPOINT_DISABLE: '1' };
}

/** The same for Terragrunt, which is to run `tool`. */
export function unattendedTerragrunt(env: Environment, tool: Tool): Environment {
  return { ...unattended(env), TG_TF_PATH: programOf(tool, env), TG_NON_INTERACTIVE: 'true', TG_NO_COLOR: 'true' };
}

/** Makes init use this plugin cache, also for a provider that is not locked. No other run may use it meanwhile. */
export function usingPluginCache(folder: string): Environment {
  return { TF_PLUGIN_CACHE_DIR: folder, TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: '1' };
}

/** From the output of `terragrunt --version`, or the version alone. Some builds say only `latest`. */
export function terragruntVersionIn(text: string): string | undefined {
  return /^(?:terragrunt version )?v?(\d+\.\d+\.\d+(?:-[\w.]+)?)/m.exec(text)?.[1];
}
