import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { withScratchFolder } from '#core/files';
import type { Git } from '#core/git';
import { memoized, once } from '#core/memoized';
import { withTimeout, type Environment } from '#core/process';
import { folderTree, workTree, type Tree } from '#core/tree';
import { isUnitFile } from '../files/kinds.ts';
import { runInState, withinTimeout, type Invocation } from '../run/commands.ts';
import { stateEnvironment } from '../run/environment.ts';
import { checkEnvironment } from '../run/hidden-options.ts';
import { ProviderStore } from '../run/provider-store.ts';
import { prepareRoot } from '../run/root-run.ts';
import { generateStack } from '../run/stacks.ts';
import { planFile, type ReadyState, type StateRun } from '../run/state-run.ts';
import type { StateSetup } from '../run/state-setup.ts';
import { terragruntVersionIn, toolOf, type Tool } from '../run/tool.ts';
import { copiesName, copiesPlace } from '../run/unit-folders.ts';
import { UnitRun, type UnitOptions } from '../run/unit-run.ts';
import { isExcluded } from '../run/unit-settings.ts';
import type { State } from '../states/state.ts';
import { Journal } from '../work-tree/journal.ts';
import { LockKeeper } from '../work-tree/lock-keeper.ts';
import { setAside, type Place, type SetAside } from '../work-tree/set-aside.ts';
import { withUndo, type Defer } from '../work-tree/undo.ts';
import { OpenState } from './open-state.ts';

export interface PlannerOptions {
  git: Git;
  /** Where the states were found. */
  tree: Tree;
  /** The job's own. A state gets what `setup` gives. */
  env: Environment;
  setup: StateSetup;
  signal: AbortSignal;
  /** For states whose settings name none. */
  tool: Tool;
  /** Milliseconds for each state, from the start of its init. */
  timeout?: number;
}

/** A copy of the repository to run a state in. */
export interface InCopy {
  root: string;
  /** Where its version pins are, if it is no copy of the work tree. */
  tree?: Tree;
  /** The state's working directory in the work tree, if a plan is to start there. */
  workingDirectory?: string;
  /** May rewrite the files that Terragrunt has put together for a unit, before they are initialised. */
  beforeInit?: UnitOptions['beforeInit'];
}

/** Lends a planner. Afterwards the work tree is as it was, however `use` ended. After a kill, see `recoverWorkTree`. */
export function withPlanner<Result>(
  options: PlannerOptions,
  use: (planner: Planner) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder((scratch) =>
    withUndo(async (defer) => {
      const journal = await Journal.open(options.git);
      defer(() => journal.close());
      defer(journal.note({ kind: 'scratch', folder: scratch }));
      return use(new Planner(options, scratch, journal, defer));
    }),
  );
}

/** Opens any number of states at once. They share downloaded providers, and those of one directory take turns. */
export class Planner {
  readonly options: PlannerOptions;
  /** A private folder that lasts as long as the planner. */
  readonly scratch: string;
  readonly #journal: Journal;
  readonly #atClose: Defer;
  readonly #locks: LockKeeper;
  readonly #providers: ProviderStore;
  readonly #stacks = new Map<string, Promise<void>>();

  constructor(options: PlannerOptions, scratch: string, journal: Journal, atClose: Defer) {
    this.options = options;
    this.scratch = scratch;
    this.#journal = journal;
    this.#atClose = atClose;
    this.#locks = new LockKeeper(journal);
    this.#providers = new ProviderStore(path.join(scratch, 'providers'), options.env.TF_PLUGIN_CACHE_DIR);
  }

