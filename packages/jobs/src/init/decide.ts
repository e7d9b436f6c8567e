import { DEFAULT_AUTHOR } from '#bots/bots';
import { CONFIG_FILE } from '#core/config';
import { CALLER, mergeCheckOf, PURPOSES, type Purpose } from '../workflows/reusable.ts';
import type { Bots } from './bots.ts';
import type { Cloud } from './clouds.ts';
import { commentSteps, isAnswering } from './comments.ts';
import { doubtSteps } from './config/doubts.ts';
import type { Learned } from './config/learn.ts';
import { configText, includeLines, ruleLines } from './config/text.ts';
import type { InPlace } from './in-place.ts';
import { rolloutText } from './rollout-caller.ts';
import type { Site } from './site.ts';
import type { Span } from './span.ts';
import type { Step } from './step.ts';
import {
  appSteps,
  botSteps,
  branchSteps,
  commitSteps,
  copySteps,
  doctorStep,
  GO_LIVE,
  SHOW_ERRORS,
  signInSteps,
} from './steps.ts';
import {
  authorsLine,
  RULESET_FILE,
  rulesetText,
  WORKFLOW_FILES,
  workflowText,
  type WorkflowSettings,
} from './workflows.ts';

export const FILES = [...Object.values(WORKFLOW_FILES), CONFIG_FILE, RULESET_FILE];

export interface Facts {
  site: Site;
  /** CODEOWNERS names a team of the repository's owner. */
  isOrganization: boolean;
  /** Those of `FILES` that are there. */
  existing: ReadonlySet<string>;
  /** Those of them that git has yet to be given. */
  untracked: string[];
  inPlace: InPlace[];
  settings: WorkflowSettings;
  span: Span;
  bots: Bots;
  /** Those that the code uses and no rule signs in to. */
  clouds: Cloud[];
  learned: Omit<Learned, 'layout'>;
}

export interface Decision {
  /** Texts by path. None of these exists yet. */
  files: Map<string, string>;
  steps: Step[];
}

export function decide(facts: Facts): Decision {
  const { existing, inPlace, settings, site } = facts;
  const files = new Map<string, string>();
  const steps: Step[] = [];
  const callerOf = (purpose: Purpose): string | undefined =>
    files.has(WORKFLOW_FILES[purpose])
      ? CALLER
      : inPlace.find((found) => found.purpose === purpose && found.caller)?.caller?.name;
  for (const purpose of PURPOSES) {
    const others = inPlace.filter((found) => found.purpose === purpose);
    const file = WORKFLOW_FILES[purpose];
    const text = textOf(purpose, facts);
    steps.push(...others.flatMap((found) => differences(found, settings)));
    if (others.length > 0) continue;
    // Where all is hand-written, so is the sign-in, which ours would lack.
    if (purpose === 'rollout' && !PURPOSES.some(callerOf)) continue;
    if (!existing.has(file)) files.set(file, text);
    else {
      const problem = `${file} is left as it is, and does not call steadystate.`;
      steps.push({
        text: `${problem} Rename it and run init again, or save this beside it:`,
        lines: text.trim().split('\n'),
      });
    }
  }
  const { include, rules, doubts } = facts.learned;
  if (!existing.has(CONFIG_FILE)) files.set(CONFIG_FILE, configText(include, rules, facts.clouds));
  else if (include.length + rules.length > 0) {
    const text = `${CONFIG_FILE} is left as it is. init would have added this${rules.length > 0 ? ', the rules under "rules"' : ''}:`;
    steps.push({ text, lines: [...includeLines(include), ...ruleLines(rules)] });
  }

  // A required check that nothing reports would block every pull request.
  const caller = callerOf('pull-request');
  const check = caller === undefined || caller.includes('${{') ? undefined : mergeCheckOf(caller);
  if (check && !existing.has(RULESET_FILE)) files.set(RULESET_FILE, rulesetText(check));

  const toCommit = FILES.filter((file) => files.has(file) || facts.untracked.includes(file));
  // The rollout's does nothing until it is asked to, so it is no reason to put a live set-up into a dry run.
  const startsRuns = [WORKFLOW_FILES['pull-request'], WORKFLOW_FILES.sweep].some((file) => toCommit.includes(file));
  const isCalled = PURPOSES.some(callerOf);
  steps.push(
    ...doubtSteps(doubts),
    ...(startsRuns ? copySteps(site, settings.project) : []),
    ...(isCalled ? appSteps(site, facts.isOrganization, facts.bots) : []),
    ...(isCalled ? signInSteps(site, facts.clouds, settings.project) : []),
    ...commentSteps(inPlace),
    ...(startsRuns ? [SHOW_ERRORS] : []),
    ...botSteps(facts.bots, settings.project, site),
    ...commitSteps(toCommit, startsRuns),
    ...(check ? branchSteps(site, check) : []),
    doctorStep(site),
    ...(startsRuns ? [GO_LIVE] : []),
  );
  return { files, steps };
}

function textOf(purpose: Purpose, { inPlace, existing, settings }: Facts): string {
  if (purpose === 'rollout') return rolloutText(inPlace, settings);
  // Issues must not offer comments that a sweep of the user's own leaves unanswered.
  const isSweepTheirs = existing.has(WORKFLOW_FILES.sweep) || inPlace.some((found) => found.purpose === 'sweep');
  const isUnanswered = purpose === 'pull-request' && isSweepTheirs && !inPlace.some(isAnswering);
  return workflowText(purpose, settings, isUnanswered ? { commands: 'false' } : {});
}

const WORK: Record<Purpose, string> = {
  'pull-request': 'on pull requests',
  sweep: 'on a schedule',
  rollout: 'for rollouts',
};

/** What we would have written that a workflow of the user's lacks. */
function differences({ purpose, file, caller }: InPlace, settings: WorkflowSettings): Step[] {
  if (!caller) {
    const text =
      `${file} already runs steadystate ${WORK[purpose]}, so ` +
      `${WORKFLOW_FILES[purpose]} would do the same work twice. Keep yours, or remove it and run init again.`;
    return [{ text }];
  }
  const { authors = DEFAULT_AUTHOR, 'max-states': maxStates = '1', tool } = caller.inputs;
  const listed = authors.split(/\s*[,\n]\s*/);
  const lines = [
    !authors.includes('${{') &&
      settings.authors.some((login) => !listed.includes(login)) &&
      authorsLine(settings.authors),
    purpose === 'pull-request' && Number(maxStates) < settings.maxStates && `max-states: ${settings.maxStates}`,
    settings.needsTofu && tool === undefined && 'tool: tofu',
  ].filter((line) => line !== false);
  return lines.length > 0 ? [{ text: `${file} is left as it is. Under "with", init would have written:`, lines }] : [];
}
