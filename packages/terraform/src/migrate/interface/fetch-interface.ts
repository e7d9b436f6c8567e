import { unless } from '#core/errors';
import { memoized } from '#core/memoized';
import { folderTree, type Tree } from '#core/tree';
import { HclSyntaxError } from '../../hcl/syntax.ts';
import { installModules } from '../../lock/installed-modules.ts';
import { moduleLoader, type Module } from '../../modules/load.ts';
import type { Planner } from '../../plan/planner.ts';
import { StateError } from '../../run/diagnostics.ts';
import { scratchModule, type ScratchContext, type Toolchain } from '../../run/scratch.ts';
import { toolOf, type Tool } from '../../run/tool.ts';
import { toolchainFinder } from '../../run/toolchains.ts';
import type { State } from '../../states/state.ts';
import type { ModuleRelease } from '../../versions/majors.ts';
import { interfaceOf, type ModuleInterface } from './module-interface.ts';

/** Throws a `UserError` where the module cannot be had. */
export type InterfaceFetcher = (state: State, root: Module, release: ModuleRelease) => Promise<ModuleInterface>;

/**
 * Has the state's own program download a release, with its credentials and mirrors, once for all states that share
 * them. It is called from a scratch module, since `init` gives up on a call that does not fit.
 */
export function interfaceFetcher(planner: Planner, log: ScratchContext['log']): InterfaceFetcher {
  const { git, tree, signal, tool } = planner.options;
  const context = { scratch: planner.scratch, signal, log };
  const toolchainOf = toolchainFinder(context, tree, git.root);
  const fetch = memoized((toolchain: Toolchain) =>
    memoized((source: string) =>
      memoized(async (version: string | undefined) => {
        const base = scratchModule(context, toolchain, { module: { remote: { source, version } } });
        const { tree, installed, stderr } = await installModules(context, toolchain, { base, directory: '.' });
        const directory = installed.get('remote');
        if (directory !== undefined) return readInterface(tree, directory, toolchain.tool);
        const summary = `${toolchain.tool} could not download it. Read why with --show-errors.`;
        throw new StateError({ phase: 'get', summary }, stderr);
      }),
    ),
  );
  return async (state, root, { source, version }) =>
    fetch(await toolchainOf(toolOf(state, tool), root, await planner.environmentOf(state)))(source)(version);
}

/** As the state's own `init` installs it, which alone can work out a version that is an expression. */
export function installedInterface(planner: Planner, state: State, address: string): Promise<ModuleInterface> {
  return planner.open(state, (opened) => {
    const key = address.split('.').filter((_, index) => index % 2 === 1);
    const folder = opened.loaded().modules.get(key.join('.'));
    if (folder === undefined) throw new StateError({ phase: 'init', summary: 'Init did not install it.' });
    return readInterface(folderTree(folder), '.', toolOf(state, planner.options.tool));
  });
}

async function readInterface(tree: Tree, directory: string, tool: Tool): Promise<ModuleInterface> {
  const module = await unless(HclSyntaxError, moduleLoader(tree, tool)(directory));
  if (module?.files.length) return interfaceOf(module);
  throw new StateError({ phase: 'get', summary: 'It has no code, or a file of it does not parse.' });
}
