import * as v from 'valibot';
import { resolveCommit, treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { shortSha, someOf } from '#core/words';
import { isAmong } from '#github/accounts';
import { keepComment, listComments, type Comment } from '#github/comments';
import type { MergeGroup } from '#github/event';
import { markerReader, type Marked, type MarkerFormat } from '#github/markers';
import type { MergeState } from '#github/merging';
import { readInputs } from '#terraform/states/digest';
import { checkFix, isFix } from '../pull-request/fixes.ts';
import { isLanding, whyRolledOut } from '../pull-request/rollouts.ts';
import type { PullRequestInputs } from '../pull-request/inputs.ts';
import { openPullRequest, type PullRequestRun } from '../pull-request/open.ts';
import { neverMerged, rebaseRemedy } from './decide.ts';
import { jointDigest, readMergeEffect } from './facts/merge-effect.ts';

/** The head that the gate passed, and the joint digest of the states that it then changed. */
interface Passed {
  head: string;
  inputs: string;
}

const PASSED: MarkerFormat<Passed> = {
  name: 'inputs',
  version: 1,
  schema: v.object({ head: v.string(), inputs: v.string() }),
};

/** A queue's run has no reports, so the gate leaves on the pull request what they were checked against. */
export async function recordInputs(run: PullRequestRun, state: MergeState, inputs: string | undefined): Promise<void> {
  const { github, pullRequest, head } = run;
  // A fork's run has a token that cannot write.
  if (!state.isMergeQueueEnabled || inputs === undefined || pullRequest.fromFork) return;
  const text = `The merge check passed ${shortSha(head)}. The merge queue checks that its states' inputs are still the same.`;
  await keepComment(github, pullRequest.number, { format: PASSED, data: { head, inputs }, text });
}

/** Whether an entry of the merge queue leaves its states as the gate saw them. */
export async function checkQueueEntry(
  group: MergeGroup,
  inputs: PullRequestInputs,
  context: JobContext,
): Promise<{ passes: boolean; reason: string }> {
  const { git } = context;
  const run =
    group.pullRequest === undefined
      ? undefined
      : await openPullRequest({ ...inputs, 'pull-request': group.pullRequest }, context);
  if (run && !isAmong(run.pullRequest.author, inputs.authors) && !isLanding(run.pullRequest)) {
    return { passes: true, reason: `The pull request is by ${run.pullRequest.author}, so it is left to people.` };
  }
  if (run && isFix(run.pullRequest)) return checkFix(run.github, run.pullRequest.number);
  const rolledOut = run && (await whyRolledOut({ ...run, base: group.base }, inputs.authors, context));
  if (rolledOut) return { passes: false, reason: neverMerged(rolledOut, run.pullRequest) };
  const effect = await readMergeEffect(git, await resolveCommit(git, group.base), await resolveCommit(git, group.head));
  if (effect.states.length === 0) return { passes: true, reason: 'This entry of the merge queue changes no state.' };
  if (!run) return { passes: false, reason: 'The event does not say which pull request this entry is for.' };

  const marker = await latestMarker(run);
  // With no marker, as from an earlier release, the base must not have touched the states since the fork.
  const passed =
    marker?.data.head === run.head
      ? marker.data.inputs
      : await jointDigest(readInputs(await treeAt(git, run.head)), effect.states);
  const states = someOf(effect.states.map(({ id }) => id));
  return passed === (await jointDigest(effect.inputs, effect.states))
    ? { passes: true, reason: `The merge queue leaves ${states} as planned.` }
    : {
        passes: false,
        reason: `The merge queue gives ${states} other inputs than were planned. ${rebaseRemedy(run.pullRequest)}`,
      };
}

async function latestMarker({ github, pullRequest }: PullRequestRun): Promise<Marked<Comment, Passed> | undefined> {
  return (await markerReader(github, PASSED)(await listComments(github, pullRequest.number))).at(-1);
}
