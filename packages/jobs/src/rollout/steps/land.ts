import { paragraph } from '#core/document';
import { UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { connect } from '#github/client';
import { branchTip, defaultBranch } from '#github/merge-settings';
import { latestReports, readReports } from '#terraform/plan/report-files';
import type { Report } from '#terraform/plan/report';
import { reportsFolder } from '../../planning/reports-folder.ts';
import { connectToGitHub } from '../../pull-request/open.ts';
import { labelTargets } from '../on-github/bot-pull-requests.ts';
import { readDriftIssues } from '../../drift-issues/open-issues.ts';
import { tellDriftIssues } from '../on-github/drift-issues.ts';
import { findingsOf } from '../on-github/findings.ts';
import { landAll } from '../on-github/landing.ts';
import { readMemory, updateMemory, type Memory } from '../on-github/memory.ts';
import { branchReader, pruned, standingOf, withNamed } from '../on-github/standing.ts';
import { tellPeople } from '../on-github/tell.ts';
import { idOf, waitingIn } from '../outcomes.ts';
import { isAsPrepared } from '../prove/judge.ts';
import { outcomeOf } from '../report.ts';
import type { Inputs, Outcome } from '../spec.ts';
import { readPrepared } from './prepared-file.ts';

/** Lands what is proven, and then tells of where the rollouts stand as the next run will find them. */
export async function landStep(given: Inputs, context: JobContext): Promise<Outcome> {
  const { git } = context;
  const run = readPrepared(given, context);
  const named = run.targets.filter(({ pullRequest }) => !pullRequest);
  const to = named.map(({ dependency, version }) => `${dependency.name}@${version}`);
  const inputs = { ...given, now: run.now, to };
  const github = await connectToGitHub(inputs, context);
  const [base, issuesOf] = [await defaultBranch(github), await readDriftIssues(github, inputs.label)];
  const [branchAt, earlier] = [branchReader(issuesOf, named, inputs, context), await readMemory(github, context)];
  const stillOpen = inputs['dry-run'] ? run.pullRequests : await labelTargets(github, run.pullRequests);
  const ofBots = run.targets.filter(({ pullRequest }) =>
    stillOpen.some(({ number }) => number === pullRequest?.number),
  );
  const targets = [...withNamed(earlier.targets, named), ...ofBots];
  // At any time since `prepare`, a wave may have gone back, or the config may have blocked the release.
  const dueAt = async (tip: string): Promise<Set<string>> =>
    new Set((await standingOf(await branchAt(tip), targets, [])).due.map(idOf));

  const commit = await branchTip(github, base);
  const [before, due] = [await branchAt(commit), await dueAt(commit)];
  const reports = latestReports([...earlier.reports, ...newReports(inputs, context)]);
  const preparedOn = await treeAt(git, run.base);
  const evidence = {
    preparedOn,
    reports: [...reports.values()],
    tool: inputs.tool,
    maxAge: inputs['max-age'],
    block: before.block,
  };
  const groups = run.groups.filter((group) => due.has(idOf(group)));
  const { proven, addTo } = await findingsOf({ groups, held: run.held }, evidence, before, git);
  if (inputs['dry-run']) {
    const { held, waiting } = await standingOf(before, targets, addTo(earlier).held);
    const outcome = outcomeOf({ landed: proven, held, waiting });
    return { ...outcome, headline: `Dry run, so nothing was written. It would leave ${outcome.headline}` };
  }

  // First, so that a run that is killed costs no target and no plan.
  const remember = (now: Memory): Memory => ({ ...addTo(now), targets: withNamed(now.targets, named) });
  const memory = await updateMemory(github, remember, context);
  const approveToken = inputs['approve-token'];
  const machine = approveToken ? connect(github.repository, approveToken, context) : undefined;
  const landed = await landAll(proven, {
    github,
    machine,
    base: { branch: base, commit },
    dueAt,
    evidence,
    reports,
    inputs,
    context,
  });

  const branch = await branchAt(await branchTip(github, base));
  const standing = await standingOf(branch, [...memory.targets, ...ofBots], memory.held);
  const entries = standing.remembered.flatMap((one) => one.entries);
  const held = await tellDriftIssues(github, entries, issuesOf);

  const left = standing.due.flatMap((group) =>
    waitingIn(group, landed.whyNot.get(idOf(group)) ?? { why: 'It is left for the next run.' }),
  );
  const waiting = [...standing.waiting, ...left];
  const prepared = [...run.groups, ...run.proposals].filter(await isAsPrepared(preparedOn, branch.tree));
  await tellPeople(github, { base, branch, standing, waiting, prepared, pullRequests: run.pullRequests }, inputs, git);
  // Last, since a repository with no target left may get no further run.
  await updateMemory(github, (now) => pruned(now, memory, held, standing, branch, inputs), context);

  const outcome = outcomeOf(
    { landed: landed.merged, held: standing.held, waiting },
    landed.problems.map((problem) => paragraph(problem)),
  );
  const [problem] = landed.problems;
  return problem
    ? { ...outcome, status: 'failed', failsStep: true, headline: `${outcome.headline} ${problem}` }
    : outcome;
}

function newReports(inputs: Inputs, context: JobContext): Report[] {
  const folder = reportsFolder(inputs.reports, context);
  if (!folder) throw new UserError('Input "reports" is required here: name the folder that the plans wrote to.');
  const { reports, unreadable } = readReports(folder);
  // It could be any state's.
  if (unreadable[0]) throw unreadable[0];
  return reports;
}
