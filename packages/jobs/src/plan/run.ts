import type { JobContext } from '#core/job';
import { shortSha } from '#core/words';
import type { Report } from '#terraform/plan/report';
import { changeTables } from '../planning/change-tables.ts';
import { planStates } from '../planning/plan-states.ts';
import {
  headlineOf,
  howToSeeErrors,
  overview,
  passedOverList,
  problems,
  splitPassedOver,
  statusOf,
  worstVerdict,
} from '../planning/report.ts';
import { reportsFolder } from '../planning/reports-folder.ts';
import { eventOf } from '../pull-request/context.ts';
import { whyEventIsLeftToRollout } from '../pull-request/rollouts.ts';
import { supersededHead } from '../pull-request/superseded.ts';
import { selectStates } from '../selection/select-states.ts';
import { givenPlan, reportOnGivenPlan } from './given-plan.ts';
import { checkedOutRevisions, claimedRevisions } from './revisions.ts';
import type { Inputs, Outcome } from './spec.ts';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const given = givenPlan(inputs);

  const folder = reportsFolder(inputs.reports, context);
  const head = supersededHead(context);
  if (head) {
    return outcome(
      [],
      folder,
      `The pull request has moved past ${shortSha(head)}. The run for its new head will plan it.`,
    );
  }

  const aside = given ? undefined : await whyEventIsLeftToRollout(inputs.authors, context);
  if (aside) return outcome([], folder, `${aside} Nothing was planned.`);

  const all = given
    ? [await reportOnGivenPlan(given, await claimedRevisions(inputs, context), folder, context)]
    : await planCheckout(inputs, folder, context);
  const { planned: reports, passedOver } = splitPassedOver(all);
  const hint = given || inputs['show-errors'] ? [] : howToSeeErrors(reports, inputs.tool, context.host);
  const details = [
    overview(reports),
    ...passedOverList(passedOver),
    ...problems(reports),
    ...hint,
    ...changeTables(reports),
  ];
  return { ...outcome(reports, folder, headlineOf(reports), passedOver), details };
}

async function planCheckout(inputs: Inputs, folder: string | undefined, context: JobContext): Promise<Report[]> {
  const { commit, base } = await checkedOutRevisions(inputs, context);
  const { states, deleted, tree } = await selectStates(inputs, context);
  const event = eventOf(context);
  const shareEdits = event.pullRequest !== undefined;
  const onBase = base === undefined ? undefined : { commit: base, shareEdits };
  const mayMerge = event.name !== 'schedule';
  return planStates({ states, deleted, tree, commit, folder, mayMerge, base: onBase }, inputs, context);
}

/** The step succeeds whatever the verdict: the steps that read the reports decide what it means. */
function outcome(reports: Report[], folder: string | undefined, headline: string, passedOver: string[] = []): Outcome {
  const outputs = { verdict: worstVerdict(reports) ?? 'skipped', reason: headline, reports: folder ?? '' };
  return { status: statusOf(reports), failsStep: false, headline, outputs, json: { reports, passedOver } };
}
