import { unless } from '#core/errors';
import type { Tree } from '#core/tree';
import { HclSyntaxError } from '#terraform/hcl/syntax';
import { earlierRelease } from '#terraform/migrate/raises';
import { callFinder, isCallOf, type PlacedRelease } from '#terraform/migrate/recipes/calls';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import type { Tool } from '#terraform/run/tool';
import type { State } from '#terraform/states/state';
import { majorOf, type ModuleRelease } from '#terraform/versions/majors';

/** A call that is to be migrated. */
export interface Upgrade<Call extends PlacedRelease = PlacedRelease> {
  call: Call;
  /** Absent when no earlier commit has the call at another version. */
  before?: PlacedRelease;
  recipe?: Recipe;
}

/** What is to be done with one call. One that has nothing to do with the migration gets no choice. */
export type Choice = Pick<Upgrade, 'recipe'> | { refusal: string; failed: boolean };

export interface Criteria {
  /** The one that `--recipe` names. */
  recipe: Recipe | undefined;
  shipped: readonly Recipe[];
  forks: string[];
  /** The user named the states. */
  named: boolean;
}

/** Gives the release that a call had before it was raised. `calls` are all of the state's. */
export function earlierFinder(
  trees: readonly Tree[],
  tool: Tool,
): (state: State, call: PlacedRelease, calls: readonly PlacedRelease[]) => Promise<PlacedRelease | undefined> {
  const finders = trees.map((tree) => callFinder(tree, tool));
  return async (state, call, calls) => {
    for (const callsIn of finders) {
      const { releases = [] } = (await unless(HclSyntaxError, callsIn(state))) ?? {};
      const before = earlierRelease(call, releases, calls);
      if (before && mayBeRaised(before, call)) return before;
    }
    return undefined;
  };
}

function mayBeRaised(before: ModuleRelease, after: ModuleRelease): boolean {
  if (before.source === after.source && before.version === after.version) return false;
  // With no upper end, the state may have been applied when the lowest was the newest.
  return (majorOf(before, 0) ?? -Infinity) < (majorOf(after) ?? Infinity);
}

export function choose({ call, before }: Upgrade, { recipe, shipped, forks, named }: Criteria): Choice | undefined {
  if (recipe && !isCallOf(recipe, call)) return undefined;
  if (recipe && !isAtMajor(call, recipe, forks)) return { refusal: wrongVersion(call, recipe), failed: named };
  if (!before) return recipe && { recipe };

  const ofModule = shipped.filter((one) => isCallOf(one, call));
  const to = majorOf(call, Math.max(0, ...ofModule.map(({ major }) => major)));
  // A fork, or another module that the call had before, has numbers of its own.
  const from = ofModule.every((one) => isCallOf(one, before)) ? majorOf(before, 0) : undefined;
  const crossed = ofModule.filter(({ major }) => (from ?? Infinity) < major && major <= (to ?? -Infinity));
  if (from !== undefined && to !== undefined && crossed[0] && to - from > 1)
    return { refusal: jump(call, from, to), failed: true };
  if (recipe ?? crossed[0]) return { recipe: recipe ?? crossed[0] };
  // A commit or a branch may hide a raise, which only the user knows.
  return named || (majorOf(before, 0) ?? Infinity) < (to ?? -Infinity) ? {} : undefined;
}

/** A version that cannot be read is taken on trust, and so is a fork's own numbering. The plan shows if that was wrong. */
function isAtMajor(call: ModuleRelease, { major }: Recipe, forks: string[]): boolean {
  const asked = majorOf(call, major) ?? major;
  return isCallOf({ sources: forks }, call) ? asked !== major - 1 : asked === major;
}

function wrongVersion(call: PlacedRelease, { major }: Recipe): string {
  const asked = majorOf(call, major) ?? major;
  const remedy = asked < major ? `Set it to ${major} first` : `Set it to ${major}, and cross one major at a time`;
  return `${call.address} asks for version ${asked}, and this recipe leads to ${major}. ${remedy}.`;
}

function jump({ address }: PlacedRelease, from: number, to: number): string {
  return (
    `${address} goes from version ${from} to ${to}, and each major needs its own apply. Set it to "~> ${from + 1}.0" first. ` +
    `If version ${to - 1} is applied already, name a commit that has it with --base.`
  );
}
