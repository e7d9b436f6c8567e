import type { Change, ChangedFile } from '#core/change';
import type { Violation } from '#core/job';
import { parentOf } from '#core/paths';
import { TOOLS } from '#core/tools';
import { readOne, type Tree } from '#core/tree';
import { fileKind } from '../files/kinds.ts';
import { declaredRequirements } from '../lock/declared.ts';
import { parseLockFile, type ProviderBlock } from '../lock/lock-file.ts';
import { constraintsByAddress } from '../lock/requirements.ts';
import { violationsOrFailure } from './version-diff.ts';

/** The providers that lock files gain, though no module in the repository requires them of that root. */
export async function unrequiredProviders(change: Change, files: readonly ChangedFile[]): Promise<Violation[]> {
  const violations: Violation[] = [];
  for (const { path: file } of files.filter(({ path }) => fileKind(path) === 'lock')) {
    violations.push(...(await violationsOrFailure(file, () => gainsOf(change, file))));
  }
  return violations;
}

async function gainsOf({ before, after }: Change, file: string): Promise<Violation[]> {
  const had = new Set((await lockedIn(before, file)).map(({ address }) => address));
  const gained = (await lockedIn(after, file)).filter(({ address }) => !had.has(address));
  if (gained.length === 0) return [];

  const { requirements } = await declaredRequirements(after, [parentOf(file)]);
  const required = new Set(TOOLS.flatMap((tool) => [...constraintsByAddress(requirements, tool).keys()]));
  return gained
    .filter(({ address }) => !required.has(address))
    .map(({ address, span }) => ({
      file,
      line: span.line,
      message:
        `The lock file gains ${address}, which the configuration does not require. ` +
        'Remove it or, if a remote module needs it, declare it in a file that has an owner.',
    }));
}

async function lockedIn(tree: Tree, file: string): Promise<ProviderBlock[]> {
  return (await parseLockFile((await readOne(tree, file)) ?? '', file)).providers;
}
