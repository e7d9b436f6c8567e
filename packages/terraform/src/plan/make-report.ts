import { withUpgradeCauses } from './changes.ts';
import { fingerprintOf, REPORT_FORMAT, type PlanResult, type Report } from './report.ts';
import type { Judgement } from './verdict.ts';

/** The plan of one commit. */
export type CommitPlan = Judgement & Pick<Report, 'commit' | 'inputs' | 'edited' | 'missedModules'>;

/** `plannedAt` is when the plan began: it knows nothing that happened later. */
export function makeReport(state: string, plannedAt: number, head: CommitPlan, base?: CommitPlan): Report {
  const comparable = base?.verdict === 'changes' || base?.verdict === 'no-changes';
  const { commit, ...result } = resultOf(
    comparable ? { ...head, changes: withUpgradeCauses(head.changes, base.changes) } : head,
  );
  return {
    format: REPORT_FORMAT,
    state,
    commit,
    plannedAt: new Date(plannedAt).toISOString(),
    ...(head.toolVersion !== undefined && { toolVersion: head.toolVersion }),
    ...(head.terragruntVersion !== undefined && { terragruntVersion: head.terragruntVersion }),
    ...(head.inputs !== undefined && { inputs: head.inputs }),
    ...(head.edited && { edited: head.edited }),
    ...(head.workspaces && { workspaces: head.workspaces }),
    ...(head.missedModules && { missedModules: head.missedModules }),
    ...result,
    ...(head.unlocked && { unlocked: head.unlocked }),
    ...(base && { base: resultOf(base) }),
  };
}

function resultOf({ commit, verdict, changes, partial, error }: CommitPlan): PlanResult {
  return {
    commit,
    verdict,
    changes,
    fingerprint: fingerprintOf(changes),
    ...(partial && { partial }),
    ...(error && { error }),
  };
}
