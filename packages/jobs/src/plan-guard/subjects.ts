import path from 'node:path';
import type { Change } from '#core/change';
import { CONFIG_FILE, readConfig } from '#core/config';
import { UserError } from '#core/errors';
import { isCommitId, resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { workTree } from '#core/tree';
import { shortSha, someOf } from '#core/words';
import { plannedCalls, type PlacedRelease } from '#terraform/migrate/recipes/calls';
import type { GuardedPlan } from '#terraform/migrate/recipes/guard';
import { unknownAttributes } from '#terraform/migrate/recipes/guard-patterns';
import { readPlanFile } from '#terraform/plan/plan-json';
import type { Report } from '#terraform/plan/report';
import { latestReports, readReports } from '#terraform/plan/report-files';
import { judgePlan } from '#terraform/plan/verdict';
import { canonicalId, directoryOf, workspaceOf } from '#terraform/states/ids';
import { readLayout } from '#terraform/states/layout';
import { reportsFolder } from '../planning/reports-folder.ts';
import { eventOf } from '../pull-request/context.ts';
import { changeOf } from '../selection/list-states.ts';
import { selectStates } from '../selection/select-states.ts';
import type { Inputs } from './spec.ts';

/** A plan to judge, or why there is none. */
export type Subject = {
  /** Absent for a `plan-json` that names none. */
  state?: string;
  /** The calls that the plan itself lists. A report lists none. */
  calls?: PlacedRelease[];
  /** Those of all its resources, changed or not. A report lists none. */
  addresses?: string[];
} & ({ plan: GuardedPlan } | { missing: string });

export interface Subjects {
  subjects: Subject[];
  /** Absent when there is nothing to compare with. */
  change?: Change;
}

export async function gatherSubjects(inputs: Inputs, context: JobContext): Promise<Subjects> {
  const file = inputs['plan-json'];
  if (file === undefined) return fromReports(inputs, context);
  if (inputs.reports !== undefined || inputs.states) {
    throw new UserError('Input "plan-json" goes with "state", and not with "reports" or "states".');
  }
  const plan = readPlanFile(path.resolve(context.directory, file), file);
  for (const warning of unknownAttributes(inputs.protect, plan)) context.log.warning(warning);
  const subject = {
    state: inputs.state,
    plan: judgePlan(plan),
    calls: plannedCalls(plan.configuration?.root_module),
    addresses: plan.resource_changes.map(({ address }) => address),
  };
  // Only a state can be looked up in a change, and only a recipe needs that.
  const change = inputs.state && inputs.recipe.length > 0 ? await changeOf({ base: inputs.base }, context) : undefined;
  return { subjects: [subject], change };
}

async function fromReports(inputs: Inputs, context: JobContext): Promise<Subjects> {
  const folder = reportsFolder(inputs.reports, context);
  if (!folder) throw new UserError('Input "reports" or "plan-json" is required.');
  if (inputs.state !== undefined)
    throw new UserError('Input "state" goes with "plan-json". For reports, use "states".');
  const { reports, unreadable } = readReports(folder);
  if (unreadable[0]) throw unreadable[0];

  const head = await currentHead(inputs, context);
  const current = latestReports(reports, head);
  const { required, change } = await requiredStates(inputs, context);
  const any = latestReports(reports);
  const others = new Map(change || inputs.states ? current : any);
  for (const id of required) others.delete(canonicalId(id));
  const { judged, unlisted } = await otherStates([...others.values()], required, inputs, context);
  const states = [...required, ...judged];
  if (states.length === 0 && !change && !inputs.states) {
    return { subjects: [{ missing: `There is no plan report in ${folder}.` }] };
  }
  const subjects = states.sort().map((state): Subject => {
    const plan = current.get(canonicalId(state));
    if (!plan) return { state, missing: whyMissing(any.get(canonicalId(state)), head) };
    if (!unlisted.has(state) || inputs.recipe.length === 0) return { state, plan };
    const remedy = `Add "${workspaceOf(state)}" to the "workspaces" of ${directoryOf(state)} in ${CONFIG_FILE}.`;
    return { state, missing: `No recipe can be applied to a workspace that the config does not list. ${remedy}` };
  });
  return { subjects, change };
}

/**
 * Which of the reports that are not required are judged too, by discovery's ids. Beside named states, that is only
 * their workspaces that discovery does not know: nobody could have named those.
 */
async function otherStates(
  reports: readonly Report[],
  required: readonly string[],
  inputs: Inputs,
  { git, log }: JobContext,
): Promise<{ judged: string[]; unlisted: Set<string> }> {
  if (reports.length === 0 || (!inputs.states && inputs.recipe.length === 0)) {
    return { judged: reports.map(({ state }) => state), unlisted: new Set() };
  }
  const tree = workTree(git);
  const layout = await readLayout(tree, await readConfig(tree));
  const states = [...layout.states, ...layout.unmarkedStates()];
  const known = new Map(states.map(({ id }) => [canonicalId(id), id]));
  const directories = new Set(states.map((state) => state.path));
  const unknown = reports.filter(({ state }) => !known.has(canonicalId(state)));
  const unlisted = new Set(unknown.map(({ state }) => state).filter((id) => directories.has(directoryOf(id))));
  if (!inputs.states) return { judged: reports.map(({ state }) => known.get(canonicalId(state)) ?? state), unlisted };

  const named = new Set(required.map(directoryOf));
  const troubled = unknown.filter(({ verdict }) => verdict !== 'no-changes').map(({ state }) => state);
  const passedOver = troubled.filter((id) => !named.has(directoryOf(id)));
  if (passedOver.length > 0) {
    log.warning(
      `Passed over ${someOf(passedOver, 3)}: not empty, and neither in "states" nor a known state. ` +
        'Leave "states" out to judge every report.',
    );
  }
  return { judged: troubled.filter((id) => named.has(directoryOf(id))), unlisted };
}

/** The states that must have a report: those named, or else those that the change affects. */
async function requiredStates(
  { states, base }: Inputs,
  context: JobContext,
): Promise<{ required: string[]; change?: Change }> {
  if (!states && !(await changeOf({ base }, context))) return { required: [] };
  const selection = await selectStates({ states, base }, context);
  return { required: selection.states.map(({ id }) => id), change: selection.change };
}

function whyMissing(stale: Report | undefined, head: string | undefined): string {
  if (!stale || head === undefined) return 'There is no plan report. Plan this state first.';
  return `The plan report is for ${shortSha(stale.commit)}, not for the head, ${shortSha(head)}. Plan again.`;
}

async function currentHead({ commit }: Inputs, context: JobContext): Promise<string | undefined> {
  const { git } = context;
  const named = commit ?? eventOf(context).pullRequest?.head;
  if (!git.isRepository || isCommitId(named ?? '')) return named;
  return resolveCommit(git, named ?? 'HEAD');
}
