import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { load } from 'js-yaml';
import { commandScript, SOURCE_ENV } from './entry-points.ts';
import { cleanEnv, TOOL_PATH } from './environment.ts';
import { writeFiles } from './files.ts';
import type { FakeGitHub, PullRequest } from './github/fake-github.ts';
import { run } from './process.ts';
import { tempDir } from './temp.ts';

interface ServerConfig {
  repos: [{ post_workflow_hooks: [{ run: string }] }];
  workflows: { steadystate: { plan: { steps: (string | { run: string })[] } } };
}

export interface AtlantisOptions {
  /** The path of a repos.yaml. */
  config: string;
  github: FakeGitHub;
  pull: PullRequest;
  project: string;
}

// What Atlantis runs for its built-in steps.
const BUILT_IN: Record<string, string> = {
  init: 'terraform init -input=false',
  plan: 'terraform plan -input=false -out "$PLANFILE"',
  show: 'terraform show -json "$PLANFILE" > "$SHOWFILE"',
};

/** Plans one project and runs the hook, with Atlantis's variables and none of a runner's. Returns the exit codes. */
export async function runAtlantis({
  config,
  github,
  pull,
  project,
}: AtlantisOptions): Promise<Record<'plan' | 'hook', number | null>> {
  const { repos, workflows } = load(readFileSync(config, 'utf8')) as ServerConfig;
  const checkout = github.checkout(pull, { ref: 'head' });
  const bin = writeFiles(tempDir(), {
    steadystate: { executable: `#!/bin/sh\nexec node '${commandScript()}' "$@"\n` },
  });
  const [owner, name] = github.repository.split('/');
  const env = {
    ...(await cleanEnv()),
    ...SOURCE_ENV,
    PATH: bin + delimiter + TOOL_PATH,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_TOKEN: github.tokens.app,
    ...{ BASE_REPO_OWNER: owner, BASE_REPO_NAME: name, BASE_BRANCH_NAME: 'main' },
    ...{ PULL_NUM: String(pull.number), HEAD_COMMIT: pull.headSha, REPO_REL_DIR: project, WORKSPACE: 'default' },
    ...{ PLANFILE: join(checkout, project, 'default.tfplan'), SHOWFILE: join(checkout, project, 'default.json') },
  };
  const shell = async (script: string, cwd: string) => (await run('sh', ['-c', script], { cwd, env })).exitCode;

  let plan: number | null = 0;
  for (const step of workflows.steadystate.plan.steps) {
    if (plan === 0) plan = await shell(typeof step === 'string' ? BUILT_IN[step]! : step.run, join(checkout, project));
  }
  return { plan, hook: await shell(repos[0].post_workflow_hooks[0].run, checkout) };
}
