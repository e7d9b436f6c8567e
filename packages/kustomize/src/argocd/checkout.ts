import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { currentRepository, type Repository } from '#github/repository';
import { entryAt } from '../paths.ts';
import type { Source } from './applications.ts';

/** What the files on disk stand for. */
export interface Checkout {
  /** As `repositoryOf` gives it. */
  repository: string | undefined;
  revisions: ReadonlySet<string>;
  commit: string | undefined;
}

interface CheckoutInputs {
  repository: Repository | undefined;
  revisions: readonly string[];
}

/** `owner/name`, however the address is spelled. It leaves out the host, since Argo CD often reads from a mirror. */
export function repositoryOf(repoURL: string): string {
  const address = repoURL.toLowerCase().replace(/(\.git)?\/*$/, '');
  return address.split(/[/:]/).slice(-2).join('/').replace(/^.*@/, '');
}

export function isCheckedOut(revision: string, { revisions, commit }: Checkout): boolean {
  if (revisions.has(revision.replace(/^refs\/(heads|tags)\//, ''))) return true;
  return revision.length >= 7 && commit?.startsWith(revision) === true;
}

export async function describeCheckout(
  inputs: CheckoutInputs,
  sources: readonly Source[],
  context: JobContext,
): Promise<Checkout> {
  const { env, git } = context;
  const ask = async (...args: string[]): Promise<string[]> => (await git.attempt(args)).stdout.toString().split('\n');
  const [known, commit, refsHere, defaultBranch] = await Promise.all([
    inputs.repository ?? currentRepository(env, git),
    git.commitOf('HEAD'),
    ask('for-each-ref', '--points-at=HEAD', '--format=%(refname)'),
    ask('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'),
  ]);
  // A pull request stands for the branch that it will join, and any other branch for the default one.
  const destination = env.GITHUB_BASE_REF ? [env.GITHUB_BASE_REF] : defaultBranch;
  const names = [...refsHere, ...destination].map((ref) => ref.replace(/^refs\/(heads|tags|remotes\/origin)\//, ''));
  return {
    repository: known ? `${known.owner}/${known.repo}`.toLowerCase() : inferRepository(sources, context),
    revisions: new Set(['', 'HEAD', ...names, ...inputs.revisions]),
    commit,
  };
}

/** For a folder with no `origin`: the one repository whose paths are here. */
function inferRepository(sources: readonly Source[], { git, log }: JobContext): string | undefined {
  const present = sources.filter(({ path }) => path && entryAt(git.root, path)?.isFolder);
  const [only, ...others] = unique(present.map(({ repoURL }) => repositoryOf(repoURL)));
  if (others.length > 0) {
    throw new UserError('The Applications name several repositories. Say which this is with "repository".');
  }
  if (only) log.warning(`Nothing says which repository this is, so it is taken to be ${only}. Set "repository".`);
  return only;
}
