import { existsSync, mkdirSync, mkdtempSync, rmdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '#core/errors';
import { readText, withScratchFolder } from '#core/files';
import type { Git } from '#core/git';
import { once } from '#core/memoized';
import { withTimeout, type Environment } from '#core/process';
import { workTree } from '#core/tree';
import { isUnitFile, LOCK_FILE } from '../files/kinds.ts';
import { runInState, type Invocation } from '../run/commands.ts';
import { StateError } from '../run/diagnostics.ts';
import { stateEnvironment } from '../run/environment.ts';
import { checkEnvironment, checkUnit } from '../run/hidden-options.ts';
import { init } from '../run/init.ts';
import { LockKeeper } from '../run/lock-keeper.ts';
import { newlyLocked, ProviderStore } from '../run/provider-store.ts';
import { terragruntVersionIn, toolOf, type Tool } from '../run/tool.ts';
import type { State } from '../states/state.ts';
import { loadedModules } from './loaded-modules.ts';
import { listWorkspaces } from './workspaces.ts';

export interface PlannerOptions {
  git: Git;
  env: Environment;
  signal: AbortSignal;
  /** For states whose settings name none. */
  tool: Tool;
  /** Milliseconds for each state, from the start of its init. */
  timeout?: number;
}

/** An initialised state with its workspace selected. Each method throws a `StateError` when the program fails. */
export interface OpenState {
  /** The providers that its lock file does not name, each with the version that init chose. */
  unlocked: string[];
  /** Runs `terraform ARGS`, and returns what it printed. That can hold values. */
  run(args: readonly string[]): Promise<string>;
  /** Plans with the state's var files and without its lock, and returns the text of `show -json`. */
  planJson(): Promise<string>;
  /** The directories from which init loaded code. */
  loadedModules(): string[];
  /** Undefined if the backend does not tell. */
  workspaces(): Promise<string[] | undefined>;
  /** Undefined unless it is a unit, and this build of Terragrunt knows its version. */
  terragruntVersion(): Promise<string | undefined>;
}

/** Lends a planner. Afterwards the work tree is as it was, however `use` ended. */
export function withPlanner<Result>(
  options: PlannerOptions,
  use: (planner: Planner) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (scratch) => {
    const locks = new LockKeeper();
    try {
      return await use(new Planner(options, scratch, locks));
    } finally {
      locks.releaseAll();
    }
  });
}

/** Opens any number of states at once. They share downloaded providers and nothing else. */
export class Planner {
  readonly options: PlannerOptions;
  /** A private folder that lasts as long as the planner. */
  readonly scratch: string;
  readonly #locks: LockKeeper;
  readonly #providers: ProviderStore;

  constructor(options: PlannerOptions, scratch: string, locks: LockKeeper) {
    this.options = options;
    this.scratch = scratch;
    this.#locks = locks;
    this.#providers = new ProviderStore(path.join(scratch, 'providers'));
  }

  /** `root` is the work tree, or a copy of the repository. */
  async open<Result>(
    state: State,
    use: (opened: OpenState) => Promise<Result>,
    root = this.options.git.root,
  ): Promise<Result> {
    checkEnvironment(this.options.env, state);
    if (state.terragrunt) await this.#holdUnits();
    const directory = path.join(root, state.path);
    const lock = this.#locks.hold(directory);
    const scratch = mkdtempSync(path.join(this.scratch, 'state-'));
    // Terragrunt runs the program in this folder, so for version managers it must lie below the unit.
    const data = state.terragrunt
      ? path.join(directory, '.terragrunt-cache', path.basename(scratch))
      : path.join(scratch, 'data');
    try {
      mkdirSync(data, { recursive: true });
      const { invocation, source } = await this.#providers.inTurn(lock, () =>
        this.#initialise(this.#invocation(root, state, data), scratch),
      );
      const unlocked = await newlyLocked(lock, readText(path.join(directory, LOCK_FILE)));
      return await use({
        unlocked,
        run: (args) => runInState(invocation, args),
        planJson: () => planJson(invocation, scratch),
        loadedModules: () => loadedModules(invocation, data, source),
        workspaces: () => listWorkspaces(invocation),
        terragruntVersion: async () =>
          state.terragrunt
            ? terragruntVersionIn(await runInState(invocation, ['--version'], { program: 'terragrunt' }))
            : undefined,
      });
    } finally {
      this.#locks.release(directory);
      for (const folder of [data, scratch]) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
      if (state.terragrunt) removeIfEmpty(path.dirname(data));
    }
  }

  #invocation(root: string, state: State, data: string): Invocation {
    const { env, signal, timeout } = this.options;
    const tool = toolOf(state, this.options.tool);
    return { root, state, tool, env: stateEnvironment(env, state, tool, data), signal: withTimeout(signal, timeout) };
  }

  async #initialise(bare: Invocation, scratch: string): Promise<{ invocation: Invocation; source?: string }> {
    const { root, state } = bare;
    const source = state.terragrunt
      ? checkUnit(await runInState(bare, ['render', '--json'], { program: 'terragrunt' }), state)
      : undefined;

    const [cache, lockFile] = [path.join(scratch, 'plugins'), path.join(root, state.path, LOCK_FILE)];
    const invocation = await init(
      { ...bare, env: { ...bare.env, ...(await this.#providers.lend(cache, lockFile)) } },
      scratch,
    );
    await this.#providers.collect(cache, lockFile);
    return { invocation, source };
  }

  /** Terragrunt also writes the lock files of the units that a unit depends on. */
  readonly #holdUnits = once(async () => {
    const { git } = this.options;
    for (const file of (await workTree(git).files()).keys()) {
      if (isUnitFile(file)) this.#locks.hold(path.join(git.root, path.dirname(file)));
    }
  });
}

async function planJson(invocation: Invocation, scratch: string): Promise<string> {
  const file = path.join(scratch, 'plan');
  const variables = (invocation.state.settings.varFiles ?? []).map((name) => `-var-file=${name}`);
  await runInState(invocation, ['plan', '-no-color', '-input=false', '-lock=false', `-out=${file}`, ...variables]);
  if (!existsSync(file)) throw new StateError({ phase: 'plan', summary: 'The program ended without saving a plan.' });
  return runInState(invocation, ['show', '-json', '-no-color', file]);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOENT')) throw error;
  }
}
