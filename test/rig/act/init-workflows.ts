import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { FakeGitHub } from '../github/fake-github.ts';
import { succeeded } from '../process.ts';
import { quickNodeFolder } from '../quick-node.ts';
import { pathWithoutTools, startReleases, type Releases } from '../releases.ts';
import { runCommand } from '../run-command.ts';
import { runWorkflow, type WorkflowOptions, type WorkflowResult } from './run-workflow.ts';

type Options = Omit<WorkflowOptions, 'workflow' | 'github'>;

export interface InitWorkflows {
  releases: Releases;
  pullRequest(options: Options): Promise<WorkflowResult>;
  sweep(options?: Options): Promise<WorkflowResult>;
  rollout(options?: Options): Promise<WorkflowResult>;
}

interface Ruleset {
  rules: [{ parameters: { required_status_checks: { context: string }[] } }];
}

/**
 * Runs `steadystate init` in a checkout, commits what it wrote and imports its ruleset.
 * Its workflows then run as they are, on a runner that has no Terraform. `shared` is for every run.
 */
export async function initWorkflows(github: FakeGitHub, shared: Options = {}): Promise<InitWorkflows> {
  const cwd = github.checkout();
  const { json } = succeeded(await runCommand<{ changed: string[] }>(['init', '--json'], { cwd }));
  const read = (file: string): string => readFileSync(join(cwd, file), 'utf8');
  github.commit({ files: Object.fromEntries(json.changed.map((file) => [file, read(file)])) });
  const [{ parameters }] = (JSON.parse(read('.github/rulesets/steadystate.json')) as Ruleset).rules;
  github.protect({ requiredChecks: parameters.required_status_checks.map(({ context }) => context) });

  const [releases, bin] = [await startReleases(), await quickNodeFolder()];
  const run = (file: string, options: Options = {}): Promise<WorkflowResult> =>
    runWorkflow({
      ...shared,
      ...options,
      workflow: join(cwd, '.github/workflows', file),
      github,
      vars: { STEADYSTATE_TOOLS_MIRROR: releases.url, ...shared.vars, ...options.vars },
      env: { ...shared.env, ...options.env, PATH: bin + delimiter + pathWithoutTools() },
    });
  return {
    releases,
    pullRequest: (options) => run('steadystate.yml', options),
    sweep: (options) => run('steadystate-sweep.yml', options),
    rollout: (options) => run('steadystate-rollout.yml', options),
  };
}
