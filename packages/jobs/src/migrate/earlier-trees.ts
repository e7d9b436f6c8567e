import type { Change } from '#core/change';
import type { Git } from '#core/git';
import { commitTree, type Tree } from '#core/tree';

export const MAIN_BRANCHES = ['main', 'master', 'trunk', 'develop'];

/**
 * Where the versions before a raise may be, the likeliest first. With no change to go by, that is where this branch
 * left the main one, and then the last commit. Nothing is fetched.
 */
export async function earlierTrees(git: Git, change: Change | undefined): Promise<Tree[]> {
  if (change) return [change.before];
  const head = git.isRepository ? await git.commitOf('HEAD') : undefined;
  if (!head) return [];
  const answer = async (...args: string[]): Promise<string> => (await git.attempt(args)).stdout.toString().trim();
  const own = await answer('symbolic-ref', '--quiet', 'HEAD');
  // What one main branch has ahead of another may long be applied.
  const main = MAIN_BRANCHES.find((name) => own === `refs/heads/${name}`);
  const names = main
    ? [`refs/remotes/origin/${main}`]
    : ['HEAD', ...MAIN_BRANCHES].flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]);
  const others = (await answer('for-each-ref', '--format=%(refname)', ...names)).split('\n').filter(Boolean);
  // Of several, git gives the nearest. So a local branch that is behind origin's does no harm.
  const fork = others.length > 0 ? await answer('merge-base', head, ...others) : '';
  return (fork && fork !== head ? [fork, head] : [head]).map((commit) => commitTree(git, commit));
}

/** The last commits of this branch that changed any of the files, newest first. */
export async function treesChanging(git: Git, files: readonly string[]): Promise<Tree[]> {
  const paths = files.map((file) => `:(literal)${file}`);
  const { stdout } = await git.attempt(['rev-list', '--first-parent', '--max-count=100', 'HEAD', '--', ...paths]);
  return (stdout.toString().match(/\w+/g) ?? []).map((commit) => commitTree(git, commit));
}
