import { groupBy } from '#core/collections';
import { typeOf } from '../addresses/resources.ts';
import { withUnknowns } from './differences.ts';
import type { Plan, ResourceChange } from './plan-json.ts';
import { member } from './values.ts';

const MOST_ADDRESSES = 10;

/**
 * What a name is unique within, by type. A missing one gives a false alarm, but a wrong one a false pass: `role` tells
 * two inline policies apart, and not two functions.
 */
const SCOPES: [types: RegExp, attributes: string[]][] = [
  [/^aws_/, ['region', 'cluster_name', 'api_id', 'rest_api_id', 'user_pool_id', 'event_bus_name']],
  [/^aws_iam_(role|user|group)_policy$/, ['role', 'user', 'group']],
  [/^aws_security_group$/, ['vpc_id']],
  [/^aws_ecs_service$/, ['cluster']],
  [/^aws_lambda_alias$/, ['function_name']],
  [/_record(_set)?$/, ['zone_id', 'zone_name', 'managed_zone', 'type', 'set_identifier']],
  [/^google_(?!storage_bucket$)/, ['project', 'region', 'zone', 'location', 'cluster']],
  [/^azurerm_/, ['resource_group_name']],
  [/^(kubernetes|helm)_/, ['namespace']],
];

interface Named {
  address: string;
  /** Its type and its name. */
  key: string;
  scope: unknown[];
}

/** Whose policy a resource attaches, if it is such an attachment. */
export function attachesPolicyTo(address: string): string | undefined {
  return /^aws_iam_(role|user|group)_policy_attachment$/.exec(typeOf(address) ?? '')?.[1];
}

/** Finds where a plan creates what a change deletes or forgets: the same name in the cloud, or the same attachment. */
export function sameNameFinder(plan: Plan): (resource: ResourceChange) => string[] {
  const created = groupBy(
    plan.resource_changes
      .filter(({ change }) => change.actions.includes('create'))
      .flatMap(({ address, change }) => named(address, withUnknowns(change.after, change.after_unknown)) ?? []),
    ({ key }) => key,
  );
  return ({ address, change: { actions, before } }) => {
    const [old, isAttachment] = [named(address, before), attachesPolicyTo(address) !== undefined];
    // To attach what is still attached does no harm.
    if (!old || (isAttachment && !actions.includes('delete'))) return [];
    // Terraform puts the halves of one replacement in order.
    const mayBeItself = isAttachment || actions.includes('forget');
    return (created.get(old.key) ?? [])
      .filter((one) => (mayBeItself || one.address !== address) && mayShareScope(old, one))
      .map((one) => one.address)
      .slice(0, MOST_ADDRESSES);
  };
}

function named(address: string, values: unknown): Named | undefined {
  const [type = '', holder] = [typeOf(address), attachesPolicyTo(address)];
  const own = type.startsWith('kubernetes_') ? member(member(values, 'metadata'), '0') : values;
  const read = (name: string): unknown => member(own, name);
  const name = holder ? [holder, 'policy_arn'].map(read) : [namingAttributes(type).map(read).find(Boolean)];
  if (!name.every((part) => typeof part === 'string')) return undefined;
  const scope = SCOPES.flatMap(([types, attributes]) => (types.test(type) ? attributes.map(read) : []));
  return { address, key: JSON.stringify([type, ...name]), scope };
}

/** The first that is set holds the name, as `fargate_profile_name` does for `aws_eks_fargate_profile`. */
function namingAttributes(type: string): string[] {
  const nouns = type.split('_').map((_, index, words) => words.slice(index).join('_'));
  const ending = (suffix: string): string[] => nouns.map((noun) => `${noun}_${suffix}`);
  const special = type.endsWith('_bucket') ? ['bucket'] : [];
  return ['identifier', ...ending('identifier'), ...ending('name'), 'name', ...special, ...ending('id')];
}

/** A scope that is unknown until the apply may be the same. */
function mayShareScope(old: Named, created: Named): boolean {
  return created.scope.every((now, index) => {
    const was = old.scope[index];
    return typeof now !== 'string' || !now || !was || now === was;
  });
}
