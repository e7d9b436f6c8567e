import * as v from 'valibot';
import { memoized } from '#core/memoized';
import type { GitHub } from './client.ts';
import { ifFound } from './errors.ts';

export const WORKFLOW_LOGIN = 'github-actions[bot]';

/** Whose token this is, as REST spells it. `GET /user` is closed to Apps and to the workflow's token. */
export async function ownLogin(github: GitHub): Promise<string> {
  const schema = v.object({ viewer: v.object({ login: v.string() }) });
  const { login } = (await github.query('query { viewer { login } }', {}, schema)).viewer;
  // GraphQL drops the suffix for other actors, and does not promise to keep it for the viewer.
  return github.isBot && !login.endsWith('[bot]') ? `${login}[bot]` : login;
}

export function sameLogin(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

export async function hasWriteAccess(github: GitHub, username: string): Promise<boolean> {
  const request = github.octokit.rest.repos.getCollaboratorPermissionLevel({ ...github.repository, username });
  // `permission` folds the maintain role into write.
  return ['admin', 'write'].includes((await ifFound(request))?.data.permission ?? 'none');
}

export function isAmong(login: string, logins: readonly string[]): boolean {
  return logins.some((other) => sameLogin(login, other));
}

/** Remembers GitHub's answer about each login or team. Their names are the same in any case. */
export function askedOnce<Answer>(ask: (name: string) => Promise<Answer>): (name: string) => Promise<Answer> {
  const answerFor = memoized(ask);
  return (name) => answerFor(name.toLowerCase());
}
