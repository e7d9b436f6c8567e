import { groupBy } from '#core/collections';
import { callsAround, typeOf } from '../addresses/resources.ts';
import { UNKNOWN, withUnknowns } from './differences.ts';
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

/** What stands for the name, where a type has none and the cloud still allows only one such object. */
const IDENTITIES: Partial<Record<string, string[]>> = {
  aws_ec2_tag: ['resource_id', 'key'],
  aws_eks_access_entry: ['principal_arn'],
  aws_iam_openid_connect_provider: ['url'],
  aws_security_group_rule: ['security_group_id', 'type', 'protocol', 'from_port', 'to_port'],
};
const RULE_SOURCES = ['cidr_blocks', 'ipv6_cidr_blocks', 'prefix_list_ids', 'self', 'source_security_group_id'];

/** Nothing in a cloud stands behind these. */
const LOCAL_TYPES = /^(terraform_data$|(null|time|random|local|tls)_)/;
/** To create one of these where it exists already does no harm. */
const REPEATABLE_TYPES =
  /^(aws_iam_(role|user|group)_policy(_attachment)?|aws_ec2_tag|kubernetes_(\w+_data|labels|annotations|env))$/;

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

/** Whether it could do harm to create again what a change deletes, or else forgets. */
export function mayClash(address: string, isDeleted: boolean): boolean {
  const type = typeOf(address);
  return type !== undefined && !LOCAL_TYPES.test(type) && (isDeleted || !REPEATABLE_TYPES.test(type));
}

/** Finds where a plan creates what a change deletes or forgets: the same name in the cloud, or the same attachment. */
export function sameNameFinder(plan: Plan): (resource: ResourceChange) => string[] {
  const creations = plan.resource_changes.filter(({ change }) => change.actions.includes('create'));
  const places = new Set(creations.map(({ address }) => `${callsAround(address).at(-1) ?? ''} ${typeOf(address)}`));
  const created = groupBy(
    creations.flatMap(({ address, change }) => {
      const isNew = (type: string): boolean =>
        ['', ...callsAround(address)].some((call) => places.has(`${call} ${type}`));
      return named(address, withUnknowns(change.after, change.after_unknown), isNew) ?? [];
    }),
    ({ key }) => key,
  );
  return ({ address, change: { actions, before } }) => {
    const old = named(address, before);
    if (!old || !mayClash(address, actions.includes('delete'))) return [];
    // Terraform puts the halves of one replacement in order.
    const mayBeItself = attachesPolicyTo(address) !== undefined || actions.includes('forget');
    return (created.get(old.key) ?? [])
      .filter((one) => (mayBeItself || one.address !== address) && mayShareScope(old, one))
      .map((one) => one.address)
      .slice(0, MOST_ADDRESSES);
  };
}

/** `isNew` says whether the plan creates a resource of a type in the module of `address`, or in one around it. */
function named(address: string, values: unknown, isNew?: (type: string) => boolean): Named | undefined {
  const [type = '', holder] = [typeOf(address), attachesPolicyTo(address)];
  const own = type.startsWith('kubernetes_') ? member(member(values, 'metadata'), '0') : values;
  const read = (name: string): unknown => member(own, name);
  if (holder) {
    // A half that is unknown may be the old one, as when a data source is read late, unless a new one explains it.
    const scope = [read(holder), read('policy_arn')];
    const isOther = [holder, 'policy'].some((kind, half) => scope[half] === UNKNOWN && isNew?.(`aws_iam_${kind}`));
    return isOther ? undefined : { address, key: type, scope };
  }
  const name = IDENTITIES[type]?.map(read) ?? [namingAttributes(type).map(read).find(Boolean)];
  if (type === 'aws_security_group_rule') name.push(sourceOfRule(read));
  if (!name.every((part) => typeof part === 'string' || typeof part === 'number')) return undefined;
  const scope = SCOPES.flatMap(([types, attributes]) => (types.test(type) ? attributes.map(read) : []));
  return { address, key: JSON.stringify([type, ...name]), scope };
}

/** The provider computes the source group of a rule that has another kind of source. */
function sourceOfRule(read: (name: string) => unknown): string | undefined {
  const source = RULE_SOURCES.map((name) => [read(name)].flat().filter(Boolean)).find(({ length }) => length > 0);
  return source?.includes(UNKNOWN) ? undefined : source?.map(String).sort().join();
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
