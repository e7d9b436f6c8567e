import type { Location } from '#core/errors';
import { isKnown } from '#terraform/hcl/evaluate';
import { attributeOf, attributesIn, stringOf } from '#terraform/hcl/syntax';
import { argumentsIn, mayRunRemotely } from '#terraform/states/backends';
import { givenTo } from '#terraform/states/given';
import { readNamedFiles } from './named-files.ts';
import { envRule, type Problem } from './problem.ts';
import type { Root } from './root.ts';
import { HOOK } from '../workflows/reusable.ts';
import type { Survey } from './survey.ts';

const CLOUDS = [
  {
    name: 'AWS',
    setting: 'aws',
    backend: 's3',
    provider: /^aws(_|$)/,
    variable: /^AWS_(?!(DEFAULT_)?REGION$)/,
    fields: 'role: "<role ARN>", region: "<region>"',
  },
  {
    name: 'Google Cloud',
    setting: 'gcp',
    backend: 'gcs',
    provider: /^google(-beta$|_|$)/,
    variable: /^GOOGLE_.*(CREDENTIALS|TOKEN|KEYFILE)/,
    fields: 'workloadIdentityProvider: "<provider>", serviceAccount: "<address>"',
  },
  {
    name: 'Azure',
    setting: 'azure',
    backend: 'azurerm',
    provider: /^azurerm(_|$)/,
    variable: /^ARM_(CLIENT|ACCESS|SAS|USE|OIDC)/,
    fields: 'tenantId: "<id>", clientId: "<id>", subscriptionId: "<id>"',
  },
] as const;

// The code brings credentials of its own, or talks to something other than the cloud.
const OWN_WAY = /access_key|credentials|token|client_|web_identity|use_(oidc|msi)|endpoint|shared_config/;

const isPlain = (given: readonly string[]): boolean => given.every((name) => isKnown(name) && !OWN_WAY.test(name));

/** Only where nothing but a rule could sign in. */
export function signInCheck(survey: Survey): (root: Root) => Promise<Problem[]> {
  return async (root) => {
    const { path, states, code, backend } = root;
    if (!survey.runner.isBare) return [];
    const [state] = states;
    const { env, names, files } = givenTo('init', state, code, (setting) => survey.placeOf(path, setting));
    const inFiles = await readNamedFiles({ check: 'sign-in', files, namesIn: argumentsIn }, root, state, survey);
    const toBackend = [...(backend?.given ?? []), ...names, ...inFiles.names];
    const problem = ({ file, line }: Location, message: string, fix: Pick<Problem, 'rule' | 'advice'>): Problem[] => [
      { check: 'sign-in', path, states: states.map(({ id }) => id), file, line, message, ...fix },
    ];
    if (backend && mayRunRemotely(backend)) {
      if (!isPlain(toBackend) || env.some((name) => /^TF_(TOKEN_|CLI_CONFIG_FILE)/.test(name))) return [];
      const host = toBackend.includes('hostname') ? '<host_with_underscores>' : 'app_terraform_io';
      return problem(backend, 'The backend has no token.', envRule([{ name: `TF_TOKEN_${host}`, from: 'TF_TOKEN' }]));
    }
    if (env.some((name) => /^TG_(AUTH_PROVIDER_CMD|IAM_)/.test(name))) return [];
    const blocks = code.modules.flatMap((file) => (file.body?.blocks ?? []).map((block) => ({ file, block })));
    // Terragrunt may work a profile out to be none, and an option may blank it.
    const hasProfile =
      backend?.type === 's3' && !backend.isRemoteState && toBackend.includes('profile') && !names.includes('profile');
    const profiles = blocks
      .filter(
        ({ block }) =>
          block.type === 'provider' && block.labels[0] === 'aws' && stringOf(attributeOf(block, 'profile')),
      )
      .map(({ file, block }) => file.placeOf(block.line));
    const [profile] = env.some((name) => /^AWS_.*_FILE$/.test(name)) ? [] : hasProfile ? [backend] : profiles;
    const advice = `Remove "profile" and set AWS_PROFILE on your own machine, or write ~/.aws/config in ${HOOK}/action.yml.`;
    const found = profile
      ? problem(profile, 'This names an AWS profile, and the runner has none.', { advice: [advice] })
      : [];

    const unsigned = CLOUDS.flatMap((cloud): Problem[] => {
      if (state.settings[cloud.setting] || env.some((name) => cloud.variable.test(name))) return [];
      const uses = blocks.filter(
        ({ block }) =>
          ['provider', 'resource', 'data'].includes(block.type) && cloud.provider.test(block.labels[0] ?? ''),
      );
      const providers = uses.flatMap(({ block }) => (block.type === 'provider' ? block : []));
      const settings = providers.flatMap((block) => [
        ...attributesIn(block).map(({ name }) => name),
        ...block.blocks.map(({ type }) => type),
      ]);
      let place: Location | undefined;
      if (backend?.type === cloud.backend && inFiles.absent.length === 0 && isPlain(toBackend)) {
        place = { file: backend.file, line: backend.line };
      } else if (uses[0] && !code.isPartial && code.doubtful.length === 0 && isPlain(settings)) {
        place = uses[0].file.placeOf(uses[0].block.line);
      }
      if (!place) return [];
      return problem(place, `Nothing signs in to ${cloud.name}.`, {
        rule: `${cloud.setting}: { ${cloud.fields} }`,
        advice: [`Give each account a rule of its own. To sign in another way, write ${HOOK}/action.yml.`],
      });
    });
    return [...found, ...unsigned];
  };
}
