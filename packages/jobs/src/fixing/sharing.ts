import { CONFIG_FILE, readConfig } from '#core/config';
import { formatLocation } from '#core/errors';
import { globMatcher } from '#core/globs';
import type { Tree } from '#core/tree';
import { uniqueBy } from '#core/collections';
import { someOf } from '#core/words';
import { BY_HAND, UNSHARE } from '#terraform/fix/refusal';
import { readersOf } from '#terraform/states/discover';
import { canonicalId } from '#terraform/states/ids';
import { readLayout, type Layout } from '#terraform/states/layout';
import type { State } from '#terraform/states/state';
import { findWorkspaceUse } from '#terraform/states/workspace-use';

/** Every state that may read a file, also those that the config leaves out or that show no sign of being one. */
export async function widestLayout(tree: Tree): Promise<Layout> {
  const layout = await readLayout(tree, { ...(await readConfig(tree)), exclude: [] });
  return { ...layout, states: [...layout.states, ...layout.unmarkedStates()] };
}

/** Why each of a state's files is not its alone. `workspaces` are those that its backend lists, if it does. */
export async function sharedFiles(
  state: State,
  files: readonly string[],
  { tree, layout, workspaces }: { tree: Tree; layout: Layout; workspaces: readonly string[] | undefined },
): Promise<Map<string, string>> {
  const states = uniqueBy([state, ...layout.states], ({ id }) => canonicalId(id));
  const readers = readersOf({ ...layout, states }, new Set(files));
  const unlisted = await unlistedWorkspaces(state, states, workspaces, () => findWorkspaceUse(tree, files));
  const whyShared = (file: string): string | undefined => {
    const ids = readers.get(file) ?? [];
    const others = ids.filter((id) => id !== state.id);
    if (others.length > 0) return `${file} is also read by ${someOf(others, 3)}. ${UNSHARE}`;
    // What hides this state's use of it may hide another's.
    return ids.length === 0 ? `it is not known which states read ${file}. ${BY_HAND}` : unlisted;
  };
  return new Map(files.flatMap((file) => [whyShared(file) ?? []].flat().map((why) => [file, why])));
}

async function unlistedWorkspaces(
  { path, settings }: State,
  states: readonly State[],
  workspaces: readonly string[] | undefined,
  findUse: () => ReturnType<typeof findWorkspaceUse>,
): Promise<string | undefined> {
  const remedy = `List them under "workspaces" in ${CONFIG_FILE}`;
  if (!workspaces) {
    const use = settings.workspaces ? undefined : await findUse();
    return use && `other workspaces may read the same files, as ${formatLocation(use)} suggests. ${remedy}`;
  }
  const listed = states.filter((each) => each.path === path).map(({ workspace = 'default' }) => workspace);
  const isIgnored = globMatcher(settings.ignoreWorkspaces ?? []);
  const others = workspaces.filter((name) => !listed.includes(name) && !isIgnored(name));
  return others.length > 0 ? `other workspaces may read the same files: ${someOf(others, 3)}. ${remedy}` : undefined;
}
