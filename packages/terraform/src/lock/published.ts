import { applyEdits } from '#core/edits';
import { UserError } from '#core/errors';
import { withScratchFolder } from '#core/files';
import type { JobContext } from '#core/job';
import type { Environment } from '#core/process';
import type { Tree } from '#core/tree';
import { fullAddress } from '../addresses/providers.ts';
import { refOf } from '../modules/sources.ts';
import { diagnose } from '../run/diagnostics.ts';
import { partsOf } from '../run/error-summary.ts';
import { runInScratch, scratchModule } from '../run/scratch.ts';
import type { StateSetup } from '../run/state-setup.ts';
import type { Use } from '../versions/dependencies/dependency.ts';
import { ModuleRequirements } from './module-requirements.ts';
import { ProviderResolver } from './resolver.ts';
import type { LockedRoot } from './targets.ts';

/** Throws unless this state's program can fetch another version of a provider or a module that it uses. */
export function checkPublished(
  { root, use, version }: { root: LockedRoot; use: Use; version: string },
  tree: Tree,
  setup: StateSetup,
  { git, signal, log }: JobContext,
): Promise<void> {
  return withScratchFolder(async (scratch) => {
    const context = { scratch, signal, log };
    const environmentOf = (state: LockedRoot): Promise<Environment> => setup.environmentOf(state, tree);
    const toolchain = await new ModuleRequirements(context, { tree, git, roots: [root], environmentOf }).toolchainOf(
      root,
    );
    if (use.source === undefined) {
      await new ProviderResolver(context, toolchain, fullAddress(use.name, root.tool)).resolve(version, []);
      return;
    }
    const folder = scratchModule(context, toolchain, { module: { wanted: callOf(use.source, version) } });
    const { stdout, stderr } = await runInScratch(context, { toolchain, folder, args: ['get'] });
    // It also objects to a call that lacks arguments or providers, once it has the module.
    if (/^- wanted in /m.test(stdout)) return;
    // The program's own words quote the source, which may hold a password or a key.
    const { words } = partsOf(diagnose(stderr, folder, '.').summary);
    throw new UserError(
      `${use.name} ${version} could not be fetched: ${words.replace(/\.$/, '')}. ` +
        `Check that this version exists, and that "init" works in ${root.path}.`,
    );
  });
}

function callOf(source: string, version: string): { source: string; version?: string } {
  // Terragrunt's own form for a registry.
  if (source.startsWith('tfr://')) return { source: source.replace(/^tfr:\/+|\?.*/g, ''), version };
  const ref = refOf(source);
  if (!ref) return { source, version };
  return { source: applyEdits(source, [{ ...ref, text: ref.text.startsWith('v') ? `v${version}` : version }]) };
}
