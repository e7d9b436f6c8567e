import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '#core/process';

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

/** The environment for a run that nobody answers. */
export function unattended(env: Environment): Environment {
  return { ...env, TF_IN_AUTOMATION: '1', TF_INPUT: '0', CHECKPOINT_DISABLE: '1' };
}
