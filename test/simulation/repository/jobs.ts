/** The jobs of a workflow run. Triage, the gate, git and the choice of states are real. Terraform is modelled. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseInputs } from '#core/inputs';
import type { JobContext } from '#core/job';
import { run as runGate } from '#jobs/automerge/run';
import { spec as gateSpec } from '#jobs/automerge/spec';
import { readPlannedInputs } from '#jobs/planning/planned-inputs';
import { selectStates } from '#jobs/selection/select-states';
import { run as runTriage } from '#jobs/triage/run';
import { spec as triageSpec } from '#jobs/triage/spec';
import { writeReport } from '#terraform/plan/report-files';
import { tempDir } from '#test/rig/temp';
import { reportOf } from '#test/rig/triage';
import { inputsOf, planOf, type ReadFile, type Shape } from './infrastructure.ts';
import type { EmptyPlans } from './oracle.ts';

export interface Planned {
  reports: string;
  empty: EmptyPlans;
}

interface PlanOptions {
  shape: Shape;
  drifted: ReadonlySet<string>;
  commit: string;
  base: { commit: string; read: ReadFile };
  fails: boolean;
}

export async function plan(options: PlanOptions, context: JobContext): Promise<Planned> {
  const { shape, drifted, commit, base, fails } = options;
  const { states } = await selectStates({}, context);
  const more = shape.prod === 'pipeline' && states.some(({ id }) => id === 'api') ? [{ id: 'api:prod' }] : [];
  const read: ReadFile = (path) => readFileSync(join(context.directory, path), 'utf8');
  const [reports, empty] = [tempDir(), new Map<string, string>()];

  for (const [id, describeInputs] of await readPlannedInputs([...states, ...more], context)) {
    const state = id.replace(':default', '');
    const report = reportOf(id, fails ? 'No credentials' : planOf(state, read, drifted), {
      commit,
      at: context.clock.now(),
      base: planOf(state, base.read, drifted),
      baseCommit: base.commit,
    });
    const workspaces = id.startsWith('api') && shape.prod !== 'none' ? ['default', 'prod'] : ['default'];
    writeReport(reports, { ...report, ...describeInputs(), workspaces });
    if (report.verdict === 'no-changes') empty.set(state, inputsOf(state, read));
  }
  return { reports, empty };
}

export function triage(typed: Record<string, string>, context: JobContext) {
  return runTriage(
    parseInputs(triageSpec.inputs, (name) => typed[name]),
    context,
  );
}

/** Whether the step passes. */
export async function gate(typed: Record<string, string>, context: JobContext): Promise<boolean> {
  const { status, failsStep = status !== 'ok' } = await runGate(
    parseInputs(gateSpec.inputs, (name) => typed[name]),
    context,
  );
  return !failsStep;
}
