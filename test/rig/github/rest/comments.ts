import * as v from 'valibot';
import { notFound } from '../errors.ts';
import type { Context } from '../http/gateway.ts';
import type { Hub } from '../model/hub.ts';
import { addComment, editComment } from '../model/issues.ts';
import { notifyMentions } from '../model/notifications.ts';
import type { Comment, Issue } from '../model/records.ts';
import { issueFor, requireAuthorOrWriter } from './issues.ts';
import { bodyOf, created, NO_CONTENT, ok, page, type Routes } from './route.ts';
import { authorJson, webUrl } from './shapes.ts';

const BODY = { body: v.string() };

export const commentRoutes: Routes = {
  'GET ~/issues/{number}/comments': (context, number) => {
    const issue = issueFor(context, number, 'read');
    const { since } = context.call.query;
    const comments = issue.comments.filter(({ updatedAt }) => !since || Date.parse(updatedAt) >= Date.parse(since));
    return page(context, comments, (comment) => commentJson(context.hub, issue, comment));
  },

  'POST ~/issues/{number}/comments': (context, number) => {
    const { hub, caller } = context;
    const issue = issueFor(context, number, 'write');
    const comment = addComment(hub, issue, caller.account.login, bodyOf(context, BODY).body);
    notifyMentions(hub, caller, issue, comment.body);
    return created(commentJson(hub, issue, comment));
  },

  'PATCH ~/issues/comments/{id}': (context, id) => {
    const { issue, comment } = editableComment(context, Number(id));
    const before = comment.body;
    editComment(context.hub, issue, comment, bodyOf(context, BODY).body);
    notifyMentions(context.hub, context.caller, issue, comment.body, before);
    return ok(commentJson(context.hub, issue, comment));
  },

  'DELETE ~/issues/comments/{id}': (context, id) => {
    const { issue, comment } = editableComment(context, Number(id));
    issue.comments.splice(issue.comments.indexOf(comment), 1);
    return NO_CONTENT;
  },
};

function editableComment(context: Context, id: number): { issue: Issue; comment: Comment } {
  for (const { number, comments } of context.hub.issues) {
    const comment = comments.find((candidate) => candidate.id === id);
    if (!comment) continue;
    requireAuthorOrWriter(context, comment.author);
    return { issue: issueFor(context, number, 'write'), comment };
  }
  throw notFound();
}

export function commentJson(hub: Hub, issue: Issue, { id, author, body, createdAt, updatedAt }: Comment) {
  const link = `${webUrl(hub, issue)}#issuecomment-${id}`;
  return { id, html_url: link, body, ...authorJson(hub, author), created_at: createdAt, updated_at: updatedAt };
}