  async open<Result>(state: State, use: (opened: OpenState) => Promise<Result>, copy?: InCopy): Promise<Result> {
    const { tool, git } = this.options;
    const env = await this.environmentOf(state, copy?.tree);
    checkEnvironment(env, state);
    const invocation = await this.#invocation(state, env, copy?.root);
    return withUndo(async (defer) => {
      const run = this.#stateRun(invocation.signal, defer);
      const useReady = (ready: ReadyState): Promise<Result> => use(new OpenState(ready, planFile(run)));
      if (!state.terragrunt) return useReady(await prepareRoot(run, invocation));
      if (copy?.workingDirectory) await remake(run, path.join(git.root, state.path), copy.workingDirectory);
      const unitWithCopies = async (name: string): Promise<string | undefined> => (await this.#units()).get(name);
      const options = { terragrunt: invocation, usersEnv: env, tool, unitWithCopies, beforeInit: copy?.beforeInit };
      return new UnitRun(run, options, useReady).result();
    });
  }

  /** With the state's own tools, variables and sign-in. The time that they take is not the state's. */
  environmentOf(state: State, tree = this.options.tree): Promise<Environment> {
    return this.options.setup.environmentOf(state, tree);
  }

  /** Whether it is a unit whose `exclude` block keeps it out of plans. */
  async isExcluded(state: State): Promise<boolean> {
    return state.terragrunt && isExcluded(await this.#invocation(state, await this.environmentOf(state)));
  }

  /** Undefined unless it is a unit, and this build of Terragrunt knows its version. */
  async terragruntVersion(state: State, copy?: InCopy): Promise<string | undefined> {
    if (!state.terragrunt) return undefined;
    const invocation = await this.#invocation(state, await this.environmentOf(state, copy?.tree), copy?.root);
    return terragruntVersionIn((await runInState(invocation, ['--version'], 'setup')).stdout);
  }

  /** For the program that the user starts in the state's directory. A stack's unit has none until it is generated. */
  async #invocation(state: State, env: Environment, root = this.options.git.root): Promise<Invocation> {
    const { signal, timeout, tool } = this.options;
    const invocation = (): Invocation => ({
      root,
      state,
      program: state.terragrunt ? 'terragrunt' : toolOf(state, tool),
      cwd: path.join(root, state.path),
      env: stateEnvironment(env, state),
      signal: withTimeout(signal, timeout),
    });
    if (state.stack) {
      const [key, first] = [path.join(root, state.stack.directory), invocation()];
      const aside = (place: Place): Promise<SetAside> => this.#setAside(place, first.signal, this.#atClose);
      if (!this.#stacks.has(key)) this.#stacks.set(key, generateStack(first, state.stack, aside));
      await this.#stacks.get(key);
    }
    return invocation();
  }

  #stateRun(signal: AbortSignal, defer: Defer): StateRun {
    const scratch = mkdtempSync(path.join(this.scratch, 'state-'));
    defer(() => rm(scratch, { recursive: true, force: true, maxRetries: 3 }));
    const aside = memoized((place: string) => this.#setAside(JSON.parse(place) as Place, signal, defer));
    return {
      scratch,
      providers: this.#providers,
      // A command that Terragrunt tries again must not wait for itself.
      setAside: (place) => aside(JSON.stringify(place)),
      holdLock: (directory) => {
        const { text, release } = this.#locks.hold(directory);
        defer(release);
        return text;
      },
    };
  }

  async #setAside(place: Place, signal: AbortSignal, defer: Defer): Promise<SetAside> {
    const aside = await withinTimeout('setup', setAside(this.#journal, place, signal));
    defer(() => aside.putBack());
    return aside;
  }

  /** The work tree's units, by the name of the folder for their copies. */
  readonly #units = once(async () => {
    const { git } = this.options;
    const units = await unitsIn(workTree(git), git.root);
    return new Map(units.map((unit) => [copiesName(unit), unit]));
  });
}

/** The directories of a tree's units, with those in its submodules. */
async function unitsIn(tree: Tree, root: string): Promise<string[]> {
  const units: string[] = [];
  for (const [file, kind] of await tree.files()) {
    if (kind === 'submodule') units.push(...(await unitsIn(folderTree(path.join(root, file)), path.join(root, file))));
    else if (isUnitFile(file)) units.push(path.join(root, path.dirname(file)));
  }
  return units;
}

/** A unit's working directory went with its run. */
async function remake(run: StateRun, unit: string, workingDirectory: string): Promise<void> {
  const [downloadFolder] = workingDirectory.split(path.sep + copiesName(unit));
  await run.setAside(copiesPlace(unit, downloadFolder));
  mkdirSync(workingDirectory, { recursive: true });
}
