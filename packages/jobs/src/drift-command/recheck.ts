import { code, issueLink, joined, paragraph, type Inline } from '#core/document';
import type { JobContext } from '#core/job';
import { count, shortSha } from '#core/words';
import { withoutIgnoredDrift } from '#terraform/plan/ignore-drift';
import type { PlanError, Report } from '#terraform/plan/report';
import { latestReports, readReports } from '#terraform/plan/report-files';
import { canonicalId } from '#terraform/states/ids';
import { readDriftIssues } from '../drift-issues/open-issues.ts';
import { errorIn } from '../drift-issues/plan-error.ts';
import { describeError } from '../planning/report.ts';
import { reportsFolder } from '../planning/reports-folder.ts';
import { openPullRequestOf } from './fix/pull-request.ts';
import { BROKE_OFF, type Reply } from './reply.ts';
import type { Request, Task } from './request.ts';
import type { Inputs } from './spec.ts';

const NOT_CLOSED =
  'This issue is still open, since the branch has changed the state meanwhile or triage failed. Comment again to retry.';

/** Tells what the plan found, and what `drift-triage` has made of it. */
export async function answerRecheck(
  { github, issue, record }: Request,
  task: Task,
  inputs: Inputs,
  context: JobContext,
): Promise<Reply> {
  const { state, tree } = task;
  const folder = reportsFolder(inputs.reports, context);
  const report = latestReports(folder ? readReports(folder).reports : [], tree.commit).get(canonicalId(state.id));
  if (!report) return BROKE_OFF;

  const changes = withoutIgnoredDrift(report.changes, state.settings.ignoreDrift).length;
  const error = errorIn(report, state);
  const isOver = !error && (record.kind === 'failure' || changes === 0);
  const isStuck = isOver && !issue.closed && !inputs['dry-run'];
  const others = (await readDriftIssues(github, inputs.label))(state.id).filter(
    ({ number }) => number !== issue.number,
  );
  const staleFix = !error && changes === 0 ? await openPullRequestOf(github, task) : undefined;
  const text = [
    [
      'The plan of ',
      code(state.id),
      ` at ${shortSha(tree.commit)} `,
      error ? failureOf(error) : resultOf(report, changes),
    ],
    isStuck ? NOT_CLOSED : issue.closed ? 'This issue is closed.' : 'This issue stays open.',
    ...(others.length > 0 ? [['See ', joined(others.map(({ number }) => issueLink(number))), '.']] : []),
    ...(staleFix ? [['Close ', issueLink(staleFix), ', since merging it would bring the change back.']] : []),
  ];
  return { blocks: [paragraph(joined(text, ' '))], isFailure: isStuck };
}

const failureOf = (error: PlanError): string => `did not succeed: ${describeError(error).replace(/\.?$/, '.')}`;

function resultOf(report: Report, changes: number): Inline {
  if (changes > 0) return `has ${count(changes, 'change')}.`;
  return report.changes.length > 0 ? ['has only changes that ', code('ignoreDrift'), ' covers.'] : 'is empty.';
}
