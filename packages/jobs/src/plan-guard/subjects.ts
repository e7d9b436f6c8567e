import path from 'node:path';
import type { Change } from '#core/change';
import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import { resolveCommit } from '#core/history';
import type { InputsOf, JobContext } from '#core/job';
import { shortSha } from '#core/words';
import { readEvent } from '#github/event';
import { readPlanFile } from '#terraform/plan/plan-json';
import type { Report } from '#terraform/plan/report';
import { latestReports, readReports } from '#terraform/plan/report-files';
import { plannedCalls, type PlacedRelease } from '#terraform/recipes/calls';
import { judgePlan } from '#terraform/plan/verdict';
import type { GuardedPlan } from '#terraform/recipes/guard';
import { changeOf } from '../list-states/scope.ts';
import { reportsFolder } from '../shared/reports-folder.ts';
import { selectStates } from '../shared/select-states.ts';
import type { spec } from './spec.ts';

type Inputs = InputsOf<typeof spec>;

/** A plan to judge, or why there is none. */
export type Subject = {
  /** Absent for a `plan-json` that names none. */
  state?: string;
  /** The calls that the plan itself lists. A report lists none. */
  calls?: PlacedRelease[];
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
  const subject = {
    state: inputs.state,
    plan: judgePlan(plan),
    calls: plannedCalls(plan.configuration?.root_module),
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
  const current = latestReports(reports.filter(({ commit }) => head === undefined || commit === head));
  const { required, change } = await requiredStates(inputs, context);
  const any = latestReports(reports);
  const states = inputs.states ? required : unique([...required, ...(change ? current : any).keys()]);
  if (states.length === 0 && !change && !inputs.states) {
    return { subjects: [{ missing: `There is no plan report in ${folder}.` }] };
  }
  const subjects = states.sort().map((state): Subject => {
    const plan = current.get(state);
    return plan ? { state, plan } : { state, missing: whyMissing(any.get(state), head) };
  });
  return { subjects, change };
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

async function currentHead({ commit }: Inputs, { env, git }: JobContext): Promise<string | undefined> {
  const named = commit ?? readEvent(env).pullRequest?.head;
  if (!git.isRepository || /^[\da-f]{40,64}$/.test(named ?? '')) return named;
  return resolveCommit(git, named ?? 'HEAD');
}
