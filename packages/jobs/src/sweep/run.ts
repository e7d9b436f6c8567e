import { code, paragraph, table, type Inline } from '#core/document';
import type { JobContext } from '#core/job';
import { readCodeowners } from '#github/codeowners';
import { withoutIgnoredDrift } from '#terraform/plan/ignore-drift';
import type { Report } from '#terraform/plan/report';
import { changeTables, describeCauses } from '../planning/change-tables.ts';
import { planStates } from '../planning/plan-states.ts';
import { headlineOf, howToSeeErrors, passedOverList, problems, splitPassedOver, statusOf } from '../planning/report.ts';
import { reportsFolder } from '../planning/reports-folder.ts';
import { selectStates } from '../selection/select-states.ts';
import { stateOwners } from '../selection/state-owners.ts';
import type { Inputs, Outcome } from './spec.ts';

type SweptReport = Report & {
  owners: string[];
  /** `ignoreDrift` silences every one of its changes. */
  ignored?: true;
};

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { git } = context;
  // A sweep is of the checkout, whatever event may have started it.
  const { states, tree } = await selectStates(inputs, {
    ...context,
    env: { ...context.env, GITHUB_EVENT_PATH: undefined },
  });
  const codeowners = await readCodeowners(tree);
  const commit = (await git.commitOf('HEAD')) ?? '';
  const all = await planStates(
    { states, tree, commit, mayMerge: false, folder: reportsFolder(inputs.reports, context) },
    inputs,
    context,
  );

  const { planned, passedOver } = splitPassedOver(all);
  const stateOf = new Map(states.map((state) => [state.id, state]));
  const rows: Inline[][] = [];
  const withValues: Report[] = [];
  const reports = planned.map((report): SweptReport => {
    const { path = '.', settings } = stateOf.get(report.state) ?? {};
    const owners = stateOwners(codeowners, path);
    const drift = withoutIgnoredDrift(report.changes, settings?.ignoreDrift);
    const ignored = report.verdict === 'changes' && drift.length === 0;
    const verdict = ignored ? 'changes (ignored)' : report.verdict;
    rows.push([
      code(report.state),
      verdict,
      describeCauses(ignored ? report : { ...report, changes: drift }),
      owners.join(' '),
    ]);
    if (drift.some(({ values }) => values)) withValues.push({ ...report, changes: drift });
    return { ...report, owners, ...(ignored && { ignored }) };
  });

  const heeded = reports.filter(({ ignored }) => !ignored);
  const details = [
    table(['State', 'Verdict', 'Cause', 'Owner'], rows),
    ...(heeded.length < reports.length ? [paragraph('Ignored: ignoreDrift in the config silences every change.')] : []),
    ...changeTables(withValues),
    ...passedOverList(passedOver),
    ...problems(reports),
    ...(inputs['show-errors'] ? [] : howToSeeErrors(reports, inputs.tool, context.host)),
  ];
  return {
    status: statusOf(heeded),
    headline: headlineOf(reports),
    details,
    outputs: {},
    json: { reports, passedOver },
  };
}
