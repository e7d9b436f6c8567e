import { readConfig } from '#core/config';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { checkOutFiles, treeWith } from '#core/stored-trees';
import { withTrackedFiles } from '#core/tracked-files';
import { commitTree, workTree } from '#core/tree';
import { shortSha, someOf } from '#core/words';
import { makeReport } from '#terraform/plan/make-report';
import type { Report } from '#terraform/plan/report';
import { writeReport } from '#terraform/plan/report-files';
import { failure } from '#terraform/plan/verdict';
import { digestOf, readInputs } from '#terraform/states/digest';
import { readLayout } from '#terraform/states/layout';
import { planStates } from '../../planning/plan-states.ts';
import { changeTables } from '../../planning/change-tables.ts';
import { headlineOf, overview, problems } from '../../planning/report.ts';
import { reportsFolder } from '../../planning/reports-folder.ts';
import { refuseUncommitted } from '../prove/uncommitted.ts';
import { plainOutcome } from '../report.ts';
import type { Inputs, Outcome } from '../spec.ts';
import { readPrepared } from './prepared-file.ts';

/** Plans in the checkout itself, where a pull request's plan would run, and then puts its files back. */
export async function planStep(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { git } = context;
  const { base, groups, shards } = readPrepared(inputs, context);
  const folder = reportsFolder(inputs.reports, context);
  if (!folder) throw new UserError('Input "reports" is required here: name the folder that the plans write to.');
  if ((await git.commitOf('HEAD')) !== base)
    throw new UserError(`Check out ${shortSha(base)}, the commit that "prepare" ran on.`);
  const chosen = shards.filter((_, index) => (inputs.shard ?? String(index + 1)) === String(index + 1));
  if (inputs.shard !== undefined && chosen.length === 0)
    throw new UserError(`Input "shard" names "${inputs.shard}", which is not in "matrix".`);

  const wanted = new Set(chosen.flatMap(({ states }) => states));
  const edits = groups.filter(({ states }) => states.some((id) => wanted.has(id))).flatMap(({ files }) => files);
  const [before, files] = [commitTree(git, base), edits.map(({ path }) => path)];
  // Not by git's status, to which line ends that were committed before `.gitattributes` are edits.
  const [committed, onDisk] = [await before.objectIds(), await withTrackedFiles(git, (tree) => tree.objectIds())];
  refuseUncommitted(files, {
    files: files.filter((path) => committed.get(path) !== onDisk.get(path)).map((path) => ({ path })),
  });
  const updated = readInputs(await treeWith(git, before, edits));
  try {
    await checkOutFiles(git, updated.tree, files);
    const tree = workTree(git);
    const states = (await readLayout(tree, await readConfig(tree))).states.filter(({ id }) => wanted.has(id));
    const request = { states, tree, commit: base, base: { commit: base, shareEdits: false }, mayMerge: true, folder };
    const reports: Report[] = [];
    for (const planned of await planStates(request, inputs, context)) {
      const digest = digestOf(await updated.of(planned.state));
      const report = planned.inputs === digest ? planned : ofOtherFiles(planned, digest, files);
      if (report !== planned) writeReport(folder, report);
      reports.push(report);
    }
    const details = [overview(reports), ...problems(reports), ...changeTables(reports)];
    return { ...plainOutcome(headlineOf(reports)), details, json: { reports } };
  } finally {
    await checkOutFiles(git, before, files);
  }
}

/** Such a plan proves nothing, and the next would be the same. As a failure it holds the state, and says why. */
function ofOtherFiles({ state, plannedAt, commit, edited = [] }: Report, inputs: string, ours: string[]): Report {
  const others = edited.filter((file) => !ours.includes(file));
  const summary =
    others.length > 0
      ? `The checkout has edits to ${someOf(others)}. What a job generates belongs in an untracked file.`
      : 'Git stores the edited files otherwise than they were committed. Run "git add --renormalize ." and commit.';
  return makeReport(state, Date.parse(plannedAt), { ...failure({ phase: 'setup', summary }), commit, inputs });
}
