import * as v from 'valibot';
import { checkLength, invalid, notFound } from '../errors.ts';
import type { Context } from '../http/gateway.ts';
import type { Reply } from '../http/reply.ts';
import { isGranted, requireGrant, requireWrite, type Caller, type Level, type Scope } from '../model/accounts.ts';
import { editIssue, ensureLabel } from '../model/issues.ts';
import type { Issue } from '../model/records.ts';
import { includesName, issueFor, LABEL_NAMES, scopeOf } from './issues.ts';
import { bodyOf, created, ok, page, type Routes } from './route.ts';
import { labelJson } from './shapes.ts';

export const labelRoutes: Routes = {
  'GET ~/labels': (context) => {
    const { hub, caller } = context;
    requireGrant(caller, eitherScope(caller, 'read'), 'read');
    return page(context, [...hub.labels.keys()].sort(), (name) => labelJson(hub, name));
  },

  'GET ~/labels/{name}': ({ hub, caller }, name) => {
    requireGrant(caller, eitherScope(caller, 'read'), 'read');
    if (!hub.labels.has(name.toLowerCase())) throw notFound();
    return ok(labelJson(hub, name));
  },

  'POST ~/labels': (context) => {
    const { hub, caller } = context;
    requireWrite(caller, eitherScope(caller, 'write'));
    const label = bodyOf(context, {
      name: v.string(),
      color: v.optional(v.string(), 'ededed'),
      description: v.nullish(v.string(), null),
    });
    checkLength('Label', 'name', label.name, 50);
    checkLength('Label', 'description', label.description, 100);
    if (!/^[\da-f]{6}$/i.test(label.color)) throw invalid('Label', 'color');
    if (hub.labels.has(label.name.toLowerCase())) throw invalid('Label', 'name', { code: 'already_exists' });
    Object.assign(ensureLabel(hub, label.name), label);
    return created(labelJson(hub, label.name));
  },

  'POST ~/issues/{number}/labels': (context, number) => {
    const issue = issueFor(context, number, 'write');
    return setLabels(context, issue, [...issue.labels, ...bodyOf(context, { labels: LABEL_NAMES }).labels]);
  },

  'DELETE ~/issues/{number}/labels/{name}': (context, number, name) => {
    const issue = issueFor(context, number, 'write');
    if (!includesName(issue.labels, name)) throw notFound('Label does not exist');
    return setLabels(
      context,
      issue,
      issue.labels.filter((label) => !includesName([name], label)),
    );
  },
};

/** The repository's labels are open to the permission for issues and to the one for pull requests. */
function eitherScope(caller: Caller, level: Level): Scope {
  return isGranted(caller, 'issues', level) ? 'issues' : 'pull-requests';
}

function setLabels({ hub, caller }: Context, issue: Issue, labels: string[]): Reply {
  requireWrite(caller, scopeOf(issue));
  editIssue(hub, issue, caller.account.login, { labels });
  return ok(issue.labels.map((name) => labelJson(hub, name)));
}
