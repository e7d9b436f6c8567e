import { isObject } from '#core/collections';
import { placeInCall, typeOf } from '../addresses/resources.ts';
import type { Plan, ResourceChange } from '../plan/plan-json.ts';
import { sameNameFinder } from '../plan/same-names.ts';
import { isMarked, member } from '../plan/values.ts';

/** What a plan takes out of the state and leaves running. It holds addresses, and no value. */
export interface Forgotten {
  /** Nothing else in the plan needs these. */
  toDelete: string[];
  toKeep: { address: string; why: string }[];
}

interface Resource {
  address: string;
  type: string;
  /** Its id, name and ARN. */
  identities: string[];
  /** The strings among its values. */
  mentions: string[];
  /** What the plan creates under its name. To delete by that name would hit the live one. */
  createdAs?: string;
}

// They grant or open something for the resource that they name, which names none of them.
const ATTACHED =
  /_(attachment|association|assignment|rule|policy|permission|grant|member|membership|binding|route|alias)$|^aws_s3_bucket_/;
const AWS_AUTH = /\bkubernetes_config_map\w*\.aws_auth/;
const LABELS = ['tags', 'tags_all', 'description'];

/** Only within `calls`: what a person forgets elsewhere may be meant for another state. */
export function forgottenBy(plan: Plan, calls: readonly string[]): Forgotten {
  const isForgotten = ({ change }: ResourceChange): boolean => change.actions.includes('forget');
  const createdAs = sameNameFinder(plan);
  const forgotten = plan.resource_changes.filter(isForgotten).map((one) => ({
    ...resourceOf(one.previous_address ?? one.address, one.change.before),
    createdAs: createdAs(one)[0],
  }));
  const managed = [
    ...plan.resource_changes.filter(({ change }) => change.after).map(managedResource),
    ...Object.entries(plan.output_changes).map(([name, { after }]) => resourceOf(`output.${name}`, { after })),
  ];
  const isOwn = ({ address }: Resource): boolean => calls.some((call) => placeInCall(call, address));
  const own = forgotten.filter(isOwn);
  const kept = keptAmong(own, [...managed, ...forgotten.filter((one) => !isOwn(one))]);
  const whyKept = (resource: Resource): string | undefined =>
    AWS_AUTH.test(resource.address) ? 'Nodes and people reach the cluster through it.' : kept.get(resource);
  return {
    toDelete: own.filter((resource) => !whyKept(resource)).map(({ address }) => address),
    toKeep: own.flatMap((resource) => {
      const why = whyKept(resource);
      return why ? { address: resource.address, why } : [];
    }),
  };
}

/** What stays keeps what it uses and what is attached to it, and those keep more in turn. */
function keptAmong(forgotten: readonly Resource[], staying: readonly Resource[]): Map<Resource, string> {
  const kept = new Map<Resource, string>();
  for (const one of forgotten) if (one.createdAs) kept.set(one, `The plan creates ${one.createdAs} under its name.`);
  const pending = [...staying, ...kept.keys()];
  for (const holder of pending) {
    for (const resource of forgotten.filter((one) => !kept.has(one))) {
      // A rule between a managed group and a forgotten one goes with the forgotten one.
      const isAttached =
        ATTACHED.test(resource.type) &&
        uses(resource, holder) &&
        (kept.has(holder) || !forgotten.some((other) => other.type === holder.type && uses(resource, other)));
      const isUsed = uses(holder, resource) && (kept.has(holder) || !onlyEchoesRule(holder, resource, forgotten));
      if (!isAttached && !isUsed) continue;
      kept.set(resource, isAttached ? `It is attached to ${holder.address}.` : `${holder.address} uses it.`);
      pending.push(resource);
    }
  }
  return kept;
}

/** A security group lists all its rules, also a forgotten one that admits a forgotten group. */
function onlyEchoesRule(holder: Resource, named: Resource, forgotten: readonly Resource[]): boolean {
  const joinsThem = (rule: Resource): boolean => ATTACHED.test(rule.type) && uses(rule, holder) && uses(rule, named);
  return holder.type === named.type && forgotten.some(joinsThem);
}

/** An ARN also counts inside a longer text, such as a policy. */
function uses(user: Resource, used: Resource): boolean {
  return used.identities.some((identity) =>
    user.mentions.some((text) => text === identity || (identity.startsWith('arn:') && text.includes(identity))),
  );
}

/** Where an update leaves a value open until the apply, it may well stay as it is. */
function managedResource({ address, change }: ResourceChange): Resource {
  const { before, after, after_unknown: unknown } = change;
  const isOpen = (name: string): boolean => isMarked(member(unknown, name));
  const open = Object.entries(isObject(before) ? before : {}).filter(([name]) => isOpen(name));
  const resource = resourceOf(address, after);
  return { ...resource, mentions: [...resource.mentions, ...resourceOf(address, Object.fromEntries(open)).mentions] };
}

function resourceOf(address: string, values: unknown): Resource {
  const attributes = isObject(values) ? values : {};
  return {
    address,
    type: typeOf(address) ?? '',
    identities: stringsIn([attributes.id, attributes.name, attributes.arn]),
    mentions: stringsIn(Object.entries(attributes).flatMap(([name, value]) => (LABELS.includes(name) ? [] : [value]))),
  };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
