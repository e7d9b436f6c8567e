import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { workTree } from '#core/tree';
import type { Findings } from '#kustomize/argocd/follow';
import { planPins, type PinPlan } from '#kustomize/argocd/plan-pins';
import { resolvePullRequest } from '../pull-request/context.ts';
import { deliverEdits, type Delivered } from '../pull-request/deliver-edits.ts';
import { pullRequestToEdit, whyLeaveAlone, type PullRequestRun } from '../pull-request/open.ts';
import type { Inputs } from './spec.ts';

export interface Pinning extends PinPlan, Delivered {
  version: string;
  /** Whether the edits reached the branch or the work tree. */
  written: boolean;
}

/** The pull request that edits go to, if any. It is asked for before the builds, so that a mistake costs no time. */
export async function pullRequestToPin(inputs: Inputs, context: JobContext): Promise<PullRequestRun | undefined> {
  const run = await pullRequestToEdit(inputs, context);
  if (run && !(await resolvePullRequest(run, context)).isCheckedOut) {
    throw new UserError(
      `The checkout is not of pull request ${run.pullRequest.number}, so a comparison would prove nothing about it. ` +
        "Check out its head or GitHub's merge commit.",
    );
  }
  return run;
}

export async function setVersion(
  version: string,
  findings: Findings,
  { run, inputs }: { run: PullRequestRun | undefined; inputs: Inputs },
  context: JobContext,
): Promise<Pinning> {
  const { git, log } = context;
  const tree = run ? await treeAt(git, run.head) : workTree(git);
  const texts = await tree.read(unique(findings.sources.flatMap(({ file }) => file ?? [])));
  const plan = planPins(findings, texts, version);

  const refusal = run && plan.edits.length > 0 && whyLeaveAlone(run, inputs.authors);
  if (refusal) {
    const sentence = `Nothing was committed. ${refusal}`;
    log.warning(sentence);
    return { ...plan, version, written: false, sentence };
  }
  const dryRun = inputs['dry-run'];
  const delivered = await deliverEdits(
    { edits: plan.edits, message: `Set kustomize to ${version}`, dryRun, run },
    context,
  );
  return { ...plan, ...delivered, version, written: run ? delivered.commit !== undefined : !dryRun };
}
