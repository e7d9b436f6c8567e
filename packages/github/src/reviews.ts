import type { GitHub } from './client.ts';
import { createOnce } from './create-once.ts';
import { needing } from './errors.ts';

export interface Review {
  id: number;
  author: string;
  authorIsBot: boolean;
  /** APPROVED, CHANGES_REQUESTED or DISMISSED. */
  state: string;
  commit: string | null;
  body: string;
}

/** Oldest first, without those that only comment. */
export async function listReviews({ octokit, repository }: GitHub, number: number): Promise<Review[]> {
  const pages = octokit.paginate(octokit.rest.pulls.listReviews, { ...repository, pull_number: number, per_page: 100 });
  return (await needing('pull-requests: read', pages)).flatMap(({ id, user, state, commit_id: commit, body }) => {
    if (!user || state === 'COMMENTED' || state === 'PENDING') return [];
    return [{ id, author: user.login, authorIsBot: user.type === 'Bot', state, commit, body }];
  });
}

/** The approvals of this very commit that their authors have not taken back. */
export function approvalsOf(reviews: readonly Review[], commit: string): Review[] {
  const lastWords = new Map(reviews.map((review) => [review.author, review]));
  return [...lastWords.values()].filter((review) => review.state === 'APPROVED' && review.commit === commit);
}

/** Names the commit, since GitHub would otherwise approve whichever is newest. */
export async function approve(github: GitHub, number: number, commit: string, body: string): Promise<void> {
  const request = { ...github.repository, pull_number: number, commit_id: commit, event: 'APPROVE', body } as const;
  const approving = createOnce<unknown>(
    github,
    () => github.octokit.rest.pulls.createReview(request),
    async () => approvalsOf(await listReviews(github, number), commit).find((review) => review.body === body),
  );
  await needing('pull-requests: write', approving);
}

export async function dismiss(github: GitHub, number: number, review: Review, message: string): Promise<void> {
  const request = { ...github.repository, pull_number: number, review_id: review.id, message };
  await needing('pull-requests: write', github.octokit.rest.pulls.dismissReview(request));
}
