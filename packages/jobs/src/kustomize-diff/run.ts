import { by, unique, uniqueBy } from '#core/collections';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { workTree } from '#core/tree';
import { followApplications, type Findings } from '#kustomize/argocd/follow';
import { comparer } from '#kustomize/build/comparer';
import { overallVerdict, type BuildVerdict } from '#kustomize/build/verdict';
import { findKustomizations, selectKustomizations } from '#kustomize/select';
import { detailsOf, headlineOf, type ComparisonReport } from './report.ts';
import { pullRequestToPin, setVersion, type Pinning } from './set-version.ts';
import type { Inputs, Outcome } from './spec.ts';

const STATUSES = { same: 'ok', different: 'findings', error: 'failed' } as const;

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const { applications, paths, output, 'set-version': version } = inputs;
  if (applications.length > 0 && paths.length > 0) throw new UserError('Give "paths" or "applications", not both.');
  if (version && applications.length === 0) {
    throw new UserError('Input "set-version" needs "applications": name the Applications to edit.');
  }
  const pullRequest = version ? await pullRequestToPin(inputs, context) : undefined;
  if (output) context.log.warning(`The files in ${output} hold Secrets as rendered. Do not upload or commit them.`);

  const revisions = pullRequest ? [...inputs.revisions, pullRequest.pullRequest.base.branch] : inputs.revisions;
  const findings = await compareAll({ ...inputs, revisions }, context);
  const pinning = version ? await setVersion(version, findings, { run: pullRequest, inputs }, context) : undefined;
  const report = reportOf(findings, pinning);

  const verdict = overallVerdict(report.results);
  const having = (wanted: BuildVerdict): string[] =>
    report.results.filter((one) => one.verdict === wanted).map(({ path }) => path);
  const { results, skipped, flagged, unpinned } = report;
  const changed = pinning?.edits.map(({ path }) => path);
  return {
    status: STATUSES[verdict],
    headline: headlineOf(report),
    details: detailsOf(report, context.host),
    outputs: {
      verdict,
      different: having('different'),
      errors: having('error'),
      unpinned,
      'commit-sha': pinning?.commit ?? '',
    },
    json: { results, skipped, flagged, unpinned, changed, held: pinning?.held },
  };
}

async function compareAll(inputs: Inputs, context: JobContext): Promise<Findings> {
  const files = [...(await workTree(context.git).files()).keys()];
  const kustomizations = findKustomizations(context.git.root, files);
  const compare = comparer(inputs, context);
  if (inputs.applications.length > 0) return followApplications(inputs, { files, kustomizations, compare }, context);
  const { folders, skipped } = selectKustomizations(inputs.paths, kustomizations, context);
  return { results: (await compare(folders)).map(({ result }) => result), skipped, sources: [] };
}

function reportOf({ results, skipped, sources }: Findings, pinning: Pinning | undefined): ComparisonReport {
  const justPinned = new Set(pinning?.written ? pinning.pinned : []);
  const unpinned = sources.filter((source) => !source.version && !justPinned.has(source));
  return {
    results: results.toSorted(by(({ path }) => path)),
    // An app of apps can lead to one object by several ways.
    skipped: uniqueBy(skipped, ({ name, reason }) => name + reason),
    flagged: sources.flatMap(({ application, caveat }) => (caveat ? { name: application, reason: caveat } : [])),
    unpinned: unique(unpinned.map(({ application }) => application)).sort(),
    pinning,
  };
}
