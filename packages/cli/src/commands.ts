import type { JobRunner, JobSpec, Outcome } from '#core/job';
import { startJob, type JobHost } from '#core/start-job';
import { spec as ownersSpec } from '#jobs/owners/spec';
import { spec as triageSpec } from '#jobs/triage/spec';
import { spec as kustomizeDiffSpec } from '#jobs/kustomize-diff/spec';
import { spec as doctorSpec } from '#jobs/doctor/spec';
import { spec as eksSpec } from '#jobs/eks/spec';
import { spec as guardSpec } from '#jobs/guard/spec';
import { spec as automergeSpec } from '#jobs/automerge/spec';
import { spec as lockSpec } from '#jobs/lock/spec';
import { spec as statesSpec } from '#jobs/list-states/spec';
import { spec as planSpec } from '#jobs/plan/spec';
import { spec as sweepSpec } from '#jobs/sweep/spec';
import { spec as planGuardSpec } from '#jobs/plan-guard/spec';
import { spec as migrateSpec } from '#jobs/migrate/spec';

export interface Command {
  spec: JobSpec;
  start(host: JobHost): Promise<Outcome>;
}

/**
 * A job's modules are evaluated only when it runs, so that `states` does not pay for Octokit.
 * They are bundled eagerly, since ncc does not minify chunks.
 */
function command<Spec extends JobSpec>(spec: Spec, load: () => Promise<{ run: JobRunner<Spec> }>): Command {
  return { spec, start: async (host) => startJob(spec, (await load()).run, host) };
}

export const commands: Command[] = [
  command(statesSpec, () => import(/* webpackMode: 'eager' */ '#jobs/list-states/run')),
  command(lockSpec, () => import(/* webpackMode: 'eager' */ '#jobs/lock/run')),
  command(planSpec, () => import(/* webpackMode: 'eager' */ '#jobs/plan/run')),
  command(automergeSpec, () => import(/* webpackMode: 'eager' */ '#jobs/automerge/run')),
  command(triageSpec, () => import(/* webpackMode: 'eager' */ '#jobs/triage/run')),
  command(eksSpec, () => import(/* webpackMode: 'eager' */ '#jobs/eks/run')),
  command(guardSpec, () => import(/* webpackMode: 'eager' */ '#jobs/guard/run')),
  command(planGuardSpec, () => import(/* webpackMode: 'eager' */ '#jobs/plan-guard/run')),
  command(kustomizeDiffSpec, () => import(/* webpackMode: 'eager' */ '#jobs/kustomize-diff/run')),
  command(sweepSpec, () => import(/* webpackMode: 'eager' */ '#jobs/sweep/run')),
  command(ownersSpec, () => import(/* webpackMode: 'eager' */ '#jobs/owners/run')),
  command(migrateSpec, () => import(/* webpackMode: 'eager' */ '#jobs/migrate/run')),
  command(doctorSpec, () => import(/* webpackMode: 'eager' */ '#jobs/doctor/run')),
];
