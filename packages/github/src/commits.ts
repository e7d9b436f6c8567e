import * as v from 'valibot';
import type { FileEdit } from '#core/edits';
import type { GitHub } from './client.ts';
import { repeatable } from './create-once.ts';
import { GitHubError, needing } from './errors.ts';

export interface NewCommit {
  branch: string;
  /** The commit that the files were made from. GitHub refuses if the branch has moved on. */
  parent: string;
  message: string;
  files: readonly FileEdit[];
}

const MUTATION = `mutation ($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}`;

const answerSchema = v.object({ createCommitOnBranch: v.object({ commit: v.object({ oid: v.string() }) }) });

/** Makes one commit, which GitHub signs. Undefined if the branch has moved. */
export async function commitFiles(github: GitHub, commit: NewCommit): Promise<string | undefined> {
  const [headline, ...body] = commit.message.split('\n');
  const input = {
    branch: {
      repositoryNameWithOwner: `${github.repository.owner}/${github.repository.repo}`,
      branchName: commit.branch,
    },
    expectedHeadOid: commit.parent,
    message: { headline, body: body.join('\n').trim() },
    fileChanges: {
      additions: commit.files.map(({ path, text }) => ({ path, contents: Buffer.from(text).toString('base64') })),
    },
  };
  try {
    // Pinned to its parent, it cannot happen twice.
    const answer = await needing(
      'contents: write',
      repeatable(github, () => github.mutate(MUTATION, input)),
    );
    return v.parse(answerSchema, answer).createCommitOnBranch.commit.oid;
  } catch (error) {
    if (error instanceof GitHubError && error.mentions('expected branch to point to')) return undefined;
    throw error;
  }
}
