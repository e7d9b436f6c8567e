import { readConfig, type Config } from '#core/config';
import type { Git } from '#core/git';
import { treeAt } from '#core/history';
import { memoized, memoizedWeakly } from '#core/memoized';
import { workTree, type Tree } from '#core/tree';
import { readLayout, type Layout } from '#terraform/states/layout';

export interface Snapshot {
  tree: Tree;
  config: Config;
  layout: Layout;
}

/** The repository at a commit, read once for each job. Outside git, it is the folder as it is. */
export const snapshotsOf = memoizedWeakly((git: Git) =>
  memoized(async (commit: string): Promise<Snapshot> => {
    const tree = git.isRepository ? await treeAt(git, commit) : workTree(git);
    const config = await readConfig(tree);
    return { tree, config, layout: await readLayout(tree, config) };
  }),
);
