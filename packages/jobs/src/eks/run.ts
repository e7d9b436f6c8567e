import { configSearch } from '#bots/renovate/config';
import { unique } from '#core/collections';
import type { JobContext, Violation } from '#core/job';
import { fromRoot } from '#core/paths';
import { count } from '#core/words';
import type { Bump } from '#eks/bumps';
import { makeEdits, type Search } from '#eks/edits';
import { dotted } from '#eks/versions';
import { deliverEdits } from '../pull-request/deliver-edits.ts';
import { supersededBecause, whyLeaveAlone } from '../pull-request/open.ts';
import { assessUpgrade, type Assessment } from './decide.ts';
import { decisionsAsJson } from './decisions.ts';
import { bumped, report } from './report.ts';
import type { Inputs, Outcome } from './spec.ts';
import { openTrees } from './trees.ts';

const REMEDY = 'Run `steadystate eks` with the same inputs, and commit the result.';

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const search = await searchFor(inputs, context);
  const trees = await openTrees(inputs, context);
  const assessment = await assessUpgrade(trees, search, inputs, context);
  const { violations, bumps, current } = assessment;
  // The command's report shows them; a step's is read only when someone is sent there.
  if (context.host === 'action')
    for (const warning of assessment.warnings) context.log.warning(warning.message, warning);

  if (violations.length > 0) {
    const headline = `This upgrade is not safe: ${count(violations.length, 'violation')}. Nothing was edited.`;
    return outcome(assessment, { status: 'findings', headline, annotations: violations });
  }
  if (bumps.length === 0)
    return outcome(assessment, { headline: `The Renovate config is in step with EKS ${dotted(current)}.` });

  const outOfStep = `The Renovate config is out of step with EKS ${dotted(current)}.`;
  if (inputs.check) {
    const changed = unique(bumps.map(({ file }) => file)).sort();
    const annotations = bumps.map(annotationFor);
    return outcome(assessment, { status: 'findings', headline: `${outOfStep} ${REMEDY}`, annotations, changed });
  }

  const pull = await trees.pullRequest?.open();
  const refusal = pull && whyLeaveAlone(pull, inputs.authors);
  if (pull && refusal) {
    if (!supersededBecause(pull)) context.log.warning(`${outOfStep} ${REMEDY}`, bumps[0]);
    return outcome(assessment, { headline: `${outOfStep} Nothing was committed. ${refusal}` });
  }

  const edits = await makeEdits(
    bumps,
    trees.pullRequest?.head ?? trees.after,
    assessment,
    assessment.upgrade.after,
    search,
  );
  const message = `Bring Renovate in step with EKS ${dotted(current)}`;
  const { sentence, commit } = await deliverEdits({ edits, message, dryRun: inputs['dry-run'], run: pull }, context);
  return outcome(assessment, {
    headline: `${sentence} EKS is on ${dotted(current)}, and ${dotted(current + 1)} is next.`,
    changed: edits.map((edit) => edit.path),
    committed: commit !== undefined,
  });
}

async function searchFor(inputs: Inputs, context: JobContext): Promise<Search> {
  const files = inputs['version-files'].map((glob) => glob.replace(/[^!].*/, (name) => fromRoot(name, context)));
  return { pins: { files, keys: inputs['version-key'] }, config: await configSearch(inputs, context) };
}

function annotationFor(bump: Bump): Violation {
  return { file: bump.file, line: bump.line, message: `Out of step: ${bump.written} should be ${bumped(bump)}.` };
}

interface OutcomeParts extends Pick<Outcome, 'headline' | 'annotations'> {
  status?: Outcome['status'];
  changed?: string[];
  committed?: boolean;
}

function outcome(
  assessment: Assessment,
  { status = 'ok', changed = [], committed = false, ...rest }: OutcomeParts,
): Outcome {
  const versions = { current: dotted(assessment.current), next: dotted(assessment.current + 1) };
  const followers = assessment.followers.flatMap(({ pin, environments, fitting }) =>
    environments.map(({ name }) => ({
      environment: name,
      addon: pin.addon,
      pinned: pin.build,
      fitting,
      file: pin.file,
      line: pin.line,
    })),
  );
  const { violations, warnings } = assessment;
  return {
    status,
    ...rest,
    details: report(assessment),
    outputs: { ...versions, committed },
    json: { changed, violations, ...versions, followers, warnings, ...decisionsAsJson(assessment) },
  };
}
