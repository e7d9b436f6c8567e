import path from 'node:path';
import { readConfig, settingsLookup } from '#core/config';
import { unless, UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { normalizePath } from '#core/paths';
import { workTree } from '#core/tree';
import { makeReport, type CommitPlan } from '#terraform/plan/make-report';
import { readPlanFile } from '#terraform/plan/plan-json';
import type { Report } from '#terraform/plan/report';
import { removeReport, writeReport } from '#terraform/plan/report-files';
import { judgePlan } from '#terraform/plan/verdict';
import { directoryOf, workspaceOf } from '#terraform/states/ids';
import { stateIn } from '#terraform/states/layout';
import type { State } from '#terraform/states/state';
import { disclosureOf } from '../planning/disclosure.ts';
import { readPlannedInputs } from '../planning/planned-inputs.ts';
import { eventOf, resolvePullRequest } from '../pull-request/context.ts';
import type { Revisions } from './revisions.ts';
import type { Inputs } from './spec.ts';

export interface GivenPlan {
  state: string;
  file: string;
  baseFile: string | undefined;
  terragruntVersion: string | undefined;
  /** The user has said which commit was planned. */
  namesCommit: boolean;
  planEnv: string | undefined;
}

/** The plan that the user brings, if the inputs name one. */
export function givenPlan(inputs: Inputs): GivenPlan | undefined {
  const { 'plan-json': file, 'base-plan-json': baseFile, 'terragrunt-version': terragruntVersion, state } = inputs;
  if (file === undefined) {
    if (baseFile !== undefined) throw new UserError('Input "base-plan-json" needs "plan-json".');
    if (terragruntVersion !== undefined) throw new UserError('Input "terragrunt-version" needs "plan-json".');
    if (state !== undefined)
      throw new UserError('Input "state" goes with "plan-json". To plan a state, name it in "states".');
    return undefined;
  }
  if (inputs.states !== undefined || inputs.shard !== undefined) {
    throw new UserError('Input "plan-json" is the plan of one state. Name it in "state", not in "states" or "shard".');
  }
  if (state === undefined)
    throw new UserError('Input "state" is required with "plan-json": the id of the state that was planned.');
  return {
    state: state.replace(/^[^:]*/, normalizePath),
    file,
    baseFile,
    terragruntVersion,
    namesCommit: inputs.commit !== undefined,
    planEnv: inputs['plan-env'],
  };
}

export async function reportOnGivenPlan(
  { state, file, baseFile, terragruntVersion, namesCommit, planEnv }: GivenPlan,
  revisions: Required<Revisions>,
  folder: string | undefined,
  context: JobContext,
): Promise<Report> {
  const { directory, clock, git } = context;
  // If this plan is unreadable, an earlier one's report must not speak for it.
  if (folder !== undefined) removeReport(folder, state);
  const hasCheckout = (await git.commitOf('HEAD')) !== undefined;
  // With no checkout there is no base branch to take a pull request's rules from.
  const hasRules = hasCheckout || !eventOf(context).pullRequest;
  const disclosure = hasRules
    ? await disclosureOf(await stateOf(state, context), { 'plan-env': planEnv }, context)
    : {};
  const read = (name: string, commit: string): CommitPlan => ({
    ...judgePlan(readPlanFile(path.resolve(directory, name), name), disclosure),
    commit,
  });
  const head = read(file, revisions.commit);
  // Any other checkout says nothing about what was planned.
  const pull = hasCheckout ? await resolvePullRequest({ base: revisions.base, head: head.commit }, context) : undefined;
  const inputs = await readPlannedInputs(pull?.isCheckedOut ? [{ id: state, isInitialised: true }] : [], context);
  // The named commit may have been planned alone, without what the merge commit takes from the base.
  const described = {
    ...inputs.get(state)?.(),
    ...(namesCommit && pull?.mergeCommit !== undefined && { inputs: undefined }),
  };
  const report = makeReport(
    state,
    clock.now(),
    { ...head, terragruntVersion, ...described },
    baseFile === undefined ? undefined : read(baseFile, revisions.base),
  );
  if (folder !== undefined) writeReport(folder, report);
  return report;
}

/** Discovery need not know it. A config that cannot be read is reported with the state's inputs. */
async function stateOf(id: string, { git }: JobContext): Promise<State> {
  const config = await unless(UserError, readConfig(workTree(git)));
  return stateIn(directoryOf(id), workspaceOf(id), false, config ? settingsLookup(config)(directoryOf(id)) : {});
}
