import { botOf } from '#bots/bots';
import { handling, UserError } from '#core/errors';
import type { Log } from '#core/log';
import { discardedHeads, hasOurTrailer, recentCommits, type PastCommit } from '#github/commits';
import { GitHubError } from '#github/errors';
import type { PullRequestRun } from './open.ts';

// More than a person is likely to cause by asking the bot to retry.
const MOST_REPEATS = 3;

/**
 * Refuses to commit on top of files that we have repaired before, where that was undone again and again.
 * A rebase onto a newer base and a newer version both give other files, so neither counts.
 */
export async function refuseLoop({ github, pullRequest, head }: PullRequestRun, log: Log): Promise<void> {
  const orNothing = handling(GitHubError, (error): PastCommit[] => {
    log.warning(`The pull request's history could not be read, so a loop with the bot may go unseen. ${error.message}`);
    return [];
  });
  const kept = await recentCommits(github, pullRequest.number).catch(orNothing);
  const tree = kept.find(({ sha }) => sha === head)?.tree;
  if (tree === undefined) return;

  const discarded = await discardedHeads(github, pullRequest.number).catch(orNothing);
  const repeats = [...kept, ...discarded].filter(
    ({ message, parent }) => parent?.tree === tree && hasOurTrailer(message),
  ).length;
  if (repeats < MOST_REPEATS) return;
  throw new UserError(
    `steadystate and ${pullRequest.author} keep overwriting each other: our commit was undone ${repeats} times, ` +
      'each time back to the same files. Nothing was committed. Stop one of them from writing those files: ' +
      `${botOf(pullRequest).howToStopOverwriting}. ` +
      'Commits resume once the branch is rebased onto a newer base or otherwise changes.',
  );
}
