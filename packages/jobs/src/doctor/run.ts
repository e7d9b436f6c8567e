import { configSearch } from '#bots/renovate/config';
import { unique } from '#core/collections';
import { CONFIG_FILE, exclusionOf, readConfig } from '#core/config';
import type { JobContext } from '#core/job';
import { workTree } from '#core/tree';
import { count } from '#core/words';
import { readCodeowners } from '#github/codeowners';
import { configWarnings } from '#terraform/states/config-warnings';
import { readLayout } from '#terraform/states/layout';
import { readWorkflows } from '../workflows/read.ts';
import { checkBots } from './bots.ts';
import { checkDependabotSecrets } from './dependabot-secrets.ts';
import type { CheckResult } from './finding.ts';
import { checkGitHub } from './github.ts';
import { checkGuard, checkOwners } from './owners.ts';
import { report } from './report.ts';
import type { Inputs, Outcome } from './spec.ts';
import { checkStates } from './states.ts';
import { checkTerraform } from './terraform.ts';
import { checkTools } from './tools.ts';
import { checkCommentsAnswered, checkRolloutRuns } from './workflows.ts';

const NO_STATES: CheckResult = {
  check: 'config',
  message: 'No directory has a backend, a lock file or a terragrunt.hcl, so a sweep plans nothing.',
  fix: `List the root modules under "include" in ${CONFIG_FILE}, and check that "exclude" leaves them in.`,
};

export async function run(inputs: Inputs, context: JobContext): Promise<Outcome> {
  const tree = workTree(context.git);
  const config = await readConfig(tree);
  const layout = await readLayout(tree, config);
  const { states } = layout;
  const directories = unique(states.map(({ path }) => path));
  const codeowners = await readCodeowners(tree);
  const search = await configSearch(inputs, context);
  const workflows = await readWorkflows(tree);
  const subject = { tree, config, states, directories, codeowners, workflows, repository: search.repository };

  const results = [
    ...(await configWarnings(tree, config, directories)).map((warning): CheckResult => ({
      check: 'config',
      ...warning,
    })),
    ...(states.length === 0 ? [NO_STATES] : []),
    ...checkRolloutRuns(subject),
    ...checkCommentsAnswered(subject),
    ...(await checkStates(subject, layout, context)),
    ...(await checkTools(subject, inputs, context)),
    ...(await checkBots(subject, search)),
    ...(await checkDependabotSecrets(subject, inputs, context)),
    ...checkOwners(codeowners, directories),
    ...(await checkGuard(codeowners, tree)),
    ...(await checkTerraform(tree, exclusionOf(config))),
    ...(await checkGitHub(subject, inputs, context)),
  ];
  const findings = results.filter((result) => 'fix' in result);
  const notMade = results.filter((result) => 'reason' in result);

  const found = findings.length > 0 ? count(findings.length, 'finding') : 'No findings';
  const checks = unique(notMade.map(({ check }) => check)).length;
  return {
    status: findings.length > 0 ? 'findings' : 'ok',
    headline: `${found} in a repository of ${count(states.length, 'state')}.${checks > 0 ? ` Could not make ${count(checks, 'check')}.` : ''}`,
    details: report(findings, notMade),
    outputs: {},
    json: { findings, skipped: notMade },
  };
}
