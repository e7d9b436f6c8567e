import { rmSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { readText } from '#core/files';
import type { Git } from '#core/git';
import { memoized } from '#core/memoized';
import type { Tree } from '#core/tree';
import { HclSyntaxError } from '../hcl/grammar.ts';
import { childOf, FileIndex } from '../modules/file-index.ts';
import { LOCK_FILE } from '../modules/file-names.ts';
import { moduleLoader } from '../modules/load.ts';
import type { Tool } from '../tool.ts';
import { copyOfTree, folderTree } from './copies.ts';
import { DEFAULT_HOST, parseLockFile } from './lock-file.ts';
import { remoteReader } from './remote-modules.ts';
import { localRequirements, type Requirement } from './requirements.ts';
import { assembleUnit, blankDependencyOutputs } from './terragrunt.ts';
import { Toolchains } from './toolchains.ts';
import { failureInCopy, runTool, type Toolchain, type Workshop } from './workshop.ts';

/** A state's directory. Its workspaces share one lock file. */
export interface Root {
  path: string;
  tool: Tool;
  terragrunt: boolean;
}

/** Finds all that roots require: by reading their files where that is sure, and otherwise by running Terraform. */
export class Survey {
  readonly #workshop: Workshop;
  readonly #tree: Tree;
  readonly #git: Git;
  readonly #toolchains: Toolchains;
  readonly #loader = memoized((tree: Tree) => memoized((tool: Tool) => moduleLoader(tree, tool)));
  readonly #remote = memoized((toolchain: Toolchain) => remoteReader(this.#workshop, toolchain));
  // Programs that run in the copy may reach into each other's directories.
  readonly #inTurn = pLimit(1);
  readonly #prepareForTerragrunt = memoized(blankDependencyOutputs);
  #copy: Promise<string> | undefined;

  constructor(workshop: Workshop, tree: Tree, git: Git) {
    this.#workshop = workshop;
    this.#tree = tree;
    this.#git = git;
    this.#toolchains = new Toolchains(workshop, tree, git.root);
  }

  async toolchainOf({ path: directory, tool }: Root): Promise<Toolchain> {
    const module = await unlessUnreadable(this.#loader(this.#tree)(tool).module(directory));
    return this.#toolchains.of(tool, module ?? { directory, files: [] });
  }

  async requirementsOf(root: Root): Promise<Requirement[]> {
    if (!root.terragrunt) {
      const read = await unlessUnreadable(this.#read(root, this.#tree, root.path));
      return read ?? this.#inCopy((copy) => this.#askTerraform(root, copy, root.path));
    }
    return this.#inCopy(async (copy) => {
      this.#workshop.log.info(`Assembling ${root.path} with Terragrunt`);
      await this.#prepareForTerragrunt(copy);
      const { base, directory } = await assembleUnit(this.#workshop, copy, root.path, root.tool);
      const read = await unlessUnreadable(this.#read(root, folderTree(base), directory));
      return read ?? this.#askTerraform(root, base, directory);
    });
  }

  /** Undefined when the files alone leave doubt. */
  async #read(root: Root, tree: Tree, directory: string): Promise<Requirement[] | undefined> {
    const local = await localRequirements(this.#loader(tree)(root.tool), directory);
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
    return this.#inTurn(async () => work(await (this.#copy ??= copyOfTree(this.#workshop, this.#tree, this.#git))));
  }

  /** A lock file made from nothing lists each provider with its constraints. It costs their downloads. */
  async #askTerraform(root: Root, base: string, directory: string): Promise<Requirement[]> {
    this.#workshop.log.info(`Running ${root.tool} init for ${root.path}, whose files leave its providers in doubt`);
    const folder = path.join(base, directory);
    const lockFile = path.join(folder, LOCK_FILE);
    rmSync(lockFile, { force: true });
    const [toolchain, args] = [await this.toolchainOf(root), ['init', '-backend=false']];
    const result = await runTool(this.#workshop, { toolchain, folder, args });
    rmSync(path.join(folder, '.terraform'), { recursive: true, force: true });
    if (result.exitCode !== 0) throw failureInCopy(`${root.tool} init -backend=false`, result, base, directory);
    const { providers } = await parseLockFile(readText(lockFile) ?? '', LOCK_FILE);
    return providers.map(({ address, constraints }) => ({
      source: address.replace(`${DEFAULT_HOST[root.tool]}/`, ''),
      constraint: constraints,
    }));
  }
}

/** Terraform is the judge of a file that our parser rejects. */
async function unlessUnreadable<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof HclSyntaxError) return undefined;
    throw error;
  }
}

/** `init` also locks the providers of modules that a root's tests run. */
async function testsMayRequireMore(tree: Tree, directory: string): Promise<boolean> {
  const index = await FileIndex.of(tree);
  const files = [directory, childOf(directory, 'tests')].flatMap((folder) => index.filesIn(folder));
  const tests = files.filter((file) => /\.(tf|tofu)test\.(hcl|json)$/.test(file));
  const texts = await tree.read(tests.flatMap((file) => index.realFile(file) ?? []));
  return [...texts.values()].some((text) => /\bsource"?\s*[=:]/.test(text));
}
