import type { Clock } from './clock.ts';
import type { Block } from './document.ts';
import type { Git } from './git.ts';
import { choice, flag, text, type Host, type InputDeclarations, type InputValues } from './inputs.ts';
import type { Log } from './log.ts';
import type { Environment } from './process.ts';
import { TOOLS } from './tools.ts';

/** Every job takes these, so that one `with:` block or one wrapper script fits them all. */
const commonInputs = {
  'working-directory': text({
    description: "A directory in the repository. State ids and printed paths stay relative to the repository's root.",
    default: '.',
    short: 'C',
    placeholder: 'DIR',
  }),
  'github-token': text({
    description: 'The token for calls to GitHub, and for fetching what a shallow checkout lacks.',
    actionDefault: '${{ github.token }}',
    env: ['GITHUB_TOKEN', 'GH_TOKEN'],
    placeholder: 'TOKEN',
    secret: true,
  }),
  'dry-run': flag({ description: 'Show the decision and change nothing.' }),
  tool: choice(TOOLS, {
    description: '`terraform` or `tofu`, for states whose `tool` the config does not set.',
    default: 'terraform',
  }),
};

export type CommonInputs = typeof commonInputs;

/** All that is known of a job without loading its code. */
export interface JobSpec<Inputs extends InputDeclarations = InputDeclarations, Output extends string = string> {
  /** The folder under `actions/`. Absent for a job that is only a command. */
  action?: string;
  command: string;
  description: string;
  inputs: Inputs & CommonInputs;
  /** The list input that the command also takes as arguments. */
  arguments?: { input: string; placeholder: string };
  /** Descriptions by name. */
  outputs: Record<Output, string>;
  /** For `--help`: what follows `steadystate`, and what it does. */
  examples: [commandLine: string, meaning: string][];
}

export function defineJob<Inputs extends InputDeclarations, Output extends string = never>(
  spec: Omit<JobSpec<Inputs, Output>, 'inputs'> & { inputs: Inputs },
): JobSpec<Inputs, Output> {
  return { ...spec, inputs: { ...spec.inputs, ...commonInputs } };
}

/** A job's whole view of the world, so that tests can run it in-process. */
export interface JobContext {
  host: Host;
  /** The absolute `working-directory`. Files named by inputs are found from here. */
  directory: string;
  git: Git;
  env: Environment;
  log: Log;
  clock: Clock;
  /** Aborted when the job is cancelled. */
  signal: AbortSignal;
  /** Stands in for the network. */
  fetch?: typeof fetch;
}

export interface Violation {
  file: string;
  line: number;
  message: string;
}

export interface Outcome<Output extends string = string> {
  /** The command exits with 0, 2 or 1. */
  status: 'ok' | 'findings' | 'failed';
  /** Whether the action fails its step. By default it does unless the status is `ok`. */
  failsStep?: boolean;
  /** What happened and, for a refusal, the remedy. It heads the summary, and is the message of a failed step. */
  headline: string;
  /** The rest of the job summary, and of the command's output. */
  details?: Block[];
  /** Shown on their lines in the pull request. */
  annotations?: Violation[];
  /** Lists and objects are written as JSON. */
  outputs: Record<Output, string | number | boolean | object>;
  /** What `--json` prints. By default, the outputs. */
  json?: object;
}

export type InputsOf<Spec extends JobSpec> = InputValues<Spec['inputs']>;
export type OutcomeOf<Spec extends JobSpec> = Outcome<keyof Spec['outputs'] & string>;
export type JobRunner<Spec extends JobSpec> = (inputs: InputsOf<Spec>, context: JobContext) => Promise<OutcomeOf<Spec>>;
