import { readConfig, settingsLookup, type Settings } from '#core/config';
import { handling, UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import { memoized, memoizedWeakly } from '#core/memoized';
import { withSetupOf } from '#core/setup-settings';
import type { State } from '#terraform/states/state';
import { eventOf, resolvePullRequest, type PullRequestRange } from '../pull-request/context.ts';

/**
 * The state as it is run. A pull request must not choose its own role or secrets, so those are the base branch's.
 * `pull` is by default the event's.
 */
export async function withBaseSetup(state: State, context: JobContext, pull?: PullRequestRange): Promise<State> {
  const onBase = await baseSettingsOf(state, context, pull);
  return onBase ? { ...state, settings: withSetupOf(state.settings, onBase) } : state;
}

/** What the base branch's rules say of a state. Undefined outside a pull request and a merge queue. */
export async function baseSettingsOf(
  { path }: State,
  context: JobContext,
  pull?: PullRequestRange,
): Promise<Settings | undefined> {
  return (await baseRules(context)(pull ?? eventOf(context).pullRequest))?.(path);
}

type Rules = (directory: string) => Settings;

const baseRules = memoizedWeakly((context: JobContext) =>
  memoized((pull: PullRequestRange | undefined) =>
    readBaseRules(pull, context).catch(
      // The pull request may be the one that repairs the config.
      handling(UserError, ({ message }): Rules => {
        context.log.warning(`No state gets a sign-in or "env": the base branch's config could not be read. ${message}`);
        return () => ({});
      }),
    ),
  ),
);

async function readBaseRules(pull: PullRequestRange | undefined, context: JobContext): Promise<Rules | undefined> {
  const base = pull ? (await resolvePullRequest(pull, context)).base : eventOf(context).mergeGroup?.base;
  return base === undefined ? undefined : settingsLookup(await readConfig(await treeAt(context.git, base)));
}
