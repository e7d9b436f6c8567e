import * as v from 'valibot';
import { ApiError, NotModelled } from '../errors.ts';
import { requireGrant, requireWrite } from '../model/accounts.ts';
import { moveBranch, webCommit } from '../model/branches.ts';
import type { Hub } from '../model/hub.ts';
import { editIssue } from '../model/issues.ts';
import { pushRefusal } from '../model/requirements.ts';
import { bodyOf, created, NO_CONTENT, ok, type Routes } from './route.ts';

const refJson = (ref: string, sha: string) => ({ ref, object: { type: 'commit', sha } });

/** The git database. */
export const gitRoutes: Routes = {
  'GET ~/git/matching-refs/{ref*}': ({ hub, caller }, start) => {
    requireGrant(caller, 'contents', 'read');
    return ok(hub.git.refsUnder(`refs/${start}`).map((ref) => refJson(ref, hub.git.commit(ref).sha)));
  },

  'POST ~/git/trees': (context) => {
    const { hub, caller } = context;
    requireWrite(caller, 'contents');
    const entry = v.object({
      path: v.string(),
      mode: v.picklist(['100644', '100755']),
      type: v.literal('blob'),
      content: v.string(),
    });
    const body = bodyOf(context, { tree: v.array(entry), base_tree: v.optional(v.string()) });
    const base = body.base_tree === undefined ? new Map() : hub.git.trees.get(body.base_tree);
    if (!base) throw new ApiError(422, 'base_tree is not a valid tree oid');
    const files = body.tree.map(({ path, content, mode }) => [path, { content, executable: mode === '100755' }]);
    const tree = hub.git.objects.apply(base, Object.fromEntries(files));
    const sha = hub.git.objects.writeTree(tree);
    hub.git.trees.set(sha, tree);
    return created({ sha });
  },

  'POST ~/git/commits': (context) => {
    const { hub, caller } = context;
    requireWrite(caller, 'contents');
    const body = bodyOf(context, {
      message: v.string(),
      tree: v.string(),
      parents: v.optional(v.array(v.string()), []),
    });
    const tree = hub.git.trees.get(body.tree);
    if (!tree) throw new ApiError(422, 'Tree SHA does not exist');
    if (!body.parents.every((sha) => hub.git.find(sha)))
      throw new ApiError(422, 'Parent SHA does not exist or is not a commit object');
    return created({ sha: webCommit(hub, caller.account.login, { ...body, tree }) });
  },

  'POST ~/git/refs': (context) => {
    const { hub, caller } = context;
    requireWrite(caller, 'contents');
    const { ref, sha } = bodyOf(context, { ref: v.pipe(v.string(), v.regex(/^refs\/[^/]+\/./)), sha: v.string() });
    if (hub.git.find(ref)) throw new ApiError(422, 'Reference already exists');
    moveRef(hub, ref, sha, caller.account.login);
    return created(refJson(ref, sha));
  },

  'PATCH ~/git/refs/{ref*}': (context, name) => {
    const { hub, caller } = context;
    requireWrite(caller, 'contents');
    const { sha, force } = bodyOf(context, { sha: v.string(), force: v.optional(v.boolean(), false) });
    const tip = existing(hub, name);
    if (!force && hub.git.commitsBetween(sha, tip.sha).length > 0)
      throw new ApiError(422, 'Update is not a fast forward');
    moveRef(hub, `refs/${name}`, sha, caller.account.login);
    return ok(refJson(`refs/${name}`, sha));
  },

  'DELETE ~/git/refs/{ref*}': ({ hub, caller }, name) => {
    requireWrite(caller, 'contents');
    existing(hub, name);
    if (hub.rulesOf(name.replace(/^heads\//, ''))) throw new ApiError(422, 'Cannot delete this protected branch');
    for (const pull of hub.openPulls().filter(({ fork, branch }) => !fork && name === `heads/${branch}`))
      editIssue(hub, pull, caller.account.login, { state: 'closed' });
    hub.git.deleteRef(`refs/${name}`);
    return NO_CONTENT;
  },
};

function existing(hub: Hub, name: string) {
  const tip = hub.git.find(`refs/${name}`);
  if (!tip) throw new ApiError(422, 'Reference does not exist');
  return tip;
}

function moveRef(hub: Hub, ref: string, sha: string, login: string): void {
  if (hub.git.find(sha)?.sha !== sha) throw new ApiError(422, 'Object does not exist');
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  if (branch === undefined) return hub.git.setRef(ref, sha);
  const restricted = pushRefusal(hub, branch, login);
  if (restricted) throw new ApiError(422, restricted);
  if (hub.rulesOf(branch)) throw new NotModelled(422, 'Moving a protected branch');
  moveBranch(hub, branch, sha, login);
}
