import { UserError } from '#core/errors';
import { mergeBase, resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { treeWith } from '#core/stored-trees';
import { branchTip, defaultBranch } from '#github/merge-settings';
import { digestOf, readInputs } from '#terraform/states/digest';
import { connectToGitHub } from '../../pull-request/open.ts';
import { allot, groupStates, split } from '../../selection/shards.ts';
import { oneRound } from '../decide/decide.ts';
import { statesOf } from '../facts/survey.ts';
import { namedTargets } from '../facts/targets.ts';
import { readBotTargets } from '../on-github/bot-targets.ts';
import { readDriftIssues } from '../../drift-issues/open-issues.ts';
import { readMemory, type Memory } from '../on-github/memory.ts';
import { hurrying, readBranch, standingOf, withNamed, type Branch } from '../on-github/standing.ts';
import type { Prepared } from '../outcomes.ts';
import { prepare } from '../prove/prepare.ts';
import { outcomeOf } from '../report.ts';
import type { Inputs, Outcome } from '../spec.ts';
import { preparedFile, writePrepared, type PreparedRun } from './prepared-file.ts';
import { shardOutputs } from './shards.ts';

/** Decides, edits and locks. It writes one file, and nothing to GitHub or the work tree. */
export async function prepareStep(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { git } = context;
  preparedFile(inputs, context);
  const github = await connectToGitHub(inputs, context);
  const [base, name] = [await resolveCommit(git, 'HEAD'), await defaultBranch(github)];
  if ((await mergeBase(git, base, await resolveCommit(git, await branchTip(github, name)))) !== base)
    throw new UserError(`Rollouts land on ${name}, and this checkout is not of that branch. Run it there.`);

  const read = await readBranch(base, await readDriftIssues(github, inputs.label), inputs, context);
  const [named, memory] = [await namedTargets(read, inputs, context), await readMemory(github, context)];
  const branch = hurrying(read, named, inputs);
  const bots = await readBotTargets(github, name, branch, inputs, context);
  const targets = [...withNamed(memory.targets, named), ...bots.targets];
  const standing = await standingOf(branch, targets, inputs.retry ? [] : memory.held);
  const { prepared: groups, held } = await prepare(
    oneRound(standing.due, inputs['max-states']),
    branch,
    inputs,
    context,
  );
  const changing = standing.remembered.filter(({ entries }) => entries.some(({ reason }) => reason === 'changes'));
  const proposed = inputs['held-pull-requests'] > 0 ? oneRound(changing.map(({ group }) => group)) : [];
  const { prepared: proposals } = await prepare(proposed, branch, inputs, context);

  const shards = await shardsOf(groups, branch, inputs.retry ? [] : memory.reports, inputs, context);
  writePrepared(
    {
      base,
      targets: [...named, ...bots.targets],
      pullRequests: bots.pullRequests,
      now: inputs.now,
      groups,
      proposals,
      held,
      shards,
    },
    inputs,
    context,
  );
  const outcome = outcomeOf({ landed: [], due: groups, held: [...standing.held, ...held], waiting: standing.waiting });
  const outputs = shardOutputs(inputs, context);
  // A pipeline goes on to the plans, whatever is held.
  return {
    ...outcome,
    status: 'ok',
    outputs: { ...outcome.outputs, ...outputs },
    json: { ...outcome.json, ...outputs },
  };
}

/** A state whose empty plan is remembered needs no other, while that has half of `max-age` left to land in. */
async function shardsOf(
  groups: readonly Prepared[],
  branch: Branch,
  reports: Memory['reports'],
  inputs: Inputs,
  { git }: JobContext,
): Promise<PreparedRun['shards']> {
  const edited = readInputs(
    await treeWith(
      git,
      branch.tree,
      groups.flatMap(({ files }) => files),
    ),
  );
  const fresh = reports.filter(({ plannedAt }) => branch.now - Date.parse(plannedAt) <= inputs['max-age'] / 2);
  const planned = new Map(fresh.map((report) => [report.state, report.inputs]));
  const states = [];
  for (const state of statesOf(branch, groups))
    if (!planned.has(state.id) || planned.get(state.id) !== digestOf(await edited.of(state.id))) states.push(state);

  const alike = await groupStates(states, edited.tree, inputs.tool, { mixVersions: inputs['install-tools'] });
  // A job takes a minute to start, which a few plans do not repay.
  const counts = allot(
    alike.map((group) => group.states.length),
    Math.min(inputs.shards, Math.ceil(states.length / 10)),
  );
  return alike.flatMap(({ values, states: members }, index) =>
    split(members, counts[index] ?? 1).map((shard) => ({ values, states: shard.map(({ id }) => id) })),
  );
}
