/** Runs the steps that answer a comment in this process, on a real checkout. Only the plans are modelled. */
import { join } from 'node:path';
import { Git } from '#core/git';
import { parseInputs } from '#core/inputs';
import type { JobContext } from '#core/job';
import { run } from '#jobs/drift-command/run';
import { spec } from '#jobs/drift-command/spec';
import { run as triage } from '#jobs/triage/run';
import { spec as triageSpec } from '#jobs/triage/spec';
import type { Report } from '#terraform/plan/report';
import { writeReport } from '#terraform/plan/report-files';
import { cleanEnv } from './environment.ts';
import { writeFiles } from './files.ts';
import type { Issue } from './github/fake-github.ts';
import { tempDir } from './temp.ts';
import { reportOf, type Plan, type TriageRig } from './triage.ts';

export interface CommentOptions {
  as?: string;
  /** As typed in a workflow, for every step. */
  inputs?: Record<string, string>;
  /** Laid over the event's payload. */
  event?: object;
  /** The branch to check out, in place of the default one. */
  branch?: string;
  /** Default: straight to the stand-in. */
  fetch?: typeof fetch;
}

/** Comments, and checks the default branch out as the run would. Call its steps in turn, with anything between. */
export async function commentRun(
  rig: TriageRig,
  issue: Pick<Issue, 'number'>,
  text: string,
  options: CommentOptions = {},
) {
  const { github, clock } = rig;
  clock.advance(60_000);
  const event = { ...github.comment(issue, text, options.as), ...options.event };
  const [directory, commit, temp] = [github.checkout(options.branch), github.sha(options.branch), tempDir()];
  const reports = join(writeFiles(temp, { 'event.json': JSON.stringify(event) }), 'steadystate/reports');
  const env = {
    ...(await cleanEnv()),
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: github.repository,
    GITHUB_EVENT_NAME: 'issue_comment',
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_RUN_ID: '7',
    RUNNER_TEMP: temp,
  };
  const logged: string[] = [];
  const note = (line: string) => void logged.push(line);
  const context = (signal = new AbortController().signal): JobContext => {
    const [git, log] = [new Git(directory, true, { env }), { info: note, details: note, warning: note }];
    return { host: 'action', directory, git, env, log, clock, signal, fetch: options.fetch ?? github.fetch };
  };
  const typed = (given: Record<string, string>) => (name: string) => ({ ...given, ...options.inputs })[name];
  const step = (name: string, token: string, signal?: AbortSignal, more = {}) =>
    run(parseInputs(spec.inputs, typed({ step: name, 'github-token': token, ...more })), context(signal));

  return {
    commit,
    reports,
    logged,
    accept: () => step('accept', github.token('github-actions[bot]', { contents: 'read', issues: 'read' })),
    /** With the real Terraform. */
    fix: (states: string) => step('fix', '', undefined, { states }),
    plan: (state: string, plan: Plan, more: Partial<Report> = {}) =>
      writeReport(reports, { ...reportOf(state, plan, { commit, at: clock.now() }), ...more }),
    triage: (states: string) =>
      triage(parseInputs(triageSpec.inputs, typed({ states, 'github-token': github.tokens.app })), context()),
    answer: (signal?: AbortSignal) => step('answer', github.tokens.app, signal),
    /** The text of each comment since this one. */
    replies: () =>
      github
        .issue(issue)
        .comments.filter(({ id }) => id > event.comment.id)
        .map(({ body }) => body.replace(/^<!--.*\n|\n\n\[See the run\].*/g, '')),
  };
}
