import { existsSync } from 'node:fs';
import type { Environment } from '#core/process';
import { runInState, type Invocation } from '../run/commands.ts';
import { StateError } from '../run/diagnostics.ts';
import {
  askEngine,
  runWithVariables,
  variablesAmong,
  variablesIn,
  type Engine,
  type EngineInvocation,
} from '../run/engine.ts';
import type { ReadyState } from '../run/state-run.ts';
import type { Disclosure } from './details.ts';
import { loadedModules, moduleDirectories, sourcePath } from './loaded-modules.ts';
import { listWorkspaces } from './workspaces.ts';

// Each mode of planning has its own sentence for an empty plan, and this is that of the normal one.
const EMPTY = /^No changes\. Your infrastructure matches the configuration\.$/m;
// A script in front of the program may narrow a plan, and a remote backend plans with a version of its own.
const IN_DOUBT = /targeting is in effect|^Running plan in /m;

/** Where a state's plan gets its code and its variables. */
export interface Loaded {
  /** Where the program runs. */
  directory: string;
  modules: ReadonlyMap<string, string>;
  /** A unit's `source`, from the unit's directory. */
  source?: string;
  /** The `-var` and `-var-file` options, in the order in which the program takes them. */
  variables: readonly string[];
  env: Environment;
}

/** An initialised state with its workspace selected. Each method throws a `StateError` when the program fails. */
export class OpenState {
  readonly #ready: ReadyState;
  readonly #planFile: string;
  readonly #planning: EngineInvocation;
  readonly #reading: EngineInvocation;

  constructor(ready: ReadyState, planFile: string) {
    const { invocation, engine, env, backendEnv, planOptions } = ready;
    this.#ready = ready;
    this.#planFile = planFile;
    const variables = variablesAmong(planOptions);
    this.#planning = { ...invocation, env: { ...invocation.env, ...env }, engine, variables };
    this.#reading = { ...this.#planning, env: { ...this.#planning.env, ...backendEnv } };
  }

  get engine(): Engine | undefined {
    return this.#ready.engine;
  }

  /** The providers that its lock file does not name, each with the version that init chose. */
  get unlocked(): string[] {
    return this.#ready.unlocked;
  }

  /** Adds the secrets that came to light while the state was opened. */
  withOwnSecrets(disclosure: Disclosure = {}): Disclosure {
    return { ...disclosure, secrets: [...(disclosure.secrets ?? []), ...(this.#ready.secrets ?? [])] };
  }

  /** The value of `path.cwd`. */
  get workingDirectory(): string {
    return this.#planning.cwd;
  }

  /** The state as the backend has it, with its values. */
  async pull(): Promise<string> {
    return (await runWithVariables(this.#reading, 'state pull')).stdout;
  }

  /**
   * Plans with the state's var files and without its lock. It returns the text of `show -json`, or undefined for a plan
   * that is whole and empty, since `show` would start every provider again. `path.cwd` is `workingDirectory`.
   */
  async planJson(workingDirectory?: string): Promise<string | undefined> {
    const args = ['plan', '-detailed-exitcode', ...this.#ready.planOptions];
    const { exitCode, stdout } = await runInState(await this.#startingIn(workingDirectory), args);
    if (!existsSync(this.#planFile))
      throw new StateError({ phase: 'plan', summary: 'The program ended without saving a plan.' });
    if (exitCode === 0 && this.engine && EMPTY.test(stdout) && !IN_DOUBT.test(stdout)) return undefined;
    return (await runWithVariables(this.#planning, 'show', ['-json', '-no-color', this.#planFile])).stdout;
  }

  /** The directories from which init loaded code. */
  loadedModules(): string[] {
    return loadedModules(this.#planning, this.#ready.source);
  }

  loaded(): Loaded {
    const { cwd, env, variables } = this.#planning;
    const inherited = [env.TF_CLI_ARGS_plan, env.TF_CLI_ARGS]
      .flatMap(variablesIn)
      .map((each) => each.replace(/["']/g, ''));
    const source = this.#ready.source && sourcePath(this.#ready.source);
    return {
      directory: cwd,
      modules: moduleDirectories(this.#planning),
      source,
      variables: [...inherited, ...variables],
      env,
    };
  }

  /** The text of `providers schema -json`. It starts every provider. */
  async schemas(): Promise<string> {
    return (await runWithVariables(this.#planning, 'providers schema', ['-json'])).stdout;
  }

  /** Undefined if the backend does not tell. */
  workspaces(): Promise<string[] | undefined> {
    return listWorkspaces(this.#reading);
  }

  /** `path.cwd` is where the program starts. A version manager chooses by that too, and the version matters more. */
  async #startingIn(cwd: string | undefined): Promise<Invocation> {
    if (cwd === undefined) return this.#planning;
    const elsewhere = { ...this.#planning, cwd, chdir: this.#planning.cwd };
    return (await askEngine(elsewhere))?.version === this.engine?.version ? elsewhere : this.#planning;
  }
}
