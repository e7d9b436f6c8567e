import path from 'node:path';
import * as v from 'valibot';
import { readText } from '#core/files';
import { memoized } from '#core/memoized';
import { moduleLoader } from '../modules/load.ts';
import { folderTree } from './copies.ts';
import { requirementsOf, type RemoteModule, type Requirement } from './requirements.ts';
import { runTool, scratchModule, type Toolchain, type Workshop } from './workshop.ts';

const MODULES = '.terraform/modules';

const manifestSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ Modules: v.array(v.object({ Key: v.string(), Dir: v.string() })) }),
);

/** What a remote module and all that it calls require. Undefined when some of them could not be fetched. */
export type RemoteReader = (module: RemoteModule) => Promise<Requirement[] | undefined>;

/** Each distinct source and version is fetched once, however many states call it. */
export function remoteReader(workshop: Workshop, toolchain: Toolchain): RemoteReader {
  const read = memoized((source: string) =>
    memoized((version: string | undefined) => fetchRequirements(workshop, toolchain, { source, version })),
  );
  return ({ source, version }) => read(source)(version);
}

async function fetchRequirements(
  workshop: Workshop,
  toolchain: Toolchain,
  remote: RemoteModule,
): Promise<Requirement[] | undefined> {
  const folder = scratchModule(workshop, toolchain, { module: { remote } });
  // The manifest is the judge, not the exit code: `get` also objects that our call passes no providers.
  await runTool(workshop, { toolchain, folder, args: ['get'] });
  const manifest = v.safeParse(manifestSchema, readText(path.join(folder, MODULES, 'modules.json')));
  if (!manifest.success) return undefined;

  const directories = new Map(manifest.output.Modules.map(({ Key, Dir }) => [Key, path.posix.relative(MODULES, Dir)]));
  const loader = moduleLoader(folderTree(path.join(folder, MODULES)), toolchain.tool);
  const requirements: Requirement[] = [];
  const keys = ['remote'];
  for (const key of keys) {
    const directory = directories.get(key);
    const module = directory === undefined ? undefined : await loader.module(directory);
    if (!module?.files.length) return undefined;
    requirements.push(...requirementsOf(module));
    keys.push(...module.calls.map(({ name }) => `${key}.${name}`));
  }
  return requirements;
}
