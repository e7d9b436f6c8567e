import { changeBetween } from '#core/change';
import { groupBy } from '#core/collections';
import { readConfig } from '#core/config';
import { handling, UserError } from '#core/errors';
import type { Git } from '#core/git';
import { commitsSince, readCommit, resolveCommit } from '#core/history';
import type { JobContext } from '#core/job';
import { parentOf } from '#core/paths';
import type { Report } from '#terraform/plan/report';
import { affectedStates } from '#terraform/states/discover';
import { canonicalId } from '#terraform/states/ids';
import type { State } from '#terraform/states/state';

/** By `canonicalId`, the times of the commits that changed a state's inputs. */
export type RecentChanges = ReadonlyMap<string, readonly number[]>;

interface Wanted {
  /** The branch's commit. */
  head: string;
  grace: number;
  reports: readonly Report[];
  /** The states whose files discovery does not know. Their directories stand for them. */
  unseen: readonly State[];
}

/** Goes back as far as `grace` before the earliest plan with changes. What cannot be read earns no grace. */
export async function recentChanges(wanted: Wanted, { git, log }: JobContext): Promise<RecentChanges | undefined> {
  const times = wanted.reports.filter(({ verdict }) => verdict === 'changes').map((each) => Date.parse(each.plannedAt));
  if (wanted.grace === 0 || times.length === 0) return undefined;
  return changesSince(Math.min(...times) - wanted.grace, wanted, git).catch(
    handling(UserError, ({ message }) => {
      log.warning(`No drift gets "grace", since the branch's history could not be read. ${message}`);
      return undefined;
    }),
  );
}

async function changesSince(horizon: number, { head, unseen }: Wanted, git: Git): Promise<RecentChanges> {
  const commits = await commitsSince(git, await resolveCommit(git, head), horizon);
  const [newest, oldest] = [commits[0], commits.at(-1)];
  if (!newest || !oldest) return new Map();
  // The commit at which a shallow checkout ends seems to add every file.
  if (!oldest.parent && (await readCommit(git, oldest.id)).parents.length > 0)
    throw new UserError('The checkout is shallow, and no more could be fetched from origin.');

  const edits = commits.flatMap(({ files, time }) => files.map((path) => ({ path, time })));
  const byFile = groupBy(edits, ({ path }) => path);
  const change = await changeBetween(git, oldest.parent ?? oldest.id, newest.id);
  const [before, after] = [await change.before.files(), await change.after.files()];
  // An edit and its revert cancel out in a diff, yet the revert must be applied too.
  const files = [...byFile.keys()].map((path) => ({ path, before: before.get(path), after: after.get(path) }));
  const { states } = await affectedStates({ ...change, files }, await readConfig(change.after));
  const byFolder = groupBy(edits, ({ path }) => parentOf(path));
  const editsOf = [
    ...unseen.map(({ id, path }) => ({ id, own: byFolder.get(path) ?? [] })),
    ...states.map(({ id, changedFiles }) => ({ id, own: changedFiles.flatMap((file) => byFile.get(file) ?? []) })),
  ];
  return new Map(editsOf.map(({ id, own }) => [canonicalId(id), own.map(({ time }) => time)]));
}
