import { PROJECT_REF } from '#core/project';
import { APP_VARIABLE, CALLER, ON_COMMENTS, type Purpose } from '../workflows/reusable.ts';

export const WORKFLOW_FILES: Record<Purpose, string> = {
  'pull-request': '.github/workflows/steadystate.yml',
  sweep: '.github/workflows/steadystate-sweep.yml',
  rollout: '.github/workflows/steadystate-rollout.yml',
};
export const RULESET_FILE = '.github/rulesets/steadystate.json';

/** All that differs between repositories. The first two are validated, so they are safe in YAML. */
export interface WorkflowSettings {
  project: string;
  authors: string[];
  maxStates: number;
  needsTofu: boolean;
}

const HEADS: Record<Purpose, string> = {
  'pull-request': `name: steadystate
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited, auto_merge_disabled]
  merge_group:`,
  sweep: `name: steadystate sweep
on: { schedule: [{ cron: '17 3 * * *' }], workflow_dispatch: {}, ${ON_COMMENTS} }`,
  rollout: `name: steadystate rollout
on:
  schedule: [{ cron: '43 */6 * * *' }]
  workflow_dispatch: { inputs: { to: { description: 'A release, such as hashicorp/aws@6.46.0' } } }`,
};

const PERMISSIONS: Record<Purpose, string> = {
  'pull-request': 'contents: read, id-token: write, pull-requests: read',
  sweep: 'contents: read, id-token: write, issues: write, pull-requests: write',
  rollout: 'contents: read, id-token: write, issues: read, pull-requests: read',
};

const COMMANDS = {
  'pull-request': "true # Issues offer the comments that the sweep's workflow answers.",
  sweep: 'true # Answers /steadystate recheck and fix. Without it, any comment starts a sweep.',
};

/** `inherited` holds inputs as another workflow of the user's gives them, which go before ours. */
export function workflowText(
  purpose: Purpose,
  { project, authors, maxStates, needsTofu }: WorkflowSettings,
  inherited: Record<string, string> = {},
): string {
  const inputs = {
    ...(purpose === 'rollout' && { to: '${{ inputs.to }}' }),
    'app-id': `\${{ vars.${APP_VARIABLE} }}`,
    authors: quoted(authors),
    ...(purpose === 'pull-request' && {
      'max-states': `${maxStates} # An update that affects more states is left to a person.`,
    }),
    ...(needsTofu && { tool: 'tofu' }),
    ...(purpose !== 'rollout' && {
      grace: '1h # How long a merged change may take to be applied.',
      commands: COMMANDS[purpose],
    }),
    'dry-run': "${{ vars.STEADYSTATE_DRY_RUN == 'true' }}",
    ...Object.fromEntries(Object.entries(inherited).map(([name, value]) => [name, scalar(value)])),
  };
  const lines = [
    HEADS[purpose],
    'jobs:',
    `  ${CALLER}:`,
    `    uses: ${project}/.github/workflows/${purpose}.yml@${PROJECT_REF}`,
    `    permissions: { ${PERMISSIONS[purpose]} }`,
    '    with:',
    ...Object.entries(inputs).map(([name, value]) => `      ${name}: ${value}`),
    '    secrets:',
    '      private-key: ${{ secrets.STEADYSTATE_PRIVATE_KEY }}',
    '      plan-env: ${{ secrets.STEADYSTATE_ENV }}',
    '      tools-mirror: ${{ secrets.STEADYSTATE_TOOLS_MIRROR || vars.STEADYSTATE_TOOLS_MIRROR }}',
    purpose !== 'sweep' && '      approve-token: ${{ secrets.STEADYSTATE_APPROVE_TOKEN }}',
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

/** Bare where YAML allows it, so that a number or a boolean stays one. */
function scalar(value: string): string {
  if (/^\w[\w./-]*$|^\$\{\{[\w .'=!|&-]*\}\}$/.test(value)) return value;
  return /^[ -&(-~]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
}

const quoted = (authors: readonly string[]): string => `'${authors.join(',')}'`;

export function authorsLine(authors: readonly string[]): string {
  return `authors: ${quoted(authors)}`;
}

/** In the form that both the import page and the REST API take. */
export function rulesetText(check: string): string {
  const parameters = { strict_required_status_checks_policy: false, required_status_checks: [{ context: check }] };
  const ruleset = {
    name: 'steadystate',
    target: 'branch',
    enforcement: 'active',
    conditions: { ref_name: { include: ['~DEFAULT_BRANCH'], exclude: [] } },
    rules: [{ type: 'required_status_checks', parameters }],
    bypass_actors: [],
  };
  return `${JSON.stringify(ruleset, null, 2)}\n`;
}
