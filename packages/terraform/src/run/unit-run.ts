import { copyFileSync, existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { readText } from '#core/files';
import { isOutside, relativePath } from '#core/paths';
import type { Environment, ProcessResult } from '#core/process';
import { TOOLS } from '#core/tools';
import { LOCK_FILE } from '../files/kinds.ts';
import { runInState, runTool, type Invocation } from './commands.ts';
import { StateError } from './diagnostics.ts';
import { checkExtraArguments } from './hidden-options.ts';
import { init, initDependency, varFileOptions, type Initialised } from './init.ts';
import { dataFolderOf } from './install.ts';
import { newlyLocked } from './provider-store.ts';
import { withRelay, type Relay, type RelayedCommand } from './relay.ts';
import { sensitiveOutputs } from './sensitive-outputs.ts';
import { dataPlace, HOLDER, planFile, planOptions, type ReadyState, type StateRun } from './state-run.ts';
import type { Tool } from './tool.ts';
import { copiesPlace, copyLocalState, linkCopies, privateDownloads, type Copies } from './unit-folders.ts';
import { unitSettings, type UnitSettings } from './unit-settings.ts';

export interface UnitOptions {
  /** Starts Terragrunt in the unit's directory. */
  terragrunt: Invocation;
  /** The environment as the user gave it. */
  usersEnv: Environment;
  /** For a unit that names no program, and has no rule that does. */
  tool: Tool;
  /** The unit whose copies are in a folder of this name. */
  unitWithCopies(name: string): Promise<string | undefined>;
  /** Gets the unit's working directory, which is a copy that goes with the run. */
  beforeInit?: (folder: string) => Promise<void>;
}

const DONE: ProcessResult = { exitCode: 0, stdout: '', stderr: '' };

const NO_PLAN =
  'Terragrunt ended without starting a plan, as it does for an "exclude" block with "no_run", or with an "engine".';

/** One `terragrunt run -- plan`, with its init and its hooks. `use` takes the place of the plan itself. */
export class UnitRun<Result> {
  readonly #run: StateRun;
  readonly #options: UnitOptions;
  readonly #use: (ready: ReadyState) => Promise<Result>;
  readonly #secrets: unknown[] = [];
  #downloads = '';
  #copies: Copies | undefined;
  #settings: UnitSettings | undefined;
  #lock: string | undefined;
  #initialised: Initialised | undefined;
  /** Of the last command of ours, since Terragrunt may try one again. */
  #outcome: PromiseSettledResult<Result> | undefined;

  constructor(run: StateRun, options: UnitOptions, use: (ready: ReadyState) => Promise<Result>) {
    this.#run = run;
    this.#options = options;
    this.#use = use;
  }

  async result(): Promise<Result> {
    const { terragrunt } = this.#options;
    this.#downloads = await privateDownloads(this.#run, terragrunt.cwd);
    this.#lock = this.#run.holdLock(terragrunt.cwd);
    const folder = path.join(this.#run.scratch, 'programs');
    const [ended] = await Promise.allSettled([
      withRelay(
        folder,
        terragrunt.env,
        (command) => this.#answer(command),
        (relay) => this.#runTerragrunt(relay),
      ),
    ]);
    const outcome = this.#outcome;
    if (outcome?.status === 'rejected') throw outcome.reason;
    // A hook that follows a plan may need its file, and a caller that only reads the state has made none.
    if (ended.status === 'rejected' && (!outcome || existsSync(planFile(this.#run)))) throw ended.reason;
    if (!outcome) throw new StateError({ phase: 'setup', summary: NO_PLAN });
    return outcome.value;
  }

  async #runTerragrunt(relay: Relay): Promise<void> {
    const { terragrunt } = this.#options;
    TOOLS.forEach((tool) => relay.standInFor(tool));
    const withBinary = async (binary: string | undefined): Promise<Invocation> => ({
      ...terragrunt,
      env: { ...relay.env, TG_DOWNLOAD_DIR: this.#downloads, TG_TF_PATH: await this.#programPath(relay, binary) },
    });
    this.#settings = await unitSettings(await withBinary(terragrunt.state.tool), this.#run.scratch);
    const usersFolder = this.#usersFolder(terragrunt.cwd, this.#settings?.downloadFolder);
    this.#copies = await linkCopies(this.#run, terragrunt.cwd, this.#downloads, usersFolder);
    const args = ['run', '--', 'plan', ...planOptions(this.#run, varFileOptions(terragrunt))];
    await runInState(await withBinary(this.#settings ? this.#settings.binary : terragrunt.state.tool), args, 'plan');
  }

  /** The value for TG_TF_PATH. It binds the unit's dependencies too, so it is left out where Terragrunt chooses right. */
  async #programPath(relay: Relay, binary: string | undefined): Promise<string | undefined> {
    const { terragrunt, usersEnv, tool } = this.#options;
    const given = usersEnv.TG_TF_PATH || undefined;
    const program = binary === undefined ? (terragrunt.state.settings.tool ?? given ?? tool) : (given ?? binary);
    const isName = program === path.basename(program);
    const script = relay.standInFor(isName ? program : path.resolve(terragrunt.cwd, program));
    if (!isName || given || program !== (binary ?? 'tofu')) return script;
    // Whatever it is asked, Terragrunt first tries the `tofu` on its PATH.
    if (!relay.wasFirstOnPath()) await runInState({ ...terragrunt, env: relay.env }, ['--version'], 'setup');
    return relay.wasFirstOnPath() ? undefined : script;
  }

  async #answer(command: RelayedCommand): Promise<ProcessResult> {
    const { program, cwd } = command;
    // What `get_working_dir()` gives must name the real folder too.
    const asUsers = (text: string): string =>
      this.#copies ? text.split(this.#copies.link).join(this.#copies.real) : text;
    const env = Object.fromEntries(Object.entries(command.env).map(([name, value]) => [name, asUsers(value)]));
    const invocation = { ...this.#options.terragrunt, program, cwd, env };
    const [name = '', ...options] = command.args.map(asUsers);
    const isOwn = this.#copies !== undefined && !isOutside(relativePath(this.#copies.real, cwd));
    try {
      if (isOwn && name === 'init') await this.#init(invocation, options);
      else if (isOwn && options.includes(`-out=${planFile(this.#run)}`)) await this.#plan(invocation, options);
      else return await this.#runForOther(invocation, name, options);
      return DONE;
    } catch (reason) {
      if (isOwn || !(reason instanceof StateError)) this.#outcome = { status: 'rejected', reason };
      return { exitCode: 1, stdout: '', stderr: reason instanceof StateError ? (reason.privateText ?? '') : '' };
    }
  }

  async #init(invocation: Invocation, options: string[]): Promise<Initialised> {
    const { state, cwd } = this.#options.terragrunt;
    checkExtraArguments(options, invocation.env, state);
    if (isOutside(relativePath(invocation.cwd, dataFolderOf(invocation))))
      await this.#run.setAside(dataPlace(invocation));
    // A unit with no lock file of its own gets that of its module.
    if (!existsSync(path.join(cwd, LOCK_FILE))) this.#lock ??= readText(path.join(invocation.cwd, LOCK_FILE));
    if (this.#copies)
      copyLocalState(this.#copies.place, relativePath(this.#copies.real, invocation.cwd), invocation.cwd);
    await this.#options.beforeInit?.(invocation.cwd);
    this.#initialised = await init(invocation, options, this.#run);
    this.#outcome = undefined;
    return this.#initialised;
  }

  async #plan(invocation: Invocation, options: string[]): Promise<void> {
    checkExtraArguments(options, invocation.env, invocation.state);
    const own = planFile(this.#run);
    const value = await this.#use({
      ...(this.#initialised ?? (await this.#init(invocation, []))),
      invocation,
      planOptions: [...options, `-out=${own}`],
      unlocked: await newlyLocked(this.#lock, readText(path.join(invocation.cwd, LOCK_FILE))),
      source: this.#settings?.source,
      secrets: this.#secrets,
    });
    if (existsSync(own)) await this.#saveForHooks(invocation, options);
    this.#outcome = { status: 'fulfilled', value };
  }

  /** A unit's own `-out` is usually there for a hook that reads the plan. */
  async #saveForHooks({ cwd, root, env }: Invocation, given: string[]): Promise<void> {
    const own = planFile(this.#run);
    const options = [...(env.TF_CLI_ARGS_plan ?? '').replace(/["']/g, '').split(/\s+/), ...given];
    const named = options.map((each, index) => (each === '-out' ? options[index + 1] : /^-out=(.+)/.exec(each)?.[1]));
    const wanted = named.findLast((name) => name !== undefined && name !== own);
    if (wanted === undefined) return;
    const file = path.resolve(cwd, wanted);
    const holder = path.join(path.dirname(this.#downloads), HOLDER);
    if (!isOutside(relativePath(root, file))) await this.#run.setAside({ holder, paths: [file] });
    copyFileSync(own, file);
  }

  /** A dependency is initialised so that its outputs can be read. */
  async #runForOther(invocation: Invocation, name: string, options: string[]): Promise<ProcessResult> {
    const below = relativePath(realpathSync(this.#downloads), invocation.cwd);
    if (name !== 'init' || isOutside(below)) {
      const result = await runTool(invocation, [name, ...options]);
      if (name === 'output') this.#secrets.push(...sensitiveOutputs(result.stdout));
      return result;
    }
    const [copies = '', ...within] = below.split('/');
    const unit = await this.#options.unitWithCopies(copies);
    if (unit !== undefined) {
      // Terragrunt copies the lock file back to that unit afterwards.
      this.#run.holdLock(unit);
      copyLocalState(copiesPlace(unit, this.#usersFolder(unit)), within.join('/'), invocation.cwd);
    }
    await initDependency(invocation, options, this.#run);
    return DONE;
  }

  #usersFolder(unit: string, own?: string): string | undefined {
    const folder = this.#options.usersEnv.TG_DOWNLOAD_DIR || own;
    return folder && path.resolve(unit, folder);
  }
}
