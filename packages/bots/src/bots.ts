import type { PullRequest } from '#github/pull-requests';

/** A service that proposes updates, and what the jobs need to know of its habits. */
export interface Bot {
  name: string;
  /** That of its hosted App. */
  login: string;
  /** Starts the names of its branches, unless its config says otherwise. */
  branchPrefix: string;
  /** How to make it leave the files that we commit as they are. */
  howToStopOverwriting: string;
}

const RENOVATE: Bot = {
  name: 'Renovate',
  login: 'renovate[bot]',
  branchPrefix: 'renovate/',
  howToStopOverwriting: 'in Renovate\'s config, set "rebaseWhen" to "conflicted" or "skipArtifactsUpdate" to true',
};

/** Every bot that the jobs know. Their logins are the default of the input "authors". */
export const BOTS: readonly Bot[] = [RENOVATE];

export function botOfBranch(branch: string): Bot | undefined {
  return BOTS.find(({ branchPrefix }) => branch.startsWith(branchPrefix));
}

/** Whose update this is. One that nothing identifies is from a self-hosted Renovate, whose names are its user's own. */
export function botOf({ author, head }: Pick<PullRequest, 'author' | 'head'>): Bot {
  return BOTS.find(({ login }) => login === author) ?? botOfBranch(head.branch) ?? RENOVATE;
}
