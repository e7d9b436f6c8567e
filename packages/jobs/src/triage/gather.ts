import path from 'node:path';
import { pullRequestChange } from '#core/change';
import { readConfig, settingsLookup, type Config } from '#core/config';
import { UserError } from '#core/errors';
import type { Git } from '#core/git';
import { globMatcher } from '#core/globs';
import { mergeBase, resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { commitTree, workTree, type Tree } from '#core/tree';
import { shortSha } from '#core/words';
import { readCodeowners } from '#github/codeowners';
import type { Report } from '#terraform/plan/report';
import type { ReportFolder } from '#terraform/plan/report-files';
import { affectedStates, allStates } from '#terraform/states/discover';
import type { State } from '#terraform/states/state';
import { editsBeyondVersions } from '#terraform/versions/version-diff';
import { directoryOf } from '#terraform/states/ids';
import { baseBranchTree } from '../shared/base-branch.ts';
import { migrationHints } from '../shared/migration-hints.ts';
import type { PullRequestRun } from '../shared/pull-request.ts';
import { stateOwners } from '../shared/state-owners.ts';
import type { Options, OwnedState, PullRequestFacts, SweepFacts } from './facts.ts';

const TERRAFORM_FILE = /\.(tf|tofu)(\.json)?$|(^|\/)terragrunt\.hcl$/;

export async function gatherPullRequest(
  { pullRequest, head }: PullRequestRun,
  { reports, unreadable }: ReportFolder,
  tool: Options['tool'],
  context: JobContext,
): Promise<Omit<PullRequestFacts, 'tracked'>> {
  const { git } = context;
  const range = { base: pullRequest.base.commit, head };
  const change = await pullRequestChange(git, range);
  // A pull request must not choose its own owners, nor what counts as drift.
  const base = await baseBranchTree(git, range);
  const config = await readConfig(base);
  const { states } = await affectedStates(change, config);
  const current = reports.filter(({ commit }) => commit === head);
  // A pipeline may plan more states than the pull request touches.
  const touched = new Set(change.files.map((file) => path.posix.dirname(file.path)));
  const planned =
    states.length > 0
      ? current.filter(({ state }) => touched.has(directoryOf(state)))
      : await outsideRoots(current, base, config);
  return {
    pullRequest,
    head,
    reports,
    unreadable: unreadable.map(({ message }) => message),
    states: await withOwners([...states, ...undiscovered(planned, states, config)], base, context),
    versionOnly: (await editsBeyondVersions(change, change.files)).length === 0,
    hints: await migrationHints(change, states, tool),
  };
}

/** Of a known root we can tell that a change leaves it alone. Of any other state, only its report speaks. */
async function outsideRoots(reports: Report[], tree: Tree, config: Config): Promise<Report[]> {
  if (reports.length === 0) return [];
  const roots = new Set((await allStates(tree, config)).states.map((state) => state.path));
  return reports.filter(({ state }) => !roots.has(directoryOf(state)));
}

export async function gatherSweep({ reports, unreadable }: ReportFolder, context: JobContext): Promise<SweepFacts> {
  const { git } = context;
  const commit = await sweptCommit(git, reports);
  const tree = git.isRepository ? commitTree(git, commit) : workTree(git);
  const config = await readConfig(tree);
  const { states } = await allStates(tree, config);
  const planned = reports.filter((report) => report.commit === commit);
  const others = undiscovered(planned, states, config);
  return {
    commit,
    committedAt: git.isRepository ? await commitTime(git, commit) : undefined,
    reports,
    unreadable: unreadable.map(({ message }) => message),
    states: await withOwners([...states, ...others], tree, context),
    doubtful: await doubtfulDirectories(tree, states, others, config),
  };
}

/** The checkout's commit if any report is for it. Otherwise the latest report's, which must lead to the checkout. */
async function sweptCommit(git: Git, reports: readonly Report[]): Promise<string> {
  const [latest] = reports.toSorted((a, b) => Date.parse(b.plannedAt) - Date.parse(a.plannedAt));
  if (!git.isRepository) return latest?.commit ?? 'this folder';
  const head = await resolveCommit(git, 'HEAD');
  if (!latest || reports.some(({ commit }) => commit === head)) return head;
  const { commit } = latest;
  if (/^[\da-f]{40,64}$/.test(commit) && (await mergeBase(git, await resolveCommit(git, commit), head)) === commit) {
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
function undiscovered(reports: readonly Report[], states: readonly State[], config: Config): State[] {
  const known = new Set(states.map(({ id }) => id));
  const [isExcluded, settingsOf] = [globMatcher(config.exclude), settingsLookup(config)];
  return [...new Set(reports.map(({ state }) => state))]
    .filter((id) => !known.has(id) && !isExcluded(directoryOf(id)))
    .map((id) => {
      const directory = directoryOf(id);
      const workspace = id.slice(directory.length + 1) || undefined;
      return {
        id,
        path: directory,
        workspace,
        terragrunt: false,
        settings: { ignoreDrift: settingsOf(directory).ignoreDrift },
      };
    });
}

async function doubtfulDirectories(
  tree: Tree,
  found: readonly State[],
  others: readonly State[],
  config: Config,
): Promise<SweepFacts['doubtful']> {
  const files = [...(await tree.files()).keys()].filter((file) => TERRAFORM_FILE.test(file));
  const directories = new Set(files.map((file) => path.posix.dirname(file)));
  // As in the checkout of another repository, or where a pipeline names its states in its own way.
  if (found.length === 0 || others.some((state) => !directories.has(state.path))) return 'all';
  const listed = new Set(found.filter(({ workspace }) => workspace).map((state) => state.path));
  const isExcluded = globMatcher(config.exclude);
  return new Set([...directories].filter((directory) => !listed.has(directory) && !isExcluded(directory)));
}

async function withOwners(states: readonly State[], tree: Tree, { log }: JobContext): Promise<OwnedState[]> {
  const codeowners = await readCodeowners(tree);
  for (const line of codeowners.skipped.slice(0, 10)) log.warning(line.message, line);
  return states.map((state) => ({ ...state, owners: stateOwners(codeowners, state.path) }));
}
