import { UserError } from '#core/errors';
import { checkCall, type Mismatch } from '#terraform/migrate/interface/check-call';
import { installedInterface, type InterfaceFetcher } from '#terraform/migrate/interface/fetch-interface';
import type { ModuleInterface } from '#terraform/migrate/interface/module-interface';
import { inputId } from '#terraform/migrate/migration';
import type { RemoteCall } from '#terraform/migrate/recipes/calls';
import { refOf, sameModule } from '#terraform/modules/sources';
import { majorOf, type ModuleRelease } from '#terraform/versions/majors';
import { showError, type MigrationRun } from './migration-run.ts';
import { MAIN_BRANCHES } from './earlier-trees.ts';
import type { SelectedRoot } from './select.ts';
import type { Upgrade } from './upgrades.ts';

/** How one call was held against its module. */
export interface CheckedCall {
  address: string;
  /** The versions as the call asks for them. */
  from?: string;
  to?: string;
  recipe?: string;
  /** Why inputs and outputs were not checked. */
  notChecked?: string;
  /** Why defaults were not compared. */
  defaultsNotCompared?: string;
}

export interface CheckedRoot {
  calls: CheckedCall[];
  mismatches: Mismatch[];
}

const NO_OLD_VERSION =
  'The old version was not found. Pass --base with a commit from before the raise, in which the call has a plain version.';
const OPEN_ENDED =
  'The old version has no upper end or is a branch, so the one that was applied is not known. Commit it as an exact version, and pass that commit as --base.';

/** Checks the root's calls as they stand after the edits. Inputs that a recipe's tasks have `asked` for are left out. */
export async function checkCalls(
  root: SelectedRoot,
  asked: readonly string[],
  fetch: InterfaceFetcher,
  run: MigrationRun,
): Promise<CheckedRoot> {
  const [state] = root.states;
  const attempt = (work: Promise<ModuleInterface>, subject: string): Promise<ModuleInterface | string> =>
    work.catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      showError(error, run);
      return `The ${subject} version could not be read: ${error.message}`;
    });
  const readBefore = async ({ before, call }: Upgrade): Promise<ModuleInterface | string> => {
    if (!before || before.computed) return NO_OLD_VERSION;
    if (isMoving(before, call)) return OPEN_ENDED;
    return attempt(fetch(state, root.module, before), 'old');
  };
  const readAfter = async (call: RemoteCall): Promise<ModuleInterface | string> => {
    const fetched = call.computed ? undefined : await attempt(fetch(state, root.module, call), 'new');
    if (typeof fetched === 'object') return fetched;
    // The state's own init may have credentials that the download lacks, as from a unit's `extra_arguments`.
    const installed = await attempt(installedInterface(run.planner, state, call.address), 'new');
    return typeof installed === 'object' ? installed : (fetched ?? installed);
  };

  const checked: CheckedRoot = { calls: [], mismatches: [] };
  for (const upgrade of root.upgrades) {
    const { call, recipe } = upgrade;
    const [before, after] = [await readBefore(upgrade), await readAfter(call)];
    checked.calls.push({
      address: call.address,
      from: upgrade.before && versionOf(upgrade.before),
      to: versionOf(call),
      recipe: recipe?.name,
      ...(typeof after === 'string'
        ? { notChecked: after }
        : typeof before === 'string' && { defaultsNotCompared: before }),
    });
    if (typeof after === 'string') continue;
    const versions = { before: typeof before === 'string' ? undefined : before, after };
    const mismatches = await checkCall(call, {
      ...versions,
      renames: recipe?.inputs.rename ?? {},
      outputs: recipe?.outputs,
    });
    const isNew = ({ kind, name }: Mismatch): boolean =>
      kind.startsWith('output') || !asked.includes(inputId(call, name));
    checked.mismatches.push(...mismatches.filter(isNew));
  }
  return checked;
}

/** It would be downloaded as it is today. */
function isMoving(before: ModuleRelease, after: ModuleRelease): boolean {
  const version = versionOf(before);
  if (version === undefined) return sameModule(before.source, after.source);
  return MAIN_BRANCHES.includes(version) || majorOf(before) !== majorOf(before, 0);
}

/** Never the source, which can hold a password. */
function versionOf({ source, version }: ModuleRelease): string | undefined {
  return version ?? refOf(source)?.text;
}
