import { unless } from '#core/errors';
import type { Tree } from '#core/tree';
import { HclSyntaxError } from '#terraform/hcl/syntax';
import { earlierRelease, isZeroRaised } from '#terraform/migrate/raises';
import { callFinder, isCallOf, type PlacedRelease } from '#terraform/migrate/recipes/calls';
import type { Recipe } from '#terraform/migrate/recipes/recipe';
import { sameModule } from '#terraform/modules/sources';
import type { Tool } from '#terraform/run/tool';
import type { State } from '#terraform/states/state';
import { majorOf, type ModuleRelease } from '#terraform/versions/majors';

/** A call that is to be migrated. */
export interface Upgrade<Call extends PlacedRelease = PlacedRelease> {
  call: Call;
  /** Absent when no earlier commit has the call at another version. */
  before?: PlacedRelease;
  recipe?: Recipe;
  /** What to tell a user whose named recipe covers only one of several majors. */
  jump?: string;
}

/** What is to be done with one call. One that has nothing to do with the migration gets no choice. */
export type Choice = Pick<Upgrade, 'recipe' | 'jump'> | { refusal: string; failed: boolean };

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
  return (majorOf(before, 0) ?? -Infinity) < (majorOf(after) ?? Infinity) || isZeroRaised(before, after);
}

export function choose({ call, before }: Upgrade, { recipe, shipped, forks, named }: Criteria): Choice | undefined {
  if (recipe && !isCallOf(recipe, call)) return undefined;
  if (recipe && !isAtMajor(call, recipe, forks)) return { refusal: wrongVersion(call, recipe), failed: named };
  if (!before) return recipe && { recipe };

  const ofModule = shipped.filter((one) => isCallOf(one, call));
  const to = majorOf(call, Math.max(0, ...ofModule.map(({ major }) => major)));
  // A fork, or another module that the call had before, has numbers of its own.
  const isSame = ofModule[0] ? ofModule.every((one) => isCallOf(one, before)) : sameModule(before.source, call.source);
  const from = isSame && !isCallOf({ sources: forks }, call) ? majorOf(before, 0) : undefined;
  const span = from !== undefined && to !== undefined && to - from > 1 ? { from, to } : undefined;
  // Someone who names the recipe may have applied each major on one long branch.
  if (recipe) return { recipe, jump: span && `${jump(call, span)} ${toMakeSure(call, span, recipe)}` };

  const crossed = ofModule.find(({ major }) => (from ?? Infinity) < major && major <= (to ?? -Infinity));
  if (crossed && span) {
    const remedy = `If version ${span.to - 1} is applied already, name a commit that has it with --base.`;
    return { refusal: `${jump(call, span)} ${setTo(call, span.from + 1)} first. ${remedy}`, failed: true };
  }
  if (crossed) return { recipe: crossed };
  // A commit or a branch may hide a raise, which only the user knows.
  return named || (majorOf(before, 0) ?? Infinity) < (to ?? -Infinity) || isZeroRaised(before, call) ? {} : undefined;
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

type Span = Record<'from' | 'to', number>;

function jump({ address }: PlacedRelease, { from, to }: Span): string {
  return `${address} goes from version ${from} to ${to}, and each major needs its own apply.`;
}

function toMakeSure(call: ModuleRelease, { to }: Span, { major }: Recipe): string {
  const remedy = to > major ? setTo(call, major) : `Go on only if ${major - 1} is applied`;
  return `The recipe leads from ${major - 1} to ${major}. ${remedy}.`;
}

function setTo({ version }: ModuleRelease, major: number): string {
  return `Set it to ${version === undefined ? `a release of version ${major}` : `"~> ${major}.0"`}`;
}
