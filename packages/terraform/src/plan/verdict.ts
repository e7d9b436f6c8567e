import { withoutInstanceKeys } from '../addresses/resources.ts';
import { changesOf } from './changes.ts';
import type { Disclosure } from './details.ts';
import type { Plan } from './plan-json.ts';
import type { PlanError, Report } from './report.ts';
import { configuredResources, priorAddresses } from './resources.ts';

/** What one plan says, with its values left behind. */
export interface Judgement extends Pick<
  Report,
  | 'verdict'
  | 'changes'
  | 'partial'
  | 'emptyState'
  | 'error'
  | 'excluded'
  | 'tool'
  | 'toolVersion'
  | 'terragruntVersion'
  | 'unlocked'
  | 'workspaces'
> {
  loadedModules?: string[];
  /** The value of `path.cwd`. */
  workingDirectory?: string;
  /** Whether the state held any resource. */
  hasResources?: boolean;
}

export function judgePlan(plan: Plan, disclosure: Disclosure = {}): Judgement {
  const toolVersion = plan.terraform_version;
  if (plan.errored) {
    return { ...failure({ phase: 'plan', summary: 'The plan stopped at an error. See its log.' }), toolVersion };
  }
  const prior = priorAddresses(plan);
  const changes = changesOf(plan, disclosure);
  const partial = plan.complete === false || skipsResources(plan, prior);
  const found = { changes, toolVersion, hasResources: prior.length > 0 || plan.resource_drift.length > 0 };
  const emptyState = !found.hasResources && createsAll(plan);
  if (changes.length > 0)
    return { verdict: 'changes', ...found, ...(partial && { partial }), ...(emptyState && { emptyState }) };
  return { verdict: partial ? 'incomplete' : 'no-changes', ...found };
}

export function failure(error: PlanError): Judgement {
  return { verdict: 'error', changes: [], error };
}

function createsAll({ resource_changes: changes }: Plan): boolean {
  const actions = changes.flatMap(({ change }) => change.actions).filter((action) => !/read|open/.test(action));
  return actions.length > 0 && actions.every((action) => action === 'create');
}

/** A full plan has an entry for every resource, if only a no-op. One made with -target or -refresh-only has not. */
function skipsResources(plan: Plan, prior: readonly string[]): boolean {
  const planned = new Set(plan.resource_changes.map(({ address }) => address));
  const configured = configuredResources(plan);
  const drifted = plan.resource_drift
    .map(({ address }) => address)
    .filter((address) => configured.has(withoutInstanceKeys(address)));
  return [...prior, ...drifted].some((address) => !planned.has(address));
}
