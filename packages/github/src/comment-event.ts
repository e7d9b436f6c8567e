import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import type { Environment } from '#core/process';

/** A new comment on an issue, as it was first written. */
export interface NewComment {
  id: number;
  /** Anyone's text. Keep it out of every message. */
  body: string;
  author: string;
  isByPerson: boolean;
  issue: { number: number; url: string };
}

const payloadSchema = v.object({
  action: v.literal('created'),
  comment: v.object({ id: v.number(), body: v.string(), user: v.object({ login: v.string(), type: v.string() }) }),
  issue: v.object({ number: v.number(), html_url: v.string(), pull_request: v.optional(v.null()) }),
});

/** Undefined for any other event: an edit, say, or a comment on a pull request. */
export function readNewComment({
  GITHUB_EVENT_NAME: name,
  GITHUB_EVENT_PATH: file,
}: Environment): NewComment | undefined {
  if (name !== 'issue_comment' || !file) return undefined;
  const payload = v.safeParse(v.pipe(v.string(), v.parseJson(), payloadSchema), readFileSync(file, 'utf8'));
  if (!payload.success) return undefined;
  const { comment, issue } = payload.output;
  return {
    id: comment.id,
    body: comment.body,
    author: comment.user.login,
    isByPerson: comment.user.type === 'User',
    issue: { number: issue.number, url: issue.html_url },
  };
}
