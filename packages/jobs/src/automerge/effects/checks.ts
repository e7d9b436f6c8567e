import type { Check } from '#github/checks';

/** How this run shows among the head's checks. */
export interface Gate {
  statusContext?: string;
  /** Present in GitHub Actions. `id` is the job's key in the workflow, which its `name` can differ from. */
  job?: { runId: string; id: string };
}

/** The name of this job's check. Undefined while it cannot be told from other jobs of the run. */
function ownCheckName({ job }: Gate, checks: readonly Check[]): string | undefined {
  if (!job) return undefined;
  const running = checks.filter(({ runId, state }) => runId === job.runId && state === 'pending');
  // A called workflow's job shows as `caller / job`.
  const named = running.filter(({ name }) => name === job.id || name.endsWith(` / ${job.id}`));
  const [only, ...others] = named.length > 0 ? named : running;
  return others.length === 0 ? only?.name : undefined;
}

/** Auto-merge survives pushes, so it is safe only if GitHub will wait for this check on each new head. */
export function isRequired(gate: Gate, checks: readonly Check[], requiredChecks: readonly string[]): boolean {
  const names = [gate.statusContext, ownCheckName(gate, checks)];
  return requiredChecks.some((required) => names.includes(required));
}

/** The checks that a direct merge must wait for, required ones that have yet to start among them. */
export function otherChecks(gate: Gate, checks: readonly Check[], requiredChecks: readonly string[]): Check[] {
  const [ownName, thisRun] = [ownCheckName(gate, checks), gate.job?.runId];
  // Two runs of this job must not wait for each other.
  const isOurs = ({ name, runId, state }: Check): boolean =>
    runId === undefined ? name === gate.statusContext : name === ownName && state === 'pending';

  // An earlier run of this workflow, cancelled or failed, leaves its checks on the commit. We know it by this job.
  const earlierRuns = new Set(
    checks.filter(({ name, runId }) => name === ownName && Number(runId) < Number(thisRun)).map(({ runId }) => runId),
  );
  const inThisRun = new Set(checks.filter(({ runId }) => runId === thisRun).map(({ name }) => name));
  const isOutdated = ({ name, runId }: Check): boolean => earlierRuns.has(runId) && inThisRun.has(name);

  const awaited = requiredChecks
    .filter((required) => !checks.some(({ name }) => name === required))
    .map((name): Check => ({ name, state: 'pending' }));
  return [...checks, ...awaited].filter((check) => !isOurs(check) && !isOutdated(check));
}
