import { closedUrl } from './environment.ts';
import type { FakeGitHub } from './github/fake-github.ts';

/** The runner's variables that say where GitHub is. With no stand-in, it is at an address that refuses connections. */
export async function githubEnv(github: FakeGitHub | undefined): Promise<Record<string, string>> {
  const url = github?.url ?? (await closedUrl());
  const repository = github?.repository ?? 'acme/infrastructure';
  return {
    GITHUB_API_URL: url,
    GITHUB_GRAPHQL_URL: `${url}/graphql`,
    GITHUB_SERVER_URL: url,
    GITHUB_REPOSITORY: repository,
    GITHUB_REPOSITORY_OWNER: repository.slice(0, repository.indexOf('/')),
  };
}
