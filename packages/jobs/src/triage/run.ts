import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import type { GitHub } from '#github/client';
import { runUrlOf } from '#github/links';
import { defaultBranch } from '#github/merge-settings';
import { readReports, type ReportFolder } from '#terraform/plan/report-files';
import { isOfBranch } from '../drift-issues/swept-branch.ts';
import { reportsFolder } from '../planning/reports-folder.ts';
import { eventOf } from '../pull-request/context.ts';
import { connectToGitHub, openPullRequest, whyLeaveAlone } from '../pull-request/open.ts';
import { whyLeftToRollout } from '../pull-request/rollouts.ts';
import { supersededHead } from '../pull-request/superseded.ts';
import { codeLookup } from './facts/code.ts';
import type { Options, Triage } from './facts/facts.ts';
import { gatherPullRequest, gatherSweep } from './facts/gather.ts';
import type { Inputs, Outcome } from './spec.ts';
import { triagePullRequest, untouched } from './triage-pull-request.ts';
import { triageSweep } from './triage-sweep.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  if (eventOf(context).mergeGroup && inputs['pull-request'] === undefined)
    return untouched('A merge queue is left alone.');
  const folder = reportsFolder(inputs.reports, context);
  if (!folder) throw new UserError('Input "reports" is required here: name the folder that the plans wrote to.');

  const opened = await openPullRequest(inputs, context);
  // Whoever names the states is waiting for the result.
  if (!opened) return sweep(readReports(folder), inputs.states ? { ...inputs, grace: 0 } : inputs, context);
  const { github, pullRequest, head } = opened;
  const aside = whyLeaveAlone(opened, inputs.authors) ?? (await whyLeftToRollout(opened, inputs.authors, context));
  if (aside) return untouched(aside);
  if (supersededHead(context, head))
    return untouched('An earlier step moved the head. The run for that commit takes over.');

  const facts = await gatherPullRequest(opened, readReports(folder), inputs, context);
  const tracked = pullRequest.base.branch === (inputs.branch ?? (await defaultBranch(github)));
  return triagePullRequest({ ...facts, tracked }, triageOf(github, inputs, context));
}

async function sweep(reports: ReportFolder, inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { log } = context;
  const github = await connectToGitHub(inputs, context);
  const tracked = inputs.branch ?? (await defaultBranch(github));
  const facts = await gatherSweep(reports, { github, branch: tracked, grace: inputs.grace }, context);
  const isElsewhere = !(await isOfBranch(facts.commit, tracked, github, context));
  if (isElsewhere) {
    log.warning(
      `Issues follow ${tracked}, and this is no sweep of ${tracked}, so it is a dry run. ` +
        'Set "branch" if you apply another, or "pull-request" for the plans of a pull request.',
    );
  }
  return triageSweep(facts, triageOf(github, { ...inputs, 'dry-run': inputs['dry-run'] || isElsewhere }, context));
}

function triageOf(github: GitHub, options: Options, { git, log, env }: JobContext): Triage {
  return { github, log, options, codeOf: codeLookup(git), runUrl: runUrlOf(github, env) };
}
