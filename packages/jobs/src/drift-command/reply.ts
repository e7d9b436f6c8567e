import * as v from 'valibot';
import { link, paragraph, type Block } from '#core/document';
import type { JobContext } from '#core/job';
import { toMarkdown } from '#core/markdown';
import { sameLogin } from '#github/accounts';
import type { GitHub } from '#github/client';
import { addComment, editComment, listComments, type Comment } from '#github/comments';
import { unlessRefused } from '#github/errors';
import { WHOLE_BODY_BYTES, type Issue } from '#github/issues';
import { runUrlOf } from '#github/links';
import { markerReader, withMarker, type Marked, type MarkerFormat } from '#github/markers';

export interface Reply {
  blocks: Block[];
  /** The run did not get through. Running it again replaces this reply, where any other stands. */
  isFailure?: boolean;
}

/** The id of the comment that it answers. */
interface Answered {
  comment: number;
  failed: boolean;
}

const REPLY: MarkerFormat<Answered> = {
  name: 'reply',
  version: 1,
  schema: v.object({ comment: v.number(), failed: v.boolean() }),
};

/** A comment on one of our issues. */
export interface Thread {
  github: GitHub;
  issue: Issue;
  comment: number;
}

export const BROKE_OFF: Reply = {
  blocks: [paragraph('The plan job broke off with no result, so nothing was changed. Comment again to retry.')],
  isFailure: true,
};

export async function findReply({ github, issue, comment }: Thread): Promise<Marked<Comment, Answered> | undefined> {
  // The job that accepts a comment has the workflow's token, and must know the App's replies too.
  const ours = markerReader(github, REPLY, (login) => Promise.resolve(sameLogin(login, issue.author)));
  return (await ours(await listComments(github, issue.number))).find(({ data }) => data.comment === comment);
}

export async function postReply(
  thread: Thread,
  { blocks, isFailure = false }: Reply,
  isDryRun: boolean,
  { env }: JobContext,
): Promise<{ headline: string; details: Block[] }> {
  const { github, issue, comment } = thread;
  if (isDryRun) return { headline: 'Dry run: nothing was written.', details: blocks };
  const run = runUrlOf(github, env);
  const text = toMarkdown([...blocks, ...(run ? [paragraph(link('See the run', run))] : [])], WHOLE_BODY_BYTES);
  const body = withMarker(REPLY, { comment, failed: isFailure }, text);
  const earlier = (await findReply(thread))?.post;
  const write = async (): Promise<string> => {
    if (!earlier) await addComment(github, issue.number, body);
    else if (earlier.body !== body) await editComment(github, earlier.id, body);
    return `Replied on ${issue.url}${isFailure ? ' that the command did not get through' : ''}.`;
  };
  // Writers can comment on a locked issue, and an App cannot.
  const headline = await unlessRefused(write(), (error) => error.mentions('is locked'));
  return { headline: headline ?? `${issue.url} is locked, so the reply is only here.`, details: blocks };
}
