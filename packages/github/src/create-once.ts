import type { GitHub } from './client.ts';
import { GitHubError } from './errors.ts';

const ATTEMPTS = 5;

/** A write that got no clear answer may have happened. Look for its result before sending it again. */
export async function createOnce<Result>(
  github: GitHub,
  create: () => Promise<Result>,
  findCreated: () => Promise<Result | undefined>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await create();
    } catch (error) {
      if (!(error instanceof GitHubError) || !error.isTransient || attempt === ATTEMPTS) throw error;
    }
    await github.clock.sleep(attempt ** 2 * 500);
    const created = await findCreated();
    if (created !== undefined) return created;
  }
}

/** For a POST or a mutation that does no harm when it happens twice. */
export function repeatable<Result>(github: GitHub, write: () => Promise<Result>): Promise<Result> {
  return createOnce(github, write, () => Promise.resolve(undefined));
}
