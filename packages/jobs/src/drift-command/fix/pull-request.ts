import type { JobContext } from '#core/job';
import { addAssignees, audienceFinder, mentionsWithTeams } from '#github/assignees';
import type { GitHub } from '#github/client';
import { readCodeowners } from '#github/codeowners';
import { editPullRequest } from '#github/issues';
import { disableAutoMerge } from '#github/merging';
import { createPullRequest, listPullRequests, readPullRequest } from '#github/pull-requests';
import { readDriftIssues } from '../../drift-issues/open-issues.ts';
import { stateOwners } from '../../selection/state-owners.ts';
import type { Task } from '../request.ts';
import type { Inputs } from '../spec.ts';
import { branchOf, readBranch, writeBranch } from './branch.ts';
import type { FixResult } from './result-file.ts';
import { bodyOf, titleOf, type Proposal } from './text.ts';

export async function openPullRequestOf(github: GitHub, { state, branch }: Task): Promise<number | undefined> {
  return (await listPullRequests(github, branch.name, branchOf(state))).find(({ state }) => state === 'open')?.number;
}

/** Opens the state's one pull request, or brings it up to date. Each write is left out if it has happened. */
export async function proposeFix(
  github: GitHub,
  task: Task,
  found: FixResult,
  inputs: Inputs,
  { git }: JobContext,
): Promise<Proposal> {
  const { state, branch: base } = task;
  const [branch, { edits }] = [branchOf(state), found];
  const { head, isOurs, hasEdits } = await readBranch(github, task, edits, git);
  const pulls = await listPullRequests(github, base.name, branch);
  const open = pulls.find(({ state }) => state === 'open');
  // A closed or merged pull request keeps its commits, so none is lost with its branch.
  const isSpare = !open && pulls.some((pull) => pull.head.commit === head);
  if (!isOurs && !isSpare) return { move: 'taken', branch, number: open?.number };
  if (inputs['dry-run']) return { move: 'dry-run', branch };

  if (open && !hasEdits) await stopAutoMerge(github, open.number);
  if (!hasEdits || isSpare) await writeBranch(github, task, { head, edits }, git);
  const owners = stateOwners(await readCodeowners(base.tip), state.path);
  const audience = await audienceFinder(github, inputs['fallback-assignees'])(owners);
  // The comment may be on a closed issue, or on that of a plan which failed.
  const issue = (await readDriftIssues(github, inputs.label))(state.id).find(({ kind }) => kind === 'drift');
  const body = bodyOf(found, issue?.number, mentionsWithTeams(audience));
  const number =
    open?.number ??
    (await createPullRequest(github, { base: base.name, head: branch, title: titleOf(state.id), body }));
  if (open && open.body !== body) await editPullRequest(github, number, { body });
  if (audience.assignees.length > 0 && (await readPullRequest(github, number)).assignees.length === 0) {
    await addAssignees(github, number, audience.assignees);
  }
  return { move: open ? (hasEdits ? 'kept' : 'updated') : 'opened', branch, number };
}

/** Whoever turned it on has read the earlier edit, and GitHub keeps it on through a writer's push. */
async function stopAutoMerge(github: GitHub, number: number): Promise<void> {
  const pullRequest = await readPullRequest(github, number);
  if (pullRequest.autoMergeEnabled) await disableAutoMerge(github, { pullRequest, head: pullRequest.head.commit });
}
