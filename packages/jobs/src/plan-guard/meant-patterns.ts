import { unique, uniqueBy } from '#core/collections';
import type { Git } from '#core/git';
import type { JobContext } from '#core/job';
import { nearMisses, type NearMiss } from '#terraform/migrate/recipes/guard-near-misses';
import type { Subject } from './subjects.ts';

/**
 * For each plan, the patterns that `protect` was plainly meant to have. A guard that passed over how a pattern is spelt
 * would do so on the one day that it matters.
 */
export async function meantPatterns(
  protect: readonly string[],
  subjects: readonly Subject[],
  { git, log }: JobContext,
): Promise<string[][]> {
  const missesOf = (subject: Subject, declared: readonly string[]): NearMiss[] => {
    if (!('plan' in subject)) return [];
    const known = [...(subject.addresses ?? []), ...declared];
    return protect.flatMap((pattern) => nearMisses(pattern, subject.plan.changes, known));
  };
  if (subjects.every((subject) => missesOf(subject, []).length === 0)) return [];
  const declared = await declaredResources(git);
  const misses = subjects.map((subject) => missesOf(subject, declared));
  const distinct = uniqueBy(misses.flat(), (one) => `${one.isDoubtful} ${one.pattern}`);
  for (const { pattern, meant, isDoubtful, isUnseen } of distinct) {
    const older = isUnseen ? ' An older release wrote the report, so your attribute may be in there. Plan again.' : '';
    log.warning(
      isDoubtful
        ? `"${pattern}" does not cover ${meant}, which the plan changes.${older}`
        : `"${pattern}" is taken to mean ${meant}. Write it out, with "*" for what may vary.`,
    );
  }
  return misses.map((each) => each.filter(({ isDoubtful }) => !isDoubtful).map(({ meant }) => meant));
}

/** Each as `TYPE.NAME`. A report lists only what changes. */
async function declaredResources(git: Git): Promise<string[]> {
  if (!git.isRepository) return [];
  const search = ['--no-color', '--no-line-number', '--no-column', '-IhoE', 'resource +"[^"]+" +"[^"]+"'];
  const { stdout } = await git.attempt(['grep', ...search, '--', '*.tf', '*.tofu']);
  return unique([...stdout.toString().matchAll(/"(.+?)" +"(.+)"/g)].map(([, type, name]) => `${type}.${name}`));
}
