import type { ConfigSearch } from '#bots/renovate/config';
import { groupBy } from '#core/collections';
import { applyEdits, type FileEdit } from '#core/edits';
import { UserError } from '#core/errors';
import { withEdits, type Tree } from '#core/tree';
import { addonPinsIn } from './addon-pins.ts';
import { bumpsFor, isCounterpart, type Bump, type Target } from './bumps.ts';
import { readPinnedFiles, type Fleet } from './fleet.ts';
import { readSettings } from './read-settings.ts';
import type { PinSearch } from './sources.ts';

export interface Search {
  pins: PinSearch;
  config: ConfigSearch;
}

/**
 * Makes bumps in `tree`, though they were found in another. They come from a pull request's merge commit, since two
 * environments that move in turn are both seen only there; the commit must hold nothing but the head's own text.
 */
export async function makeEdits(
  bumps: readonly Bump[],
  tree: Tree,
  target: Target,
  fleet: Fleet,
  search: Search,
): Promise<FileEdit[]> {
  async function outstandingIn(source: Tree): Promise<Bump[]> {
    const files = await readPinnedFiles(source, search.pins);
    const addons = addonPinsIn({ ...fleet, files });
    const { all } = await readSettings(source, search.config, { ...fleet, files, addons });
    return bumpsFor(all, target).filter((own) => bumps.some((bump) => isCounterpart(bump, own)));
  }

  const own = await outstandingIn(tree);
  const missing = bumps.find((bump) => !own.some((other) => isCounterpart(bump, other)));
  if (missing) {
    throw new UserError(
      'This will be out of step once merged, but has changed on the base branch. Rebase the pull request.',
      missing,
    );
  }
  const edits = await editsFor(own, tree);
  // This parses the edited files again, the config with json5.
  const [left] = await outstandingIn(withEdits(tree, edits));
  if (left) throw new Error(`The edit to ${left.file} did not bring it in step.`);
  return edits;
}

/** Only the digits of minor versions change. */
async function editsFor(bumps: readonly Bump[], tree: Tree): Promise<FileEdit[]> {
  const byFile = groupBy(bumps, ({ file }) => file);
  return [...(await tree.read([...byFile.keys()].sort()))].map(([path, text]) => {
    const edits = (byFile.get(path) ?? []).map(({ version, to }) => ({ ...version, text: String(to) }));
    return { path, text: applyEdits(text, edits) };
  });
}
