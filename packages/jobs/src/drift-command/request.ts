import { CONFIG_FILE, readConfig, settingsLookup } from '#core/config';
import { code, type Inline } from '#core/document';
import { handling, UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import type { CommitTree } from '#core/tree';
import { hasWriteAccess } from '#github/accounts';
import type { GitHub } from '#github/client';
import { readNewComment } from '#github/comment-event';
import { hasLabel, labelledReader, rereadIssue } from '#github/issues';
import { branchTip, defaultBranch } from '#github/merge-settings';
import { canonicalId } from '#terraform/states/ids';
import { readLayout } from '#terraform/states/layout';
import type { State } from '#terraform/states/state';
import { isOfState, ISSUE_MARKER, type IssueRecord } from '../drift-issues/records.ts';
import { isOfBranch } from '../drift-issues/swept-branch.ts';
import { connectToGitHub } from '../pull-request/open.ts';
import { commandIn, type Command } from './command.ts';
import { findReply, type Thread } from './reply.ts';
import type { Inputs } from './spec.ts';

export interface Task {
  command: Command;
  state: State;
  /** The commit that the run has checked out. */
  tree: CommitTree;
  /** The branch that is applied, as it is now. A run that is started again checks out its old commit. */
  branch: { name: string; tip: CommitTree };
}

/** What someone with write access has asked for, on an issue of ours. */
export interface Request extends Thread {
  record: IssueRecord;
  task: Task | { refusal: Inline };
}

const USAGE: Inline = [
  ...['That is no command. Comment ', code('/steadystate recheck'), ' for a fresh plan, or ', code('/steadystate fix')],
  ' for a pull request that writes a manual change into the code. Put nothing else on its line.',
];
const NO_STATE =
  "This issue is not about one state. Comment on a state's own issue, or start a sweep from the Actions tab.";

export async function readRequest(inputs: Inputs, context: JobContext): Promise<Request | { ignored: string }> {
  const comment = readNewComment(context.env);
  if (!comment) return { ignored: 'The event is no new comment on an issue.' };
  const command = commandIn(comment.body);
  if (!command) return { ignored: 'The comment is no command.' };

  const github = await connectToGitHub({ ...inputs, repository: undefined }, context);
  if (!comment.isByPerson || !(await hasWriteAccess(github, comment.author))) {
    return { ignored: 'The comment is not by a person with write access.' };
  }
  const issue = await rereadIssue(github, comment.issue);
  const labelled = issue && hasLabel(issue, inputs.label) ? [issue] : [];
  const [ours] = await labelledReader(github, ISSUE_MARKER, inputs.label)(labelled);
  if (!ours) return { ignored: `The issue is not one that steadystate keeps under the label "${inputs.label}".` };

  const thread = { github, issue: ours.post, comment: comment.id };
  if ((await findReply(thread))?.data.failed === false) return { ignored: 'The comment has been answered.' };
  const task = await taskOf(command, ours.data, github, inputs, context).catch(
    handling(UserError, ({ message }) => ({ refusal: `The state could not be looked up. ${message}` })),
  );
  return { ...thread, record: ours.data, task };
}

async function taskOf(
  command: Command | 'unknown',
  record: IssueRecord,
  github: GitHub,
  inputs: Inputs,
  context: JobContext,
): Promise<Request['task']> {
  if (command === 'unknown') return { refusal: USAGE };
  if (!isOfState(record)) return { refusal: NO_STATE };

  const { git } = context;
  const [tree, name] = [await treeAt(git, 'HEAD'), inputs.branch ?? (await defaultBranch(github))];
  // A fix on top of another branch would bring that branch's commits along.
  if (!(await isOfBranch(tree.commit, name, github, context))) {
    const remedy = ['If you apply that one, give it to the workflow as ', code('branch'), '.'];
    return { refusal: ['Issues follow ', code(name), ', and the workflow has checked out another branch. ', remedy] };
  }
  const { states } = await readLayout(tree, await readConfig(tree));
  const state = states.find(({ id }) => canonicalId(id) === canonicalId(record.key));
  if (!state) {
    const remedy = ` If it is gone, the next sweep closes this issue. If not, list it in ${CONFIG_FILE}.`;
    return { refusal: [code(record.key), ' is not among the states on ', code(name), '.', remedy] };
  }
  const task = { command, state, tree, branch: { name, tip: await treeAt(git, await branchTip(github, name)) } };
  const refusal = command === 'fix' && (await whyNoFix(task, inputs));
  return refusal ? { refusal } : task;
}

async function whyNoFix({ state, branch }: Task, inputs: Inputs): Promise<Inline | undefined> {
  const byHand = [', or run ', code('steadystate fix'), ' in a checkout.'];
  if (!state.settings.showValues || !settingsLookup(await readConfig(branch.tip))(state.path).showValues) {
    const rule = [code('showValues: true'), ' for ', code(state.path), ' in ', code(CONFIG_FILE)];
    return ["A pull request would publish this state's values. To allow that, set ", rule, byHand];
  }
  if (inputs['has-app']) return undefined;
  return ['Only the App can open the pull request. Give the workflow its ', code('app-id'), ' and key', byHand];
}
