import { ApiError, notFound } from '../errors.ts';
import { MODE, type Tree } from '../git/objects.ts';
import type { Commit } from '../git/repository.ts';
import type { Context } from '../http/gateway.ts';
import { canPush, isGranted, requireGrant } from '../model/accounts.ts';
import { appIdOf } from '../model/apps.ts';
import type { Hub } from '../model/hub.ts';
import { requiresReviews } from '../model/requirements.ts';
import { ok, page, type Routes } from './route.ts';
import { commitJson, repositoryJson } from './shapes.ts';

export const repositoryRoutes: Routes = {
  'GET ~': ({ hub, caller }) => {
    const { mergeMethods, autoMerge } = hub.settings;
    const push = canPush(caller.account) && isGranted(caller, 'contents', 'write');
    return ok({
      ...repositoryJson(hub),
      // GitHub shows the merge settings only to those who can write contents.
      ...(push && {
        allow_merge_commit: mergeMethods.includes('MERGE'),
        allow_squash_merge: mergeMethods.includes('SQUASH'),
        allow_rebase_merge: mergeMethods.includes('REBASE'),
        allow_auto_merge: autoMerge,
      }),
    });
  },

  'GET ~/branches/{branch*}': ({ hub, caller }, name) => {
    requireGrant(caller, 'contents', 'read');
    const tip = hub.git.find(`refs/heads/${name}`);
    if (!tip) throw notFound('Branch not found');
    const classic = hub.rulesOf(name, 'classic');
    const contexts = classic?.requiredChecks ?? [];
    return ok({
      name,
      commit: commitJson(hub, tip),
      protected: hub.rulesOf(name) !== undefined,
      protection: {
        enabled: classic !== undefined,
        required_status_checks: {
          enforcement_level: contexts.length > 0 ? 'everyone' : 'off',
          contexts,
          checks: contexts.map((context) => ({ context, app_id: null })),
        },
      },
    });
  },

  'GET ~/rules/branches/{branch*}': (context, branch) => {
    const source = { ruleset_source_type: 'Repository', ruleset_source: context.hub.repository, ruleset_id: 1 };
    return page(context, rulesetRules(context.hub, branch), (rule) => ({ ...rule, ...source }));
  },

  'GET ~/rulesets/{id}': ({ hub, caller: { account } }, id) => {
    const { kind, pushers = [] } = hub.protection ?? {};
    if (kind !== 'ruleset' || id !== '1') throw notFound();
    const apps = pushers.map((login) => hub.accounts.get(login)).filter(({ type }) => type === 'Bot');
    const actors = apps.map((app) => ({ actor_id: appIdOf(app), actor_type: 'Integration', bypass_mode: 'always' }));
    return ok({
      id: 1,
      name: 'Rules',
      current_user_can_bypass: pushers.includes(account.login) ? 'always' : 'never',
      ...(account.role === 'admin' && { bypass_actors: actors }),
    });
  },

  'GET ~/git/ref/{ref*}': ({ hub, caller }, ref) => {
    requireGrant(caller, 'contents', 'read');
    const tip = hub.git.find(`refs/${ref}`);
    if (!tip) throw notFound();
    return ok({ ref: `refs/${ref}`, object: { type: 'commit', sha: tip.sha } });
  },

  'GET ~/commits': (context) => {
    const { hub, caller, call } = context;
    requireGrant(caller, 'contents', 'read');
    const commits = hub.git.log(call.query.sha ?? 'main', call.query.path);
    return page(context, commits, (commit) => commitJson(hub, commit));
  },

  'GET ~/commits/{ref*}': ({ hub, caller }, ref) => {
    requireGrant(caller, 'contents', 'read');
    return ok(commitJson(hub, commitAt(hub, ref)));
  },

  'GET ~/contents/{path*}': (context, path) => {
    requireGrant(context.caller, 'contents', 'read');
    const { tree } = context.hub.git.commit(context.call.query.ref ?? 'main');
    return ok(tree.has(path) ? fileJson(context, tree, path) : directoryJson(tree, path));
  },
};

export function commitAt(hub: Hub, ref: string): Commit {
  const commit = hub.git.find(ref);
  if (!commit) throw new ApiError(422, `No commit found for SHA: ${ref}`);
  return commit;
}

function rulesetRules(hub: Hub, branch: string): object[] {
  const rules = hub.rulesOf(branch, 'ruleset');
  if (!rules) return [];
  const checks = {
    strict_required_status_checks_policy: rules.requireUpToDate ?? false,
    required_status_checks: rules.requiredChecks?.map((context) => ({ context })),
  };
  const reviews = {
    required_approving_review_count: rules.requiredApprovals ?? 0,
    require_code_owner_review: rules.requireCodeOwnerReview ?? false,
    require_last_push_approval: rules.requireLastPushApproval ?? false,
    dismiss_stale_reviews_on_push: rules.dismissStaleReviews ?? false,
    required_review_thread_resolution: false,
  };
  return [
    { type: 'non_fast_forward' },
    ...(rules.requireLinearHistory ? [{ type: 'required_linear_history' }] : []),
    ...(rules.pushers ? [{ type: 'update' }] : []),
    ...(rules.requiredChecks?.length ? [{ type: 'required_status_checks', parameters: checks }] : []),
    ...(requiresReviews(rules) ? [{ type: 'pull_request', parameters: reviews }] : []),
    ...(hub.hasQueue(branch) ? [{ type: 'merge_queue', parameters: { merge_method: 'MERGE' } }] : []),
  ];
}

function fileJson({ hub, request }: Context, tree: Tree, path: string): unknown {
  const { mode, sha } = tree.get(path)!;
  const bytes = hub.git.objects.read(sha);
  if (request.headers.get('accept')?.includes('.raw')) return bytes;
  const file = { name: path.split('/').at(-1), path, sha, size: bytes.length };
  if (mode === MODE.symlink) return { ...file, type: 'symlink', target: bytes.toString() };
  // Past 1 MB, only the raw media type gives the content.
  if (bytes.length > 2 ** 20) return { ...file, type: 'file', encoding: 'none', content: '' };
  return { ...file, type: 'file', encoding: 'base64', content: bytes.toString('base64').replace(/.{1,60}/g, '$&\n') };
}

function directoryJson(tree: Tree, path: string): object[] {
  const prefix = path && `${path}/`;
  const inside = [...tree.keys()].filter((file) => file.startsWith(prefix));
  if (inside.length === 0) throw notFound();
  const names = [...new Set(inside.map((file) => file.slice(prefix.length).split('/')[0]!))].sort().slice(0, 1000);
  return names.map((name) => ({ name, path: prefix + name, type: tree.has(prefix + name) ? 'file' : 'dir' }));
}
