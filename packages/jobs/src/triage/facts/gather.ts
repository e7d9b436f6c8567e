import type { Change } from '#core/change';
import { readConfig, settingsLookup, type Config, type Settings } from '#core/config';
import { unless, UserError } from '#core/errors';
import type { Git } from '#core/git';
import { isCommitId, mergeBase, resolveCommit, treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { parentOf } from '#core/paths';
import { withSetupOf } from '#core/setup-settings';
import type { Tree } from '#core/tree';
import { shortSha } from '#core/words';
import type { GitHub } from '#github/client';
import { readCodeowners } from '#github/codeowners';
import { branchTip } from '#github/merge-settings';
import { definesRoot } from '#terraform/files/kinds';
import type { Report } from '#terraform/plan/report';
import { latestReports, type ReportFolder } from '#terraform/plan/report-files';
import { affectedStates } from '#terraform/states/discover';
import { canonicalId, directoryOf } from '#terraform/states/ids';
import { readLayout, stateIn, type Layout } from '#terraform/states/layout';
import type { State } from '#terraform/states/state';
import { editsBeyondVersions } from '#terraform/versions/version-diff';
import { resolvePullRequest } from '../../pull-request/context.ts';
import type { PullRequestRun } from '../../pull-request/open.ts';
import { stateOwners } from '../../selection/state-owners.ts';
import { migrationHints } from '../migration-hints.ts';
import type { Options, OwnedState, PullRequestFacts, SweepFacts } from './facts.ts';
import { changedSince, outdatedReports } from './outdated.ts';
import { recentChanges } from './recent-changes.ts';
import { snapshotsOf } from './snapshots.ts';

export async function gatherPullRequest(
  run: PullRequestRun,
  { reports, unreadable }: ReportFolder,
  { tool, grace }: Pick<Options, 'tool' | 'grace'>,
  context: JobContext,
): Promise<Omit<PullRequestFacts, 'tracked'>> {
  const [{ git }, { github, pullRequest, head }] = [context, run];
  const pull = await resolvePullRequest(run, context);
  const change = await pull.change();
  // A pull request must not choose its own owners, nor what counts as drift.
  const base = await pull.baseTree();
  const config = await readConfig(base);
  const { states } = await affectedStates(change, config);
  const current = reports.filter(({ commit }) => commit === head);
  const { known, unseen } = await alsoReported(current, states, { change, base, config });
  const tip = await branchTip(github, pullRequest.base.branch);
  return {
    pullRequest,
    head,
    reports,
    unreadable: unreadable.map(({ message }) => message),
    states: await withOwners(await showingAsAt(tip, [...states, ...known, ...unseen], git), base, context),
    outdated: await outdatedReports(git, current, { head, base: base.commit, tip }, unseen),
    recent: await recentChanges({ head: tip, grace, reports: current, unseen }, context),
    versionOnly: (await editsBeyondVersions(change, change.files)).length === 0,
    hints: await migrationHints(change, states, plannedDefault(states, current) ?? tool),
  };
}

/** A job that is run again has the rules of its old base, and must not bring back values that the branch now hides. */
async function showingAsAt(tip: string, states: State[], git: Git): Promise<State[]> {
  if (!states.some(({ settings }) => settings.showValues)) return states;
  const config = await unless(UserError, treeAt(git, tip).then(readConfig));
  const settingsOf = config && settingsLookup(config);
  return states.map((state) =>
    settingsOf?.(state.path).showValues ? state : { ...state, settings: { ...state.settings, showValues: false } },
  );
}

/** The plan's own input "tool", as far as a state that names no program shows it. This job's may differ. */
function plannedDefault(states: readonly State[], reports: readonly Report[]): Report['tool'] {
  const latest = latestReports(reports);
  return states
    .filter(({ tool, settings }) => !tool && !settings.tool)
    .map(({ id }) => latest.get(canonicalId(id))?.tool)
    .find(Boolean);
}

/** A pipeline may plan more states than discovery finds affected. These are the ones that bear on the pull request. */
async function alsoReported(
  reports: readonly Report[],
  affected: readonly State[],
  { change, base, config }: { change: Change; base: Tree; config: Config },
): Promise<{ known: State[]; unseen: State[] }> {
  const others = latestReports(reports);
  for (const { id } of affected) others.delete(canonicalId(id));
  if (others.size === 0) return { known: [], unseen: [] };

  const layout = await readLayout(base, config);
  const touched = new Set(change.files.map((file) => parentOf(file.path)));
  const reached = new Set([...touched, ...affected.map((state) => state.path)]);
  // Of a known root we can tell that a change leaves it alone. Of any other state, only its report speaks.
  const bears = ({ state, verdict }: Report): boolean =>
    reached.has(directoryOf(state)) ||
    (!layout.roots.has(directoryOf(state)) && (affected.length === 0 || verdict !== 'no-changes'));
  return {
    known: layout.states.filter((state) => touched.has(state.path) && others.has(canonicalId(state.id))),
    unseen: undiscovered([...others.values()].filter(bears), layout, config),
  };
}

export async function gatherSweep(
  { reports, unreadable }: ReportFolder,
  { github, branch, grace = 0 }: { github: GitHub; branch: string; grace?: number },
  context: JobContext,
): Promise<SweepFacts> {
  const { git } = context;
  const commit = await sweptCommit(git, reports);
  const { tree, config, layout } = await snapshotsOf(git)(commit);
  const { states, isExcluded } = layout;
  const planned = reports.filter((report) => report.commit === commit);
  const others = undiscovered(planned, layout, config);
  const all = [...states, ...others];
  const sinceThen = async (): Promise<{ outdated: Set<string>; states: State[] } | undefined> => {
    try {
      const tip = await branchTip(github, branch);
      return { outdated: await changedSince(git, commit, tip, others), states: await showingAsAt(tip, all, git) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      context.log.warning(`The swept commit is taken for the tip of ${branch}, which is not known. ${error.message}`);
      return undefined;
    }
  };
  const now = git.isRepository ? await sinceThen() : undefined;
  return {
    commit,
    committedAt: git.isRepository ? await commitTime(git, commit) : undefined,
    reports,
    unreadable: unreadable.map(({ message }) => message),
    states: await withOwners(now?.states ?? all, tree, context),
    outdated: now?.outdated,
    recent: await recentChanges({ head: commit, grace, reports: planned, unseen: others }, context),
    doubtful: await doubtfulDirectories(tree, layout, others),
    isExcluded,
  };
}

/** The checkout's commit if any report is for it. Otherwise the latest report's, which must lead to the checkout. */
async function sweptCommit(git: Git, reports: readonly Report[]): Promise<string> {
  const [latest] = reports.toSorted((a, b) => Date.parse(b.plannedAt) - Date.parse(a.plannedAt));
  if (!git.isRepository) return latest?.commit ?? 'this folder';
  const head = await resolveCommit(git, 'HEAD');
  if (!latest || reports.some(({ commit }) => commit === head)) return head;
  const { commit } = latest;
  if (isCommitId(commit) && (await mergeBase(git, await resolveCommit(git, commit), head)) === commit) {
    return commit;
  }
  throw new UserError(
    `The reports are for ${shortSha(commit)}, which is not in the history of this checkout. ` +
      'Check out the commit that was swept or, for the reports of a pull request, name it in "pull-request".',
  );
}

async function commitTime(git: Git, commit: string): Promise<string> {
  const seconds = await git.text(['show', '--no-patch', '--no-show-signature', '--format=%ct', commit]);
  return new Date(Number(seconds) * 1000).toISOString();
}

/** A report proves a state, even one that shows no sign of being a root: it may come from the user's own pipeline. */
function undiscovered(reports: readonly Report[], { states, isExcluded }: Layout, config: Config): State[] {
  const [latest, settingsOf] = [latestReports(reports), settingsLookup(config)];
  for (const { id } of states) latest.delete(canonicalId(id));
  return [...latest.values()]
    .filter(({ state }) => !isExcluded(directoryOf(state)))
    .map(({ state: id }) => {
      const directory = directoryOf(id);
      const { ignoreDrift, showValues, remedy, ...others } = settingsOf(directory);
      const settings = withSetupOf<Settings>({ ignoreDrift, showValues, remedy }, others);
      return stateIn(directory, id.slice(directory.length + 1) || undefined, false, settings);
    });
}

async function doubtfulDirectories(
  tree: Tree,
  { states: found, stacks }: Layout,
  others: readonly State[],
): Promise<SweepFacts['doubtful']> {
  const files = [...(await tree.files()).keys()].filter(definesRoot);
  const directories = new Set(files.map(parentOf));
  // As in the checkout of another repository, or where a pipeline names its states in its own way.
  if (found.length === 0 || others.some((state) => !directories.has(state.path))) return 'all';
  // Any state may be among the units of a stack that cannot be listed.
  if (found.some((state) => stacks?.folders.get(state.path)?.isStandIn)) return 'all';
  const listed = new Set(found.filter(({ workspace }) => workspace).map((state) => state.path));
  return new Set([...directories].filter((directory) => !listed.has(directory) && !stacks?.isTemplate(directory)));
}

async function withOwners(states: readonly State[], tree: Tree, { log }: JobContext): Promise<OwnedState[]> {
  const codeowners = await readCodeowners(tree);
  for (const line of codeowners.skipped.slice(0, 10)) log.warning(line.message, line);
  return states.map((state) => ({ ...state, owners: stateOwners(codeowners, state.path) }));
}
