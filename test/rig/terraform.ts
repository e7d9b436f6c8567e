import { rmSync } from 'node:fs';
import { cleanEnv, type Env } from './environment.ts';
import { type ProcessResult, run, succeeded } from './process.ts';
import { tempDir } from './temp.ts';

/**
 * Runs the real program, whatever its exit code. `env` is `registry.env` wherever providers or modules are installed.
 * `tool` is `terraform`, `tofu`, `terragrunt` or a `toolPath()`.
 */
export async function terraform(
  dir: string,
  args: string[],
  env: Env = {},
  tool = 'terraform',
): Promise<ProcessResult> {
  const unattended = { TF_IN_AUTOMATION: '1', TF_INPUT: '0', TF_CLI_ARGS: '-no-color' };
  return run(tool, args, { cwd: dir, env: { ...(await cleanEnv()), ...unattended, ...env } });
}

export interface ApplyOptions {
  tool?: string;
  /** Created if it is new. */
  workspace?: string;
  initArgs?: string[];
  applyArgs?: string[];
}

/**
 * Inits and applies a root module, or throws. It leaves the lock file, the state and what the resources made, but no
 * `.terraform`: so the cheap way to many applied states is to apply one and copy its folder.
 * A fixture of `terraform_data` alone is cheaper still, as it installs and starts no provider.
 */
export async function apply(dir: string, env: Env = {}, options: ApplyOptions = {}): Promise<void> {
  const { tool, workspace, initArgs = [], applyArgs = [] } = options;
  const dataDir = tempDir();
  const steps = [
    ['init', ...initArgs],
    ...(workspace === undefined ? [] : [['workspace', 'select', '-or-create', workspace]]),
    ['apply', '-auto-approve', ...applyArgs],
  ];
  for (const args of steps) succeeded(await terraform(dir, args, { TF_DATA_DIR: dataDir, ...env }, tool));
  rmSync(dataDir, { recursive: true });
}
