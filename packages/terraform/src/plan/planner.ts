import { existsSync, mkdirSync, mkdtempSync, rmdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '#core/errors';
import { readText, withScratchFolder, writeAtomically } from '#core/files';
import type { Git } from '#core/git';
import type { Environment } from '#core/process';
import { workTree } from '#core/tree';
import { isUnitFile, LOCK_FILE } from '../files/kinds.ts';
import { runProgram, runTool, stateEnvironment, type Invocation } from '../run/commands.ts';
import { StateError } from '../run/diagnostics.ts';
import { checkEnvironment, checkUnit } from '../run/hidden-options.ts';
import { LockKeeper } from '../run/lock-keeper.ts';
import { newlyLocked, ProviderStore } from '../run/provider-store.ts';
import { programOf, terragruntVersionIn, type Tool } from '../run/tool.ts';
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
  #unitsHeld: Promise<void> | undefined;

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
    if (state.terragrunt) await (this.#unitsHeld ??= this.#holdUnits());
    const directory = path.join(root, state.path);
    const lock = this.#locks.hold(directory);
    const own = mkdtempSync(path.join(this.scratch, 'state-'));
    // Terragrunt runs the program in this folder, so for version managers it must lie below the unit.
    const data = state.terragrunt
      ? path.join(directory, '.terragrunt-cache', path.basename(own))
      : path.join(own, 'data');
    try {
      mkdirSync(data, { recursive: true });
      const { invocation, source } = await this.#providers.inTurn(lock, () =>
        this.#initialise(this.#invocation(root, state, data), own),
      );
      const unlocked = await newlyLocked(lock, readText(path.join(directory, LOCK_FILE)));
      return await use({
        unlocked,
        run: (args) => runTool(invocation, args),
        planJson: () => planJson(invocation, own),
        loadedModules: () => loadedModules(invocation, data, source),
        workspaces: () => listWorkspaces(invocation),
        terragruntVersion: () => terragruntVersion(invocation),
      });
    } finally {
      this.#locks.release(directory);
      for (const folder of [data, own]) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
      if (state.terragrunt) removeIfEmpty(path.dirname(data));
    }
  }

  #invocation(root: string, state: State, data: string): Invocation {
    const { env, signal, timeout } = this.options;
    const tool = state.settings.tool ?? this.options.tool;
    const limited = AbortSignal.any(timeout ? [signal, deadline(timeout)] : [signal]);
    return { root, state, tool, env: stateEnvironment(env, state, tool, data), signal: limited };
  }

  async #initialise(bare: Invocation, own: string): Promise<{ invocation: Invocation; source?: string }> {
    const { root, state } = bare;
    const source = state.terragrunt
      ? checkUnit(await runProgram(bare, 'render', 'terragrunt', ['render', '--json']), state)
      : undefined;

    const [cache, lockFile] = [path.join(own, 'plugins'), path.join(root, state.path, LOCK_FILE)];
    const invocation = await init(
      { ...bare, env: { ...bare.env, ...(await this.#providers.lend(cache, lockFile)) } },
      own,
    );
    await this.#providers.collect(cache, lockFile);
    return { invocation, source };
  }

  /** Terragrunt also writes the lock files of the units that a unit depends on. */
  async #holdUnits(): Promise<void> {
    const { git } = this.options;
    for (const file of (await workTree(git).files()).keys()) {
      if (isUnitFile(file)) this.#locks.hold(path.join(git.root, path.dirname(file)));
    }
  }
}

/** `AbortSignal.timeout` can be collected before it fires when only `AbortSignal.any` refers to it. */
function deadline(milliseconds: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(new DOMException('Timed out.', 'TimeoutError')), milliseconds).unref();
  return controller.signal;
}

/** With TF_WORKSPACE set, init would create a workspace that is missing. `workspace select` refuses. */
async function init(invocation: Invocation, own: string): Promise<Invocation> {
  const { workspace, settings } = invocation.state;
  const backend = (settings.backendConfig ?? []).map((value) => `-backend-config=${value}`);
  const args = ['init', '-no-color', '-input=false', ...backend];
  try {
    await runTool(invocation, args);
  } catch (error) {
    const says = (text: string): boolean => error instanceof StateError && !!error.privateText?.includes(text);
    // A backend with no default workspace must be told one, and then refuses a missing one itself.
    if (workspace !== undefined && says('workspace "default" does not exist')) {
      const named = { ...invocation, env: { ...invocation.env, TF_WORKSPACE: workspace } };
      await runTool(named, args);
      return named;
    }
    if (!says('asking for state migration') || invocation.state.terragrunt) throw error;
    await recordLocalBackend(invocation, own);
    await runTool(invocation, args).catch(() => Promise.reject(error as StateError));
  }
  if (workspace !== undefined) await runTool(invocation, ['workspace', 'select', '-no-color', workspace]);
  return invocation;
}

/**
 * A first init asks to migrate the workspaces of `backend "local" {}` onto themselves. It does not once that backend
 * is on record. Any other backend then fails as changed, so nothing is ever migrated.
 */
async function recordLocalBackend(invocation: Invocation, own: string): Promise<void> {
  const folder = path.join(own, 'backend');
  writeAtomically(path.join(folder, 'main.tf'), 'terraform {\n  backend "local" {}\n}\n');
  const { root, state, tool, env } = invocation;
  const chdir = `-chdir=${path.relative(path.join(root, state.path), folder)}`;
  await runProgram(invocation, 'init', programOf(tool, env), [chdir, 'init', '-no-color']);
}

async function planJson(invocation: Invocation, own: string): Promise<string> {
  const file = path.join(own, 'plan');
  const variables = (invocation.state.settings.varFiles ?? []).map((name) => `-var-file=${name}`);
  await runTool(invocation, ['plan', '-no-color', '-input=false', '-lock=false', `-out=${file}`, ...variables]);
  if (!existsSync(file)) throw new StateError({ phase: 'plan', summary: 'The program ended without saving a plan.' });
  return runTool(invocation, ['show', '-json', '-no-color', file]);
}

async function terragruntVersion(invocation: Invocation): Promise<string | undefined> {
  if (!invocation.state.terragrunt) return undefined;
  return terragruntVersionIn(await runProgram(invocation, 'setup', 'terragrunt', ['--version']));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOENT')) throw error;
  }
}
