import { nameOf } from '#core/paths';
import { PROJECT_REPOSITORY } from '#core/project';
import type { Call, WorkflowJob } from '#github/workflows';

/** The reusable workflows, by the names of their files. */
export const PURPOSES = ['pull-request', 'sweep', 'rollout'] as const;
export type Purpose = (typeof PURPOSES)[number];

/** The id that `init` gives the job that calls one. */
export const CALLER = 'steadystate';
export const APP_VARIABLE = 'STEADYSTATE_APP_ID';
export const HOOK = '.github/actions/steadystate-setup';

/** Which one a job calls. A copy can have any name, and is then known by what `init` wrote around it. */
export function purposeOf({ id, uses = '', inputs }: WorkflowJob, project = PROJECT_REPOSITORY): Purpose | undefined {
  const [, name = '', file] = /^[^/]+\/([^/]+)\/\.github\/workflows\/(.+)\.yml@/.exec(uses) ?? [];
  const isOurs =
    [project, PROJECT_REPOSITORY].some((known) => nameOf(known).toLowerCase() === name.toLowerCase()) ||
    id === CALLER ||
    /STEADYSTATE_/i.test(inputs['app-id'] ?? '');
  return isOurs ? PURPOSES.find((purpose) => purpose === file) : undefined;
}

/** Whether a step runs a rollout itself, by the action's own name, since a fork may have any. */
export function rollsOut({ uses, run }: Call): boolean {
  return /\/actions\/terraform-rollout@|\bsteadystate\S* +rollout\b/.test(uses ?? run ?? '');
}

/** Whether a call of a reusable workflow may have `commands` on. Only a run can settle an expression. */
export function hasCommands({ inputs }: WorkflowJob): boolean {
  return (inputs.commands ?? 'false').toLowerCase() !== 'false';
}

export const COMMENT_EVENT = 'issue_comment';
export const ON_COMMENTS = `${COMMENT_EVENT}: { types: [created] }`;

/** GitHub names the check of a reusable workflow's job after its caller. */
export function mergeCheckOf(caller: string): string {
  return `${caller} / merge-check`;
}
