import { notFound } from '../errors.ts';
import { inaccessible, isAssignable, requireGrant } from '../model/accounts.ts';
import { NO_CONTENT, ok, page, type Routes } from './route.ts';
import { userJson } from './shapes.ts';

export const accountRoutes: Routes = {
  'GET /user': ({ hub, caller }) => {
    if (caller.account.type === 'Bot') throw inaccessible(caller);
    return ok(userJson(hub, caller.account.login));
  },

  'GET /users/{login}': ({ hub }, login) => {
    if (!hub.accounts.find(login)) throw notFound();
    return ok(userJson(hub, login));
  },

  'GET /rate_limit': ({ limits, caller: { account } }) => {
    const core = limits.budget(account, 'core');
    return ok({ resources: { core, graphql: limits.budget(account, 'graphql') }, rate: core });
  },

  'GET /orgs/{org}/teams/{slug}/members': (context, org, slug) => {
    const { hub, caller } = context;
    requireGrant(caller, 'members', 'read');
    const members = hub.accounts.team(slug);
    if (!members || org.toLowerCase() !== hub.owner || caller.account.role === 'none') throw notFound();
    return page(context, members, ({ login }) => userJson(hub, login));
  },

  'GET ~/collaborators/{login}/permission': ({ hub }, login) => {
    const account = hub.accounts.find(login);
    if (!account) throw notFound(`${login} is not a user`);
    // An App's rights come from its installation: it is no collaborator.
    const role = account.type === 'Bot' ? 'none' : account.role;
    return ok({ permission: role, role_name: role === 'none' ? '' : role, user: userJson(hub, login) });
  },

  'GET ~/assignees': (context) => {
    const { hub } = context;
    return page(context, hub.accounts.all().filter(isAssignable), ({ login }) => userJson(hub, login));
  },

  'GET ~/assignees/{login}': ({ hub }, login) => {
    if (!isAssignable(hub.accounts.find(login))) throw notFound();
    return NO_CONTENT;
  },
};
