import { CONFIG_FILE } from '#core/config';
import type { Call } from '#github/workflows';
import type { UsersWorkflow } from '../workflows/read.ts';
import { APP_VARIABLE, COMMENT_EVENT, hasCommands, ON_COMMENTS, purposeOf, rollsOut } from '../workflows/reusable.ts';
import type { Finding, Subject } from './finding.ts';

/** How the repository's own workflows use steadystate. */
export interface WorkflowUse {
  /** The jobs that call the reusable workflow for pull requests. */
  callers: { file: string; name: string }[];
  /** The files that run `drift-triage` with the workflow's own token. */
  triageWithoutApp: string[];
  readsAppVariable: boolean;
  runsRollouts: boolean;
}

export function useOf(workflows: readonly UsersWorkflow[]): WorkflowUse {
  return {
    callers: workflows.flatMap(({ file, jobs }) =>
      jobs.filter((job) => purposeOf(job) === 'pull-request').map(({ name }) => ({ file, name })),
    ),
    triageWithoutApp: workflows
      .filter(({ jobs }) => jobs.some(({ steps }) => steps.some(triagesWithoutApp)))
      .map(({ file }) => file),
    readsAppVariable: workflows.some(({ calls }) => calls.some(namesAppVariable)),
    runsRollouts: workflows.some(
      ({ jobs, calls }) => jobs.some((job) => purposeOf(job) === 'rollout') || calls.some(rollsOut),
    ),
  };
}

/** With `rollout` in the config, the workflow for pull requests leaves the wide ones to a rollout. */
export function checkRolloutRuns({ config, workflows }: Pick<Subject, 'config' | 'workflows'>): Finding[] {
  const { callers, runsRollouts } = useOf(workflows);
  if (!config.rollout || runsRollouts || callers.length === 0) return [];
  const message =
    'The config has "rollout" and no workflow runs one, so no wave follows, and a bot\'s update of more than "minStates" states never merges.';
  return [{ check: 'config', message, fix: 'Run "steadystate init", which adds the workflow.', file: CONFIG_FILE }];
}

/** With `commands`, issues tell their owners to comment. */
export function checkCommentsAnswered({ workflows }: Pick<Subject, 'workflows'>): Finding[] {
  const offering = workflows.flatMap((workflow) =>
    workflow.jobs.filter((job) => purposeOf(job) && hasCommands(job)).map((job) => ({ ...workflow, job })),
  );
  const isAnswered =
    offering.some(({ job, events }) => purposeOf(job) === 'sweep' && events.includes(COMMENT_EVENT)) ||
    workflows.some(({ calls }) => calls.some(({ uses }) => uses?.includes('/actions/drift-command@')));
  if (isAnswered) return [];
  const message = 'This sets "commands", so issues offer "/steadystate recheck", and no workflow answers comments.';
  const fix = `In the sweep's workflow, put "${ON_COMMENTS}" under "on", and "commands: true" under "with".`;
  return offering.slice(0, 1).map(({ file }) => ({ check: 'config', message, fix, file }));
}

function triagesWithoutApp({ uses = '', inputs }: Call): boolean {
  const isWorkflowToken = /^$|^\$\{\{\s*(github\.token|secrets\.GITHUB_TOKEN)\s*\}\}$/i;
  return /\/drift-triage(@|$)/.test(uses) && isWorkflowToken.test(inputs['github-token'] ?? '');
}

function namesAppVariable({ inputs }: Call): boolean {
  return Object.values(inputs).some((value) => value?.toUpperCase().includes(`VARS.${APP_VARIABLE}`));
}
