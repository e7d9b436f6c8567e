import { unique } from '#core/collections';
import { isKnown } from '../hcl/evaluate.ts';
import { attributeOf, blocksOf, stringOf, type Body } from '../hcl/syntax.ts';
import type { RootCode } from './root-code.ts';

export interface Account {
  /** Such as `role` or `project`. */
  kind: string;
  name: string;
}

/** By provider, the arguments that say where it works. None of them holds a credential. */
const ARGUMENTS = new Map<string, Record<string, string>>([
  ['aws', { role_arn: 'role', allowed_account_ids: 'account', profile: 'profile' }],
  ['google', { project: 'project', impersonate_service_account: 'service account' }],
  ['azurerm', { subscription_id: 'subscription' }],
]);

/** Those that a root's providers name in literals. */
export function accountsIn({ modules }: RootCode): Account[] {
  const providers = modules.flatMap(({ body }) => (body ? blocksOf(body, 'provider') : []));
  return [...ARGUMENTS].flatMap(([provider, kinds]) => {
    const bodies = providers
      .filter(({ labels }) => labels[0] === provider)
      .flatMap((block) => [block, ...blocksOf(block, 'assume_role')]);
    return Object.entries(kinds).flatMap(([argument, kind]) =>
      unique(bodies.flatMap((body) => literalsOf(body, argument))).map((name) => ({ kind, name })),
    );
  });
}

function literalsOf(body: Body, argument: string): string[] {
  const value = attributeOf(body, argument);
  const items = value?.kind === 'list' ? value.items : [value];
  return items.flatMap((item) => stringOf(item) ?? []).filter((text) => text && isKnown(text));
}
