import { commandScript, SOURCE_ENV } from './entry-points.ts';
import { cleanEnv, closedUrl, type Env } from './environment.ts';
import type { FakeGitHub } from './github/fake-github.ts';
import { type ProcessResult, run } from './process.ts';
import { quickFlags } from './quick-node.ts';
import { toolPath } from './tools.ts';

export interface CommandOptions {
  cwd: string;
  env?: Env;
  stdin?: string;
  /** Sets GITHUB_API_URL alone: the test passes the token and the repository as a user would. */
  github?: FakeGitHub;
}

export interface CommandResult<Json = unknown> extends ProcessResult {
  /** All of stdout as one JSON document when `--json` was given and anything was printed. */
  json: Json;
}

/** Runs `steadystate ARGS` as on a laptop: no Actions environment and no token. */
export async function runCommand<Json = unknown>(
  args: string[],
  options: CommandOptions,
): Promise<CommandResult<Json>> {
  // Without an address the command would ask the real GitHub.
  const api = options.github?.url ?? (await closedUrl());
  const env = { ...(await cleanEnv()), GITHUB_API_URL: api, ...SOURCE_ENV, ...options.env };
  const nodeArgs = [...(await quickFlags()), commandScript(), ...args];
  const result = await run(toolPath('main', 'node'), nodeArgs, { ...options, env });
  const printedJson = args.includes('--json') && result.stdout !== '' && result.signal === null;
  return { ...result, json: (printedJson ? JSON.parse(result.stdout) : undefined) as Json };
}
