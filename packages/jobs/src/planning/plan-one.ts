import { UserError } from '#core/errors';
import { LimitError } from '#core/limits';
import { MissingProgramError } from '#core/process';
import type { Disclosure } from '#terraform/plan/details';
import { parsePlan, type Plan } from '#terraform/plan/plan-json';
import type { OpenState } from '#terraform/plan/open-state';
import type { InCopy, Planner } from '#terraform/plan/planner';
import type { PlanError } from '#terraform/plan/report';
import { failure, judgePlan, type Judgement } from '#terraform/plan/verdict';
import { StateError } from '#terraform/run/diagnostics';
import type { State } from '#terraform/states/state';
import type { ErrorLog } from './error-log.ts';

export interface PlanTarget {
  state: State;
  /** In place of the work tree. */
  copy?: InCopy;
  /** It is only compared with another plan, so its programs' versions do not matter. */
  isBase?: boolean;
  /** By default no value, and nothing of nested keys. */
  disclosure?: Disclosure;
  /** Gets the program's own words for an error. */
  privateLog?: ErrorLog;
  /** Gets a plan that has changes, with its values. */
  inspect?: (plan: Plan) => void;
  /** Whether to ask the backend for its workspaces, which only a merge needs. */
  listWorkspaces?: boolean;
  /** What to do with a unit that its `exclude` block keeps out of plans. By default nobody asks. */
  ifExcluded?: 'pass-over' | 'mark';
}

/** Plans one state. Whatever goes wrong is its verdict, so that it costs no other state's report. */
export async function planOne(planner: Planner, target: PlanTarget): Promise<Judgement> {
  const { state, copy, privateLog, ifExcluded } = target;
  const known: Partial<Judgement> = {};
  const judge = async (opened: OpenState): Promise<Judgement> => {
    known.tool = opened.engine?.tool;
    const json = await opened.planJson(copy?.workingDirectory);
    const plan = json === undefined ? undefined : parsePlan(json, state.id);
    if (plan) target.inspect?.(plan);
    return {
      ...(plan === undefined
        ? { verdict: 'no-changes', changes: [], toolVersion: opened.engine?.version }
        : judgePlan(plan, opened.withOwnSecrets(target.disclosure))),
      ...(opened.unlocked.length > 0 && { unlocked: opened.unlocked }),
      workingDirectory: opened.workingDirectory,
      loadedModules: opened.loadedModules(),
      workspaces: target.listWorkspaces ? await opened.workspaces() : undefined,
    };
  };
  try {
    if (ifExcluded && (await planner.isExcluded(state))) known.excluded = true;
    if (known.excluded && ifExcluded === 'pass-over') return { verdict: 'incomplete', changes: [], ...known };
    const judgement = await planner.open(state, judge, copy);
    const terragruntVersion = target.isBase ? undefined : await planner.terragruntVersion(state, copy);
    return { ...judgement, ...known, terragruntVersion };
  } catch (error) {
    planner.options.signal.throwIfAborted();
    const text = error instanceof StateError && error.privateText;
    if (text) privateLog?.show(`${state.id}:`, text);
    return { ...failure({ ...publicError(error), ...(text && privateLog?.isOfJob && { logged: true }) }), ...known };
  }
}

export function publicError(error: unknown): PlanError {
  if (error instanceof StateError) return error.published;
  if (error instanceof MissingProgramError || error instanceof LimitError)
    return { phase: 'setup', summary: error.problem };
  if (error instanceof UserError) return { phase: 'show', summary: `The plan could not be read. ${error.problem}` };
  if (error instanceof Error && 'syscall' in error && 'code' in error) {
    return { phase: 'setup', summary: `A system call failed: ${String(error.syscall)} gave ${String(error.code)}.` };
  }
  throw error;
}
