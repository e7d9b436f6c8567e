import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '#core/collections';
import { resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { commitTree } from '#core/tree';
import { digestOf, readInputs, type TreeInputs } from '#terraform/states/digest';
import { compareVersions } from '#terraform/versions/constraints';
import { dependencyKey, isSameDependency } from '#terraform/versions/dependencies/dependency';
import { hasTaken } from '#terraform/versions/dependencies/raise';
import type { Candidate } from '../decide/candidates.ts';
import { decide, isBlocked, type Decision } from '../decide/decide.ts';
import { readSurvey, type Survey } from '../facts/survey.ts';
import { heldBy, type Group, type Held, type Target } from '../outcomes.ts';
import type { Inputs } from '../spec.ts';
import type { IssuesOf } from '../../drift-issues/open-issues.ts';
import { signatureOf, troubleIn } from './drift-issues.ts';
import type { Memory, Remembered } from './memory.ts';

const WEEK = 7 * 86_400_000;

/** A commit of the default branch, as each step reads it. */
export interface Branch extends Survey {
  inputs: TreeInputs;
  issuesOf: IssuesOf;
}

/** Where the rollouts stand, given what is remembered. */
export interface Standing extends Decision {
  /** The groups that are not planned again, with the entries that still hold them. */
  remembered: { group: Candidate; entries: Remembered[] }[];
}

export async function readBranch(
  head: string,
  issuesOf: IssuesOf,
  inputs: Inputs,
  context: JobContext,
): Promise<Branch> {
  const tree = commitTree(context.git, head);
  const options = {
    head,
    tool: inputs.tool,
    skipsWaits: inputs.now && inputs.to.length === 0,
    warns: inputs.step === 'prepare',
  };
  const survey = await readSurvey(tree, { ...options, troubleOf: (state) => troubleIn(issuesOf(state)) }, context);
  return { ...survey, inputs: readInputs(tree), issuesOf };
}

/** With "to", the input "now" is for those releases, and not for whatever else waits. */
export function hurrying(branch: Branch, named: readonly Target[], { now }: Inputs): Branch {
  return now ? { ...branch, hurried: named } : branch;
}

/** Keeps the last one only, since a survey of thousands of states is large. */
export function branchReader(
  issuesOf: IssuesOf,
  named: readonly Target[],
  inputs: Inputs,
  context: JobContext,
): (head: string) => Promise<Branch> {
  let last: Branch | undefined;
  return async (head) => {
    if (last?.tree.commit !== head)
      last = hurrying(
        await readBranch(await resolveCommit(context.git, head), issuesOf, inputs, context),
        named,
        inputs,
      );
    return last;
  };
}

export async function standingOf(branch: Branch, targets: Target[], memory: readonly Remembered[]): Promise<Standing> {
  const { due, held, waiting } = decide({ ...branch, targets, onlyTargets: false });
  const entriesOf = groupBy(memory, (entry) => heldKey(entry));
  const standing: Standing = { due: [], held, waiting, remembered: [] };
  for (const group of due) {
    const entries: Remembered[] = [];
    for (const entry of group.states.flatMap((state) => entriesOf.get(heldKey({ ...group, state })) ?? [])) {
      const { inputs, issues } = await circumstancesOf(entry.state, branch);
      if (inputs === entry.inputs && issues === entry.issues && branch.now - entry.at < WEEK) entries.push(entry);
    }
    if (entries.length === 0) standing.due.push(group);
    else standing.remembered.push({ group, entries });
    held.push(...heldBy(entries, group));
  }
  return standing;
}

/** Only a cause is remembered: the others of its group follow from it. */
export async function toRemember(held: readonly Held[], branch: Branch): Promise<Remembered[]> {
  const entries: Remembered[] = [];
  for (const one of held.filter(({ reason }) => reason !== 'shared'))
    entries.push({ ...one, ...(await circumstancesOf(one.state, branch)), at: branch.now });
  return entries;
}

async function circumstancesOf(
  state: string,
  { inputs, issuesOf }: Branch,
): Promise<Pick<Remembered, 'inputs' | 'issues'>> {
  return { inputs: digestOf(await inputs.of(state)), issues: signatureOf(issuesOf(state)) };
}

export function heldKey({ state, dependency, to }: Pick<Group, 'dependency' | 'to'> & { state: string }): string {
  return `${dependencyKey(dependency)} ${to} ${state}`;
}

/** A target that is named takes the place of an earlier one for its dependency, even of a newer release. */
export function withNamed(remembered: readonly Target[], named: readonly Target[]): Target[] {
  return [...new Map([...remembered, ...named].map((one) => [dependencyKey(one.dependency), one])).values()];
}

/** Drops what is over. `now` differs from `ours` where another run has written since, and that stays. */
export function pruned(
  now: Memory,
  ours: Memory,
  held: Remembered[],
  standing: Standing,
  branch: Branch,
  inputs: Inputs,
): Memory {
  const isOurs = (target: Target): boolean => ours.targets.some((one) => isDeepStrictEqual(one, target));
  const known = new Set(ours.held.map(heldKey));
  const unlanded = new Set(
    [...standing.due, ...standing.remembered.map(({ group }) => group)].flatMap(({ states }) => states),
  );
  return {
    targets: now.targets.filter((target) => !isOurs(target) || isUnfinished(target, branch, standing)),
    held: [...held, ...now.held.filter((one) => !known.has(heldKey(one)))],
    reports: now.reports.filter(
      ({ state, plannedAt }) => unlanded.has(state) && branch.now - Date.parse(plannedAt) <= inputs['max-age'],
    ),
  };
}

/** Until no state lacks it, or it is blocked. A newer release may stand in for it, and yet be withdrawn. */
function isUnfinished({ dependency, version }: Target, branch: Branch, { due, held, waiting }: Decision): boolean {
  const isOwn = (one: Pick<Group, 'dependency'>): boolean => isSameDependency(one.dependency, dependency);
  const isLacked = branch.states.some(({ uses }) =>
    uses.some((use) => isOwn({ dependency: use }) && !hasTaken(use, version)),
  );
  return (
    !isBlocked(dependency, version, branch) &&
    [...due, ...held, ...waiting].some(
      (one) => isOwn(one) && (one.to === version || (isLacked && compareVersions(one.to, version) > 0)),
    )
  );
}
