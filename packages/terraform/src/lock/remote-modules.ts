import path from 'node:path';
import { memoized } from '#core/memoized';
import { folderTree } from '#core/tree';
import { moduleLoader } from '../modules/load.ts';
import { calledModules, walkCalls, type CallSite } from '../modules/walk.ts';
import { runInScratch, scratchModule, type ScratchContext, type Toolchain } from '../run/scratch.ts';
import { requirementsOf, type RemoteModule, type Requirement } from './requirements.ts';

/** What a remote module and all that it calls require. Undefined when some of them could not be fetched. */
export type RemoteReader = (module: RemoteModule) => Promise<Requirement[] | undefined>;

/** Each distinct source and version is fetched once, however many states call it. */
export function remoteReader(context: ScratchContext, toolchain: Toolchain): RemoteReader {
  const read = memoized((source: string) =>
    memoized((version: string | undefined) => fetchRequirements(context, toolchain, { source, version })),
  );
  return ({ source, version }) => read(source)(version);
}

async function fetchRequirements(
  context: ScratchContext,
  toolchain: Toolchain,
  remote: RemoteModule,
): Promise<Requirement[] | undefined> {
  const folder = scratchModule(context, toolchain, { module: { remote } });
  // Terraform objects if the module expects providers that our call does not pass, and then writes no manifest.
  // So we ignore that and the exit code, and read the line that it prints for each module it has installed.
  const { stdout } = await runInScratch(context, { toolchain, folder, args: ['get'] });
  const lines = stdout.replaceAll('\\', '/').matchAll(/^- (\S+) in \.terraform\/modules\/(.+)$/gm);
  const directories = new Map([...lines].map(([, key, directory]) => [key, directory]));

  const load = moduleLoader(folderTree(path.join(folder, '.terraform', 'modules')), toolchain.tool);
  const directoryOf = (chain: readonly CallSite[]): string | undefined =>
    directories.get(['remote', ...chain.map(({ call }) => call.name)].join('.'));
  const directory = directoryOf([]);
  if (directory === undefined) return undefined;
  const root = await load(directory);
  const calls = await walkCalls(root, load, { directoryOf });
  const isWhole = [root, ...calls.map(({ called }) => called)].every((module) => module?.files.length);
  return isWhole ? [root, ...calledModules(calls)].flatMap(requirementsOf) : undefined;
}
