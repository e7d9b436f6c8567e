import JSON5 from 'json5';
import type { Config } from '#core/config';
import type { Cloud } from '../clouds.ts';

export interface LearnedRule {
  /** Where it was learned. */
  comment: string;
  rule: Config['rules'][number];
}

const WIDTH = 100;

const GUID = '00000000-0000-0000-0000-000000000000';
const SIGN_IN: Record<Cloud, string> = {
  aws: "aws: { role: 'arn:aws:iam::111111111111:role/plan', region: 'eu-west-1' }",
  gcp: "gcp: { workloadIdentityProvider: 'projects/1/locations/global/workloadIdentityPools/POOL/providers/ID' }",
  azure: `azure: { tenantId: '${GUID}', clientId: '${GUID}' }`,
};

export function configText(
  include: readonly string[],
  rules: readonly LearnedRule[],
  clouds: readonly Cloud[],
): string {
  const example = [
    'Sign-in, variables and what issues say. `from` names a line NAME=value of the secret STEADYSTATE_ENV.',
    '{',
    "  paths: ['accounts/prod/**'],",
    ...(clouds.length > 0 ? clouds : (['aws'] as const)).map((cloud) => `  ${SIGN_IN[cloud]},`),
    "  env: { TF_VAR_stage: 'prod', TF_VAR_db_password: { from: 'PROD_DB_PASSWORD' } },",
    '  showValues: true, // Issues show before and after, and `/steadystate fix` may open a pull request.',
    "  remedy: 'Open a pull request and comment `atlantis apply -d {path}`.', // In place of the commands.",
    '},',
  ].map((line) => `// ${line}`);
  const lines = [
    ...includeLines(include),
    'rules: [',
    ...indented([...ruleLines(rules), ...(rules.length > 0 ? [''] : []), ...example]),
    '],',
    '',
    '// To take each release from one wave of states to the next, wherever its plan is empty:',
    "// rollout: { waves: [{ paths: ['**/dev'] }, { after: '2d' }] },",
  ];
  const header = '// What the code does not say about your states. `steadystate states` shows the result.';
  return `${[header, '{', ...indented(lines), '}'].join('\n')}\n`;
}

export function includeLines(include: readonly string[]): string[] {
  return include.length > 0 ? ['// Roots with no backend and no lock file.', ...settingLines('include', include)] : [];
}

export function ruleLines(rules: readonly LearnedRule[]): string[] {
  return rules.flatMap(({ comment, rule }, index) => {
    const settings = Object.entries(rule).flatMap(([name, value]) => settingLines(name, value));
    const inOne = `{ ${settings.join(' ').slice(0, -1)} },`;
    return [
      ...(comment === rules[index - 1]?.comment ? [] : [`// ${comment}`]),
      ...(inOne.length <= WIDTH ? [inOne] : ['{', ...indented(settings), '},']),
    ];
  });
}

function settingLines(name: string, value: unknown): string[] {
  if (!Array.isArray(value)) return [`${name}: ${JSON5.stringify(value)},`];
  const items = value.map((item) => JSON5.stringify(item));
  const inOne = `${name}: [${items.join(', ')}],`;
  return inOne.length <= WIDTH ? [inOne] : [`${name}: [`, ...indented(items.map((item) => `${item},`)), '],'];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
