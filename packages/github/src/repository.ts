import type { Git } from '#core/git';
import type { Environment } from '#core/process';

export interface Repository {
  owner: string;
  repo: string;
}

export function parseRepository(name: string): Repository | undefined {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(name) ?? [];
  return owner && repo ? { owner, repo } : undefined;
}

/** The repository that the environment names, or else the one that `origin` points to. */
export async function currentRepository(env: Environment, git: Git): Promise<Repository | undefined> {
  if (env.GITHUB_REPOSITORY) return parseRepository(env.GITHUB_REPOSITORY);
  const origin = (await git.attempt(['remote', 'get-url', 'origin'])).stdout.toString().trim();
  const [, name = ''] = /^(?:(?:https?|ssh):\/\/[^/]+\/|[^/@]+@[^/:]+:)(.+?)(?:\.git)?\/?$/.exec(origin) ?? [];
  return parseRepository(name);
}
