import type { PullRequest } from '#test/rig/github/fake-github';
import { JOB, runAction, type ActionResult } from '#test/rig/run-action';
import type { Monorepo } from './monorepo.ts';

const STEPS = ['terraform-lock-upgrade', 'terraform-plan', 'drift-triage', 'plan-no-change-automerge'] as const;

/** One job on the pull request's head: the four actions in order, with no inputs. A failed step ends it. */
export async function runChain(
  { github, env }: Monorepo,
  pull: PullRequest,
  onStep: (name: string, result: ActionResult) => void = () => undefined,
): Promise<'success' | 'failure'> {
  const head = pull.headSha;
  const options = {
    github,
    env,
    token: github.tokens.app,
    cwd: github.checkout(pull),
    event: github.pullRequestEvent(pull),
  };
  github.setCheck(head, JOB);
  let conclusion: 'success' | 'failure' = 'success';
  for (const name of STEPS) {
    const result = await runAction(name, options);
    onStep(name, result);
    if (result.exitCode === 0) continue;
    conclusion = 'failure';
    break;
  }
  github.setCheck(head, { ...JOB, conclusion });
  return conclusion;
}
