import type { JobRunner, JobSpec, Outcome } from '#core/job';
import { startJob, type JobHost } from '#core/start-job';
import { spec as ownersSpec } from '#jobs/owners/spec';
import { spec as triageSpec } from '#jobs/triage/spec';
import { spec as kustomizeDiffSpec } from '#jobs/kustomize-diff/spec';
import { spec as doctorSpec } from '#jobs/doctor/spec';
import { spec as eksSpec } from '#jobs/eks/spec';
import { spec as fixSpec } from '#jobs/fix/spec';
import { spec as guardSpec } from '#jobs/guard/spec';
import { spec as automergeSpec } from '#jobs/automerge/spec';
import { spec as initSpec } from '#jobs/init/spec';
import { spec as lockSpec } from '#jobs/lock/spec';
import { spec as statesSpec } from '#jobs/list-states/spec';
import { spec as planSpec } from '#jobs/plan/spec';
import { spec as sweepSpec } from '#jobs/sweep/spec';
import { spec as planGuardSpec } from '#jobs/plan-guard/spec';
import { spec as rolloutSpec } from '#jobs/rollout/spec';
import { spec as versionsSpec } from '#jobs/versions/spec';
import { spec as migrateSpec } from '#jobs/migrate/spec';

export interface Command {
  spec: JobSpec;
  start(host: JobHost): Promise<Outcome>;
}

/**
 * A job's code is loaded only when it runs, so that `states` does not pay for Octokit.
 * The other jobs share one chunk, since several would repeat each other.
 */
function command<Spec extends JobSpec>(spec: Spec, load: () => Promise<{ run: JobRunner<Spec> }>): Command {
  return { spec, start: async (host) => startJob(spec, (await load()).run, host) };
}

export const commands: Command[] = [
  command(initSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/init/run')),
  command(statesSpec, () => import(/* webpackMode: 'eager' */ '#jobs/list-states/run')),
  command(lockSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/lock/run')),
  command(planSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/plan/run')),
  command(automergeSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/automerge/run')),
  command(triageSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/triage/run')),
  command(versionsSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/versions/run')),
  command(rolloutSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/rollout/run')),
  command(eksSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/eks/run')),
  command(guardSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/guard/run')),
  command(planGuardSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/plan-guard/run')),
  command(kustomizeDiffSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/kustomize-diff/run')),
  command(sweepSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/sweep/run')),
  command(fixSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/fix/run')),
  command(ownersSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/owners/run')),
  command(migrateSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/migrate/run')),
  command(doctorSpec, () => import(/* webpackChunkName: 'jobs' */ '#jobs/doctor/run')),
];
