import path from 'node:path';
import type { Environment } from '#core/process';
import type { HeldLock } from '../work-tree/lock-keeper.ts';
import type { Place, SetAside } from '../work-tree/set-aside.ts';
import type { Invocation } from './commands.ts';
import type { Initialised } from './init.ts';
import { dataFolderOf } from './install.ts';
import type { ProviderStore } from './provider-store.ts';

/** What one state's run may use. All that it takes is given back when the run ends. */
export interface StateRun {
  /** A private folder. */
  scratch: string;
  providers: ProviderStore;
  setAside(place: Place): Promise<Pick<SetAside, 'keptAt'>>;
  /** Returns the lock file's text as it was found. */
  holdLock(directory: string): HeldLock['text'];
}

/** A state that is ready for its plan. */
export interface ReadyState extends Initialised {
  /** Where and how Terraform or OpenTofu itself is started. */
  invocation: Invocation;
  /** They save the plan in `planFile`. */
  planOptions: readonly string[];
  /** The providers that its lock file does not name, each with the version that init chose. */
  unlocked: string[];
  /** A unit's `source`, as Terragrunt worked it out. */
  source?: string;
  /** The sensitive outputs of a unit's dependencies. */
  secrets?: readonly unknown[];
}

export const HOLDER = '.steadystate';

// TF_DATA_DIR can name a folder that has other uses.
const WRITTEN_BY_INIT = ['environment', 'modules', 'plugin_path', 'plugins', 'providers', 'terraform.tfstate'];

/** A downloaded module's `path.module` lies in the data folder, so init must use the one that the user's does. */
export function dataPlace(launch: { cwd: string; env: Environment }): Place {
  const folder = dataFolderOf(launch);
  const paths = launch.env.TF_DATA_DIR ? WRITTEN_BY_INIT.map((name) => path.join(folder, name)) : undefined;
  return { holder: path.join(folder, HOLDER), paths };
}

export function planFile({ scratch }: Pick<StateRun, 'scratch'>): string {
  return path.join(scratch, 'plan');
}

export function planOptions(run: StateRun, variables: readonly string[]): string[] {
  return ['-no-color', '-input=false', '-lock=false', `-out=${planFile(run)}`, ...variables];
}
