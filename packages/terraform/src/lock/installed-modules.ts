import path from 'node:path';
import { FileIndex } from '#core/file-index';
import { relativePath } from '#core/paths';
import { folderTree, type Tree } from '#core/tree';
import { runInScratch, type ScratchContext, type ToolRun } from '../run/scratch.ts';

/** Not `.terraform`, which no tree lists. */
export const DOWNLOADS = '.steadystate-downloads';

export function isInDownloads(directory: string): boolean {
  return directory.split('/').includes(DOWNLOADS);
}

const OTHER_THAN_VERSION = /^Error: (?!Unsupported \w+ Core version|Incompatible module)/m;

/** A root module on disk. Its local modules are below `base` too. */
export interface RootOnDisk {
  base: string;
  directory: string;
}

export type Variables = Pick<ToolRun, 'args' | 'env'>;

/**
 * Runs `get`, which works out computed sources and needs no backend, encryption key or provider. Returns the files of
 * `base` afterwards, and where each module is among them. An unmet `required_version` is no failure.
 */
export async function installModules(
  context: ScratchContext,
  toolchain: ToolRun['toolchain'],
  { base, directory }: RootOnDisk,
  variables: Variables = { args: [] },
): Promise<{ tree: Tree; installed: Map<string, string>; hasFailed: boolean; stderr: string }> {
  const folder = path.join(base, directory);
  const [args, env] = [['get', ...variables.args], { ...variables.env, TF_DATA_DIR: DOWNLOADS }];
  // It objects to a `required_version`, or to a call that passes too few providers, and then writes no manifest.
  // So we read the line that it prints for each module it has installed.
  const { stdout, stderr } = await runInScratch(context, { toolchain, folder, args, env });
  const tree = folderTree(base);
  const index = await FileIndex.of(tree);
  const installed = new Map<string, string>();
  for (const [, key = '', place = ''] of stdout.matchAll(/^- (\S+) in (.+?)\r?$/gm)) {
    const real = index.resolve(relativePath(base, path.resolve(folder, place))).path;
    if (real !== undefined) installed.set(key, real);
  }
  return { tree, installed, hasFailed: OTHER_THAN_VERSION.test(stderr), stderr };
}
