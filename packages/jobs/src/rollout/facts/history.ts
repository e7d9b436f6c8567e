import { FileIndex } from '#core/file-index';
import type { Git } from '#core/git';
import { commitsSince } from '#core/history';
import { parentOf, upwardsFrom } from '#core/paths';
import { commitTree } from '#core/tree';
import { fileKind } from '#terraform/files/kinds';
import type { Tool } from '#terraform/run/tool';
import type { State } from '#terraform/states/state';
import { generatedTree } from '#terraform/terragrunt/stacks';
import { filesOfUse, type Use } from '#terraform/versions/dependencies/dependency';
import { usesOfAll } from '#terraform/versions/dependencies/uses';
import { versionFileAt } from '#terraform/versions/version-files';
import type { Period } from '../decide/facts.ts';

/** Each state's versions along the first parents of `head`, as far back as its horizon. */
export async function readHistory(
  wanted: readonly { state: State; horizon: number }[],
  { head, tool }: { head: string; tool: Tool },
  git: Git,
): Promise<Map<string, Period[]>> {
  if (wanted.length === 0) return new Map();
  const usesAt = async (commit: string, some: typeof wanted): Promise<Map<string, Use[]>> => {
    const tree = commitTree(git, commit);
    const index = await FileIndex.of(await generatedTree(tree));
    // One that is not there would still inherit its tools' pins.
    const states = some.map(({ state }) => state).filter(({ path }) => index.isDirectory(path));
    return (await usesOfAll(states, tree, tool)).uses;
  };
  const atHead = await usesAt(head, wanted);
  const traced = wanted.map((one) => {
    const oldest: Period = { since: 0, uses: atHead.get(one.state.id) ?? [] };
    return { ...one, oldest, periods: [oldest] };
  });

  // History that ends early makes a wait longer, and never shorter.
  for (const commit of await commitsSince(git, head, Math.min(...wanted.map(({ horizon }) => horizon)))) {
    const files = new Set(commit.files);
    const folders = new Set(
      commit.files.filter(fileKind).map((file) => versionFileAt(file)?.directory ?? parentOf(file)),
    );
    const touched = traced.filter(({ state, horizon, oldest: { uses } }) => {
      const sources = uses.flatMap(filesOfUse);
      // A folder above may have held a nearer pin, or hold the locals that a version is computed from.
      const isTouched =
        upwardsFrom(state.path).some((folder) => folders.has(folder)) ||
        sources.some((file) => files.has(file) || folders.has(parentOf(file)));
      return uses.length > 0 && commit.time >= horizon && isTouched;
    });
    const before = commit.parent && touched.length > 0 ? await usesAt(commit.parent, touched) : undefined;
    for (const one of touched) {
      one.oldest.since = commit.time;
      one.oldest = { since: 0, uses: before?.get(one.state.id) ?? [] };
      one.periods.push(one.oldest);
    }
  }
  return new Map(traced.map(({ state, periods }) => [state.id, periods]));
}
