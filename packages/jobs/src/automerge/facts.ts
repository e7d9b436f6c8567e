import { pullRequestChange, type Change } from '#core/change';
import { readConfig } from '#core/config';
import { globMatcher } from '#core/globs';
import type { InputsOf, JobContext } from '#core/job';
import { latestReports, readReports } from '#terraform/plan/report-files';
import { affectedStates } from '#terraform/states/discover';
import { readPins, type Pin } from '#terraform/states/pinned-version';
import type { State } from '#terraform/states/state';
import type { Tool } from '#terraform/tool';
import { editsBeyondVersions } from '#terraform/versions/version-diff';
import { baseBranchTree } from '../shared/base-branch.ts';
import type { PullRequestRun } from '../shared/pull-request.ts';
import { reportsFolder } from '../shared/reports-folder.ts';
import type { Facts } from './decide.ts';
import type { spec } from './spec.ts';

/** Works out from git what the pull request affects. Reports are trusted for their verdicts alone. */
export async function gatherFacts(
  { pullRequest, head }: PullRequestRun,
  inputs: InputsOf<typeof spec>,
  context: JobContext,
): Promise<Facts> {
  const range = { base: pullRequest.base.commit, head };
  const change = await pullRequestChange(context.git, range);
  // From the base, so that the pull request cannot exclude a state that it changes.
  const { states } = await affectedStates(change, await readConfig(await baseBranchTree(context.git, range)));

  const folder = reportsFolder(inputs.reports, context);
  const { reports, unreadable } = folder === undefined ? { reports: [], unreadable: [] } : readReports(folder);
  const anyReports = latestReports(reports);
  const headReports = latestReports(reports.filter(({ commit }) => commit === head));

  const isAllowed = globMatcher(inputs['allowed-files']);
  const read = new Set(states.flatMap(({ changedFiles }) => changedFiles));
  const judged = change.files.filter(({ path }) => !isAllowed(path));
  const newPinOf = await newPins(change, inputs.tool);

  return {
    pullRequest,
    head,
    states: states.map((state) => ({
      id: state.id,
      deleted: state.deleted,
      report: headReports.get(state.id) ?? anyReports.get(state.id),
      newPin: newPinOf(state),
    })),
    unreadableReports: unreadable.map(({ message }) => message),
    unreadFiles: judged.map(({ path }) => path).filter((path) => !read.has(path)),
    otherEdits: await editsBeyondVersions(
      change,
      judged.filter(({ path }) => read.has(path)),
    ),
  };
}

async function newPins(change: Change, defaultTool: Tool): Promise<(state: State) => Pin | undefined> {
  const [before, after] = await Promise.all([readPins(change.before), readPins(change.after)]);
  return ({ path, settings }) => {
    const isNew = (pin: Pin): boolean =>
      !before(path).some((old) => old.program === pin.program && old.file === pin.file && old.version === pin.version);
    const changed = after(path).filter((pin) => pin.program !== 'terragrunt' && isNew(pin));
    // A pin of the other tool counts too: a plan by this one says nothing about it.
    return changed.find((pin) => pin.program === (settings.tool ?? defaultTool)) ?? changed[0];
  };
}
