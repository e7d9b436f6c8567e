import * as v from 'valibot';
import { notFound, unprocessable } from '../errors.ts';
import { changedFiles } from '../git/compare.ts';
import type { Context } from '../http/gateway.ts';
import { requireGrant, requireWrite, type Level } from '../model/accounts.ts';
import type { Hub } from '../model/hub.ts';
import { editIssue, record } from '../model/issues.ts';
import { merge } from '../model/merging.ts';
import { addReview, openPullRequest, updateBranch } from '../model/pulls.ts';
import type { MergeMethod, PullRequest, Review } from '../model/records.ts';
import { mergeState, readMergeState } from '../model/requirements.ts';
import { listed, requireAuthorOrWriter, TEXT_AND_STATE } from './issues.ts';
import { bodyOf, created, ok, page, type Routes } from './route.ts';
import { authorJson, commitJson, pullJson, pullSummaryJson } from './shapes.ts';

const REVIEW_STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' } as const;

export const pullRoutes: Routes = {
  'GET ~/pulls': (context) => {
    const { hub, caller, call } = context;
    requireGrant(caller, 'pull-requests', 'read');
    const { head, base } = call.query;
    // GitHub ignores a `head` that names no owner.
    const pulls = hub.pulls.filter(
      (pull) =>
        (!head?.includes(':') || head === `${pull.fork ?? hub.owner}:${pull.branch}`) && (!base || base === pull.base),
    );
    return page(context, listed(context, pulls), (pull) => pullSummaryJson(hub, pull));
  },

  'POST ~/pulls': (context) => {
    const { hub, caller } = context;
    requireWrite(caller, 'pull-requests');
    const { head, base, title, body } = bodyOf(context, {
      head: v.string(),
      base: v.string(),
      title: v.string(),
      body: v.optional(v.string()),
    });
    const [from, into] = [hub.git.find(`refs/heads/${head}`), hub.git.find(`refs/heads/${base}`)];
    if (!from || !into) throw unprocessable(`${from ? 'base' : 'head'} is invalid`);
    if (hub.git.commitsBetween(into.sha, from.sha).length === 0)
      throw unprocessable(`No commits between ${base} and ${head}`);
    if (hub.openPulls().some((pull) => !pull.fork && pull.branch === head && pull.base === base))
      throw unprocessable(`A pull request already exists for ${hub.owner}:${head}.`);
    const pull = openPullRequest(hub, { branch: head, base, title, body, as: caller.account.login });
    return created(pullJson(hub, pull, mergeState(hub, pull)));
  },

  'GET ~/commits/{sha}/pulls': (context, sha) => {
    const { hub, caller } = context;
    requireGrant(caller, 'pull-requests', 'read');
    const pulls = hub.pulls.filter(
      ({ state, merged, merge, baseSha, headSha }) =>
        merge?.sha === sha ||
        ((state === 'open' || merged) && hub.git.commitsBetween(baseSha, headSha).some((commit) => commit.sha === sha)),
    );
    return page(context, pulls, (pull) => pullSummaryJson(hub, pull));
  },

  'GET ~/pulls/{number}': (context, number) => {
    const pull = pullFor(context, number, 'read');
    return ok(pullJson(context.hub, pull, readMergeState(context.hub, pull)));
  },

  'PATCH ~/pulls/{number}': (context, number) => {
    const { hub, caller } = context;
    const pull = pullFor(context, number, 'write');
    requireAuthorOrWriter(context, pull.author);
    editIssue(hub, pull, caller.account.login, bodyOf(context, TEXT_AND_STATE));
    return ok(pullJson(hub, pull, mergeState(hub, pull)));
  },

  'GET ~/pulls/{number}/files': (context, number) => {
    const { baseSha, headSha } = pullFor(context, number, 'read');
    const files = changedFiles(context.hub.git, baseSha, headSha).slice(0, 3000);
    return page(context, files, ({ path, previousPath, ...file }) => {
      return { ...file, filename: path, previous_filename: previousPath };
    });
  },

  'GET ~/pulls/{number}/commits': (context, number) => {
    const { hub } = context;
    const { baseSha, headSha } = pullFor(context, number, 'read');
    return page(context, hub.git.commitsBetween(baseSha, headSha).slice(0, 250), (commit) => commitJson(hub, commit));
  },

  'GET ~/pulls/{number}/reviews': (context, number) =>
    page(context, pullFor(context, number, 'read').reviews, (review) => reviewJson(context.hub, review)),

  'POST ~/pulls/{number}/reviews': (context, number) => {
    const { hub, caller } = context;
    const pull = pullFor(context, number, 'write');
    const {
      event,
      commit_id: sha,
      body,
    } = bodyOf(context, {
      event: v.optional(v.picklist(['APPROVE', 'REQUEST_CHANGES', 'COMMENT'])),
      commit_id: v.optional(v.string()),
      body: v.optional(v.string()),
    });
    const state = event ? REVIEW_STATES[event] : 'PENDING';
    return ok(reviewJson(hub, addReview(hub, pull, caller.account.login, { state, sha, body })));
  },

  'PUT ~/pulls/{number}/reviews/{id}/dismissals': (context, number, id) => {
    const { hub, caller } = context;
    requireWrite(caller, 'pull-requests');
    const pull = hub.pull(Number(number));
    const { message } = bodyOf(context, { message: v.string() });
    const review = pull.reviews.find((candidate) => candidate.id === Number(id));
    if (!review) throw notFound();
    if (review.state !== 'APPROVED' && review.state !== 'CHANGES_REQUESTED') {
      throw unprocessable(`Can not dismiss a ${review.state.toLowerCase()} pull request review`);
    }
    review.state = 'DISMISSED';
    const details = { dismissed_review: { review_id: review.id, dismissal_message: message } };
    record(hub, pull, caller.account.login, 'review_dismissed', details);
    return ok(reviewJson(hub, review));
  },

  'PUT ~/pulls/{number}/update-branch': (context, number) => {
    const { hub, caller } = context;
    const pull = pullFor(context, number, 'write');
    requireWrite(caller, 'contents');
    const { expected_head_sha: expected } = bodyOf(context, { expected_head_sha: v.optional(v.string()) });
    updateBranch(hub, pull, caller.account.login, expected);
    return { status: 202, body: { message: 'Updating pull request branch.', url: `${hub.webUrl}/pull/${number}` } };
  },

  'PUT ~/pulls/{number}/merge': (context, number) => {
    const { hub, caller } = context;
    requireWrite(caller, 'contents');
    const body = bodyOf(context, {
      sha: v.optional(v.string()),
      merge_method: v.optional(v.picklist(['merge', 'squash', 'rebase']), 'merge'),
      commit_title: v.optional(v.string()),
      commit_message: v.optional(v.string()),
    });
    const method = body.merge_method.toUpperCase() as MergeMethod;
    const request = { by: caller.account.login, method, headline: body.commit_title, body: body.commit_message };
    const { sha } = merge(hub, hub.pull(Number(number)), request, body.sha);
    return ok({ sha, merged: true, message: 'Pull Request successfully merged' });
  },
};

function pullFor({ hub, caller }: Context, number: string, level: Level): PullRequest {
  requireGrant(caller, 'pull-requests', level);
  return hub.pull(Number(number));
}

function reviewJson(hub: Hub, { id, author, state, sha, body, submittedAt }: Review) {
  return { id, ...authorJson(hub, author), state, body, commit_id: sha, submitted_at: submittedAt };
}
