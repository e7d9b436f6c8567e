import { unique } from '#core/collections';
import { code, joined, paragraph, type Block, type Inline } from '#core/document';
import { shortened } from '#core/words';
import { toolOf, type Tool } from '#terraform/run/tool';
import type { Account } from '#terraform/states/accounts';
import { filledIn } from '#terraform/states/placeholders';
import type { State } from '#terraform/states/state';
import { variablesOf, type PlannedState } from './commands.ts';

const MOST_ACCOUNTS = 6;
const PROGRAMS: Record<Tool, string> = { terraform: 'Terraform', tofu: 'OpenTofu' };

/** How the state was planned, and what its commands need from whoever pastes them. */
export function setupOf(planned: PlannedState, defaultTool: Tool, hasCommands = true): Block[] {
  const { state, report, code: written } = planned;
  const { toolVersion, terragruntVersion } = report;
  const programs = [
    ...(toolVersion ? [`${PROGRAMS[report.tool ?? toolOf(state, defaultTool)]} ${shortened(toolVersion, 50)}`] : []),
    ...(terragruntVersion ? [`Terragrunt ${shortened(terragruntVersion, 50)}`] : []),
  ];
  const [signIns, inCode] = [signInsOf(state), written?.accounts ?? []];
  const needed = hasCommands ? unique(variablesOf(planned).flatMap(({ from }) => from ?? [])) : [];
  const sentences = [
    programs.length > 0 && `Planned with ${programs.join(' and ')}.`,
    signIns.length > 0
      ? ['The plan signs in with ', listed(signIns), '. Use your own access there.']
      : inCode.length > 0 && ['The code names ', listed(inCode), '.'],
    needed.length > 0 && ['The commands stop unless you have set ', joined(needed.map(code)), '.'],
  ].filter((sentence) => sentence !== false);
  return sentences.length > 0 ? [paragraph(joined(sentences, ' '))] : [];
}

function listed(accounts: readonly Account[]): Inline {
  return joined(accounts.slice(0, MOST_ACCOUNTS).map(({ kind, name }) => [`the ${kind} `, code(shortened(name, 200))]));
}

function signInsOf(state: State): Account[] {
  const { aws, gcp, azure } = state.settings;
  const names = {
    role: aws?.role,
    'service account': gcp?.serviceAccount,
    'identity provider': gcp?.serviceAccount ? undefined : gcp?.workloadIdentityProvider,
    'Azure client': azure?.clientId,
    subscription: azure?.subscriptionId,
  };
  return Object.entries(names).flatMap(([kind, name]) => (name ? { kind, name: filledIn(name, state) } : []));
}
