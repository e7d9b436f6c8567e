import { UserError } from '#core/errors';
import { LimitError } from '#core/limits';
import type { Log } from '#core/log';
import { MissingProgramError } from '#core/process';
import { parsePlan } from '#terraform/plan/plan-json';
import type { OpenState, Planner } from '#terraform/plan/planner';
import type { PlanError } from '#terraform/plan/report';
import { failure, judgePlan, type Judgement } from '#terraform/plan/verdict';
import { StateError } from '#terraform/run/diagnostics';
import type { State } from '#terraform/states/state';

export interface PlanTarget {
  state: State;
  /** The work tree, unless this names a copy. */
  root?: string;
  /** Gets the program's own words for an error. */
  privateLog?: Log;
  /** Whether to ask the backend for its workspaces, which only a merge needs. */
  listWorkspaces?: boolean;
}

/** Plans one state. Whatever goes wrong is its verdict, so that it costs no other state's report. */
export async function planOne(planner: Planner, target: PlanTarget): Promise<Judgement> {
  const { state, root, privateLog } = target;
  const judge = async (opened: OpenState): Promise<Judgement> => ({
    ...judgePlan(parsePlan(await opened.planJson(), state.id)),
    ...(opened.unlocked.length > 0 && { unlocked: opened.unlocked }),
    loadedModules: opened.loadedModules(),
    terragruntVersion: await opened.terragruntVersion(),
    workspaces: target.listWorkspaces ? await opened.workspaces() : undefined,
  });
  try {
    return await planner.open(state, judge, root);
  } catch (error) {
    planner.options.signal.throwIfAborted();
    if (error instanceof StateError && error.privateText) privateLog?.details(`${state.id}:`, error.privateText);
    return failure(publicError(error));
  }
}

function publicError(error: unknown): PlanError {
  if (error instanceof StateError) return error.published;
  if (error instanceof MissingProgramError || error instanceof LimitError)
    return { phase: 'setup', summary: error.problem };
  if (error instanceof UserError) return { phase: 'show', summary: `The plan could not be read. ${error.problem}` };
  if (error instanceof Error && 'syscall' in error && 'code' in error) {
    return { phase: 'setup', summary: `A system call failed: ${String(error.syscall)} gave ${String(error.code)}.` };
  }
  throw error;
}
