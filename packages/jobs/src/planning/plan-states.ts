import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '#core/config';
import type { JobContext } from '#core/job';
import { once } from '#core/memoized';
import type { CommitTree, Tree } from '#core/tree';
import { count, someOf } from '#core/words';
import { makeReport } from '#terraform/plan/make-report';
import { withPlanner, type Planner } from '#terraform/plan/planner';
import { isPassedOver, type Report } from '#terraform/plan/report';
import { removeReport, writeReport } from '#terraform/plan/report-files';
import { failure } from '#terraform/plan/verdict';
import type { State } from '#terraform/states/state';
import { recoverWorkTree } from '#terraform/work-tree/recover';
import { basePlanner, copyBase, type Base } from './base-plans.ts';
import { withBaseSetup } from './base-setup.ts';
import { disclosureOf } from './disclosure.ts';
import { forEachState } from './each-state.ts';
import { errorLog } from './error-log.ts';
import type { PlanningInputs } from './inputs.ts';
import { planOne } from './plan-one.ts';
import { inputsIn, readPlannedInputs, type DescribeInputs } from './planned-inputs.ts';
import { withStateSetup } from './state-setup.ts';
import { versionWarnings } from './version-warnings.ts';

export interface PlanRequest {
  states: readonly State[];
  /** States that the change removes. */
  deleted?: readonly State[];
  tree: Tree;
  commit: string;
  base?: Base;
  /** A stored tree to plan in a copy, in place of the work tree, which then stays as it is even after a kill. */
  copyOf?: CommitTree;
  /** Whether the reports may lead to a merge. */
  mayMerge: boolean;
  /** Where each report is written as its plan ends. */
  folder: string | undefined;
}

const DELETED = 'The change deletes this state, so it cannot be planned. Destroy or move its resources first.';

/** The reports, in the order of the states. */
export async function planStates(request: PlanRequest, inputs: PlanningInputs, context: JobContext): Promise<Report[]> {
  const { folder, tree } = request;
  const states = [...request.states, ...(request.deleted ?? [])];
  const { git, env, signal, log } = context;
  if (folder !== undefined) {
    mkdirSync(folder, { recursive: true });
    // If this run is cut short, an earlier one's report must not speak for it.
    for (const { id } of states) removeReport(folder, id);
  }
  await recoverWorkTree(git, log);
  if (states.length === 0) return [];
  log.info(`Planning ${count(states.length, 'state')}.`);

  const plannedInputs = request.copyOf
    ? await inputsIn(request.copyOf, request.states)
    : await readPlannedInputs(await withUsedSettings(request.states, context), context);
  const reports = await withStateSetup(inputs, { purpose: 'plan' }, context, (setup) =>
    withPlanner({ git, tree, env, setup, signal, tool: inputs.tool, timeout: inputs.timeout }, async (planner) => {
      const reportOn = reporter(planner, request, plannedInputs, inputs, context);
      let done = 0;
      return forEachState(states, { parallelism: inputs.parallelism, signal }, async (state) => {
        const report = await reportOn(state);
        if (folder !== undefined) writeReport(folder, report);
        log.info(`[${++done}/${states.length}] ${state.id}: ${isPassedOver(report) ? 'passed over' : report.verdict}`);
        return report;
      });
    }),
  );
  for (const warning of await versionWarnings(request, reports, inputs.tool)) log.warning(warning);
  return reports;
}

/** Warns where a pull request's own sign-in or `env` is passed over. */
async function withUsedSettings(
  states: readonly State[],
  context: JobContext,
): Promise<(State & { usedSettings?: Settings })[]> {
  const used = new Map<string, Settings>();
  for (const state of states) {
    const { settings } = await withBaseSetup(state, context);
    if (!isDeepStrictEqual(settings, state.settings)) used.set(state.id, settings);
  }
  if (used.size > 0) {
    context.log.warning(
      `Planning ${someOf([...used.keys()], 3)} with the sign-in and "env" of the base branch, which differ from this checkout's. ` +
        'To plan with new ones, merge their rule first, in a pull request of its own.',
    );
  }
  return states.map((state) => ({ ...state, usedSettings: used.get(state.id) }));
}

function reporter(
  planner: Planner,
  { commit, base, copyOf, deleted, mayMerge }: PlanRequest,
  plannedInputs: ReadonlyMap<string, DescribeInputs>,
  inputs: PlanningInputs,
  context: JobContext,
): (state: State) => Promise<Report> {
  const planBase = base && basePlanner(planner, base);
  const copyRoot = copyOf && once(() => copyBase(planner, { commit: copyOf.commit, shareEdits: false }));
  const privateLog = errorLog(inputs, context);
  return async (state) => {
    const started = context.clock.now();
    // A unit has no working directory until Terragrunt runs.
    const workingDirectory = state.terragrunt ? undefined : path.join(context.git.root, state.path);
    const copy = copyRoot && { root: await copyRoot(), tree: copyOf, workingDirectory };
    const target = { state, privateLog, copy, disclosure: await disclosureOf(state, inputs, context) };
    const head = deleted?.includes(state)
      ? failure({ phase: 'setup', summary: DELETED })
      : await planOne(planner, { ...target, listWorkspaces: mayMerge, ifExcluded: mayMerge ? 'mark' : 'pass-over' });
    // The base's plan tells drift from the change's doing, and an excluded unit has no drift to report.
    const onBase = head.verdict === 'changes' && !head.excluded ? await planBase?.(target, head) : undefined;
    const described = plannedInputs.get(state.id)?.(head.loadedModules);
    return makeReport(state.id, started, { ...head, commit, ...described }, onBase);
  };
}
