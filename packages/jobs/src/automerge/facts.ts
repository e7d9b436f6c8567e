import { pullRequestChange, type Change } from '#core/change';
import { readConfig, type Config } from '#core/config';
import { globMatcher } from '#core/globs';
import { mergeBase, resolveCommit } from '#core/history';
import type { InputsOf, JobContext } from '#core/job';
import { commitTree } from '#core/tree';
import { branchTip } from '#github/merge-settings';
import { latestReports, readReports } from '#terraform/plan/report-files';
import { affectedStates } from '#terraform/states/discover';
import { readPins, type Pin } from '#terraform/states/pinned-version';
import type { AffectedState, State } from '#terraform/states/state';
import type { Tool } from '#terraform/tool';
import { editsBeyondVersions } from '#terraform/versions/version-diff';
import type { PullRequestRun } from '../shared/pull-request.ts';
import { reportsFolder } from '../shared/reports-folder.ts';
import type { Facts } from './decide.ts';
import { replayedOn } from './replay.ts';
import type { spec } from './spec.ts';

/** Works out from git what the pull request affects. Reports are trusted for their verdicts alone. */
export async function gatherFacts(
  { github, pullRequest, head }: PullRequestRun,
  inputs: InputsOf<typeof spec>,
  context: JobContext,
): Promise<Facts> {
  const { git } = context;
  const tip = await resolveCommit(git, await branchTip(github, pullRequest.base.branch));
  const change = await pullRequestChange(git, { base: tip, head });
  // From the base, so that the pull request cannot exclude a state that it changes.
  const config = await readConfig(commitTree(git, tip));
  const known = await statesOf(change, config, inputs.tool);
  // A checkout of the head, or the test merge of a run that is repeated, lacks what the base has gained since.
  const onTip = change.base === tip ? [] : await statesOf(await replayedOn(git, tip, change), config, inputs.tool);
  const knownIds = new Set(known.map(({ id }) => id));
  const states = [...known, ...onTip.filter(({ id }) => !knownIds.has(id))];

  const folder = reportsFolder(inputs.reports, context);
  const { reports, unreadable } = folder === undefined ? { reports: [], unreadable: [] } : readReports(folder);
  const anyReports = latestReports(reports);
  const headReports = latestReports(reports.filter(({ commit }) => commit === head));

  const isAllowed = globMatcher(inputs['allowed-files']);
  const read = new Set(states.flatMap(({ changedFiles }) => changedFiles));
  const judged = change.files.filter(({ path }) => !isAllowed(path));

  return {
    pullRequest,
    head,
    mergedWithOtherBase: (await mergeBase(git, change.base, tip)) !== change.base,
    states: states.map(({ id, deleted, newPin }) => ({
      id,
      deleted,
      newPin,
      newOnBase: !knownIds.has(id),
      report: headReports.get(id) ?? anyReports.get(id),
    })),
    unreadableReports: unreadable.map(({ message }) => message),
    unreadFiles: judged.map(({ path }) => path).filter((path) => !read.has(path)),
    otherEdits: await editsBeyondVersions(
      change,
      judged.filter(({ path }) => read.has(path)),
    ),
  };
}

async function statesOf(change: Change, config: Config, tool: Tool): Promise<(AffectedState & { newPin?: Pin })[]> {
  const { states } = await affectedStates(change, config);
  const newPinOf = await newPins(change, tool);
  return states.map((state) => ({ ...state, newPin: newPinOf(state) }));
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
