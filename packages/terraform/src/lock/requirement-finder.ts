import { rmSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { unless } from '#core/errors';
import { FileIndex, readThroughLinks } from '#core/file-index';
import { readText } from '#core/files';
import type { Git } from '#core/git';
import { memoized, once } from '#core/memoized';
import { childOf } from '#core/paths';
import { folderTree, type Tree } from '#core/tree';
import { DEFAULT_HOST } from '../addresses/providers.ts';
import { isTestFile, LOCK_FILE } from '../files/kinds.ts';
import { HclSyntaxError } from '../hcl/syntax.ts';
import { moduleLoader } from '../modules/load.ts';
import { copyTree } from '../run/copy.ts';
import { copyError, runInScratch, scratchFolder, type ScratchContext, type Toolchain } from '../run/scratch.ts';
import type { Tool } from '../run/tool.ts';
import { toolchainFinder } from '../run/toolchains.ts';
import { parseLockFile } from './lock-file.ts';
import { remoteReader } from './remote-modules.ts';
import { localRequirements, type Requirement } from './requirements.ts';
import { assembleUnit, blankDependencyOutputs } from './terragrunt.ts';

/** A state's directory. Its workspaces share one lock file. */
export interface LockedRoot {
  path: string;
  tool: Tool;
  terragrunt: boolean;
}

/** Finds all that roots require: by reading their files where that is sure, and otherwise by running Terraform. */
export class RequirementFinder {
  readonly #context: ScratchContext;
  readonly #tree: Tree;
  readonly #git: Git;
  readonly #toolchainOf: ReturnType<typeof toolchainFinder>;

  readonly #remote = memoized((toolchain: Toolchain) => remoteReader(this.#context, toolchain));
  // Programs that run in the copy may reach into each other's directories.
  readonly #inTurn = pLimit(1);
  readonly #prepareForTerragrunt = memoized(blankDependencyOutputs);
  readonly #copy = once(async () => {
    const copy = scratchFolder(this.#context);
    await copyTree(this.#git.withEnvironment({ GIT_LFS_SKIP_SMUDGE: '1' }), this.#tree, copy);
    return copy;
  });

  constructor(context: ScratchContext, tree: Tree, git: Git) {
    this.#context = context;
    this.#tree = tree;
    this.#git = git;
    this.#toolchainOf = toolchainFinder(context, tree, git.root);
  }

  async toolchainOf({ path: directory, tool }: LockedRoot): Promise<Toolchain> {
    const module = await unless(HclSyntaxError, moduleLoader(this.#tree, tool)(directory));
    return this.#toolchainOf(tool, module ?? { directory, files: [] });
  }

  async requirementsOf(root: LockedRoot): Promise<Requirement[]> {
    if (!root.terragrunt) {
      const read = await unless(HclSyntaxError, this.#read(root, this.#tree, root.path));
      return read ?? this.#inCopy((copy) => this.#askTerraform(root, copy, root.path));
    }
    return this.#inCopy(async (copy) => {
      this.#context.log.info(`Assembling ${root.path} with Terragrunt`);
      await this.#prepareForTerragrunt(copy);
      const { base, directory } = await assembleUnit(this.#context, copy, root.path, root.tool);
      const read = await unless(HclSyntaxError, this.#read(root, folderTree(base), directory));
      return read ?? this.#askTerraform(root, base, directory);
    });
  }

  /** Undefined when the files alone leave doubt. Terraform is also the judge of a file that our parser rejects. */
  async #read(root: LockedRoot, tree: Tree, directory: string): Promise<Requirement[] | undefined> {
    const local = await localRequirements(moduleLoader(tree, root.tool), directory);
    if (!local.complete || (await testsMayRequireMore(tree, directory))) return undefined;
    const { requirements } = local;
    for (const module of local.remoteModules) {
      const more = await this.#remote(await this.toolchainOf(root))(module);
      if (!more) return undefined;
      requirements.push(...more);
    }
    return requirements;
  }

  #inCopy<Result>(work: (copy: string) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => work(await this.#copy()));
  }

  /** A lock file made from nothing lists each provider with its constraints. It costs their downloads. */
  async #askTerraform(root: LockedRoot, base: string, directory: string): Promise<Requirement[]> {
    this.#context.log.info(`Running ${root.tool} init for ${root.path}, whose files leave its providers in doubt`);
    const folder = path.join(base, directory);
    const lockFile = path.join(folder, LOCK_FILE);
    rmSync(lockFile, { force: true });
    const [toolchain, args] = [await this.toolchainOf(root), ['init', '-backend=false']];
    const result = await runInScratch(this.#context, { toolchain, folder, args });
    rmSync(path.join(folder, '.terraform'), { recursive: true, force: true });
    if (result.exitCode !== 0) throw copyError(`${root.tool} init -backend=false`, result, base, directory);
    const { providers } = await parseLockFile(readText(lockFile) ?? '', LOCK_FILE);
    return providers.map(({ address, constraints }) => ({
      source: address.replace(`${DEFAULT_HOST[root.tool]}/`, ''),
      constraint: constraints,
    }));
  }
}

/** `init` also locks the providers of modules that a root's tests run. */
async function testsMayRequireMore(tree: Tree, directory: string): Promise<boolean> {
  const index = await FileIndex.of(tree);
  const files = [directory, childOf(directory, 'tests')].flatMap((folder) => index.filesIn(folder));
  const texts = await readThroughLinks(tree, files.filter(isTestFile));
  return [...texts.values()].some((text) => /\bsource"?\s*[=:]/.test(text));
}
