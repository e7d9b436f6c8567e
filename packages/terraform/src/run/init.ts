import path from 'node:path';
import { writeAtomically } from '#core/files';
import { runInState, type Invocation } from './commands.ts';
import { StateError } from './diagnostics.ts';

/** With TF_WORKSPACE set, init would create a workspace that is missing. `workspace select` refuses. */
export async function init(invocation: Invocation, scratch: string): Promise<Invocation> {
  const { workspace, settings } = invocation.state;
  const backend = (settings.backendConfig ?? []).map((value) => `-backend-config=${value}`);
  const args = ['init', '-no-color', '-input=false', ...backend];
  try {
    await runInState(invocation, args);
  } catch (error) {
    const says = (text: string): boolean => error instanceof StateError && !!error.privateText?.includes(text);
    // A backend with no default workspace must be told one, and then refuses a missing one itself.
    if (workspace !== undefined && says('workspace "default" does not exist')) {
      const named = { ...invocation, env: { ...invocation.env, TF_WORKSPACE: workspace } };
      await runInState(named, args);
      return named;
    }
    if (!says('asking for state migration') || invocation.state.terragrunt) throw error;
    await recordLocalBackend(invocation, scratch);
    await runInState(invocation, args).catch(() => Promise.reject(error as StateError));
  }
  if (workspace !== undefined) await runInState(invocation, ['workspace', 'select', '-no-color', workspace]);
  return invocation;
}

/**
 * A first init asks to migrate the workspaces of `backend "local" {}` onto themselves. It does not once that backend
 * is on record. Any other backend then fails as changed, so nothing is ever migrated.
 */
async function recordLocalBackend(invocation: Invocation, scratch: string): Promise<void> {
  const folder = path.join(scratch, 'backend');
  writeAtomically(path.join(folder, 'main.tf'), 'terraform {\n  backend "local" {}\n}\n');
  await runInState(invocation, ['init', '-no-color'], { program: invocation.tool, chdir: folder });
}
