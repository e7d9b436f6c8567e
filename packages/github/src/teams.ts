import type { GitHub } from './client.ts';
import { GitHubError, ifFound } from './errors.ts';

/** The logins in `@org/team`. Undefined where the token may not see them, as the workflow's own never may. */
export async function teamMembers({ octokit }: GitHub, team: string): Promise<string[] | undefined> {
  const [org = '', slug = ''] = team.slice(1).split('/');
  try {
    const members = octokit.paginate(octokit.rest.teams.listMembersInOrg, { org, team_slug: slug, per_page: 100 });
    return (await ifFound(members))?.map(({ login }) => login);
  } catch (error) {
    if (error instanceof GitHubError && error.isForbidden) return undefined;
    throw error;
  }
}
