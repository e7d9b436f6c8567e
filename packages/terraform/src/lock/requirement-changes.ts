import type { Change } from '#core/change';
import { unique } from '#core/collections';
import { UserError } from '#core/errors';
import { memoized, once } from '#core/memoized';
import { parentOf } from '#core/paths';
import { readMany, type Tree } from '#core/tree';
import { fileHiddenBy, fileKind } from '../files/kinds.ts';
import { parseFile } from '../hcl/parser.ts';
import { attributeOf, blocksOf } from '../hcl/syntax.ts';
import { moduleLoader } from '../modules/load.ts';
import type { AffectedState } from '../states/state.ts';
import { generatedRequirements } from './declared.ts';
import { constraintsByName, requirementsIn, type Requirement } from './requirements.ts';

/** What a change does to the requirements of some states, as far as its diff shows. */
export interface RequirementChange {
  /** The short names of the providers whose constraint it alters, in a file that they read. */
  constrained: Set<string>;
  /** It may change which modules they load, and so require what no file of the repository shows. */
  mayChangeModules: boolean;
}

/** What the changed files that some states read say, on one side of the change. */
interface Declarations {
  requirements: Requirement[];
  /** The text of their `module` blocks. */
  calls: string[];
}

/** The result takes the states that share one lock file. */
export function requirementChanges(change: Change): (states: readonly AffectedState[]) => Promise<RequirementChange> {
  const changed = change.files.map(({ path }) => path).filter((file) => fileKind(file) === 'module');
  const [readBefore, readAfter] = [declarationReader(change.before, changed), declarationReader(change.after, changed)];
  return async (states) => {
    const files = unique(states.flatMap(({ changedFiles }) => changedFiles));
    const kinds = files.map(fileKind);
    const moduleFiles = files.filter((file) => fileKind(file) === 'module');
    const units = kinds.includes('terragrunt')
      ? states.flatMap(({ path, terragrunt }) => (terragrunt ? path : []))
      : [];
    try {
      const [before, after] = [await readBefore(moduleFiles, units), await readAfter(moduleFiles, units)];
      return {
        constrained: differing(before.requirements, after.requirements),
        mayChangeModules:
          before.calls.join() !== after.calls.join() ||
          kinds.some((kind) => kind !== 'module' && kind !== 'lock' && kind !== 'tool-version'),
      };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // A file that cannot be read asks for no version, and may call anything.
      return { constrained: new Set(), mayChangeModules: true };
    }
  };
}

function declarationReader(tree: Tree, changed: string[]): (files: string[], units: string[]) => Promise<Declarations> {
  const texts = once(() => readMany(tree, changed));
  const readFile = memoized(async (path: string): Promise<Declarations> => {
    const text = (await texts()).get(path);
    if (text === undefined) return { requirements: [], calls: [] };
    const body = await parseFile(text, path);
    // A `provider` block has only a local name, whose source another file may declare.
    const module = blocksOf(body, 'provider').some((block) => attributeOf(block, 'version'))
      ? await moduleLoader(tree, fileHiddenBy(path) ? 'tofu' : 'terraform')(parentOf(path))
      : undefined;
    const files = [{ path, body }];
    return {
      requirements: requirementsIn(files, module?.files ?? files),
      calls: blocksOf(body, 'module').map(({ start, end }) => text.slice(start, end)),
    };
  });
  return async (files, units) => {
    const read = await Promise.all(files.map(readFile));
    const requirements = read.flatMap((file) => file.requirements);
    for (const unit of units) requirements.push(...(await generatedRequirements(tree, unit)));
    return { requirements, calls: read.flatMap(({ calls }) => calls) };
  };
}

function differing(before: Requirement[], after: Requirement[]): Set<string> {
  const [old, now] = [constraintsByName(before), constraintsByName(after)];
  return new Set([...old.keys(), ...now.keys()].filter((name) => (old.get(name) ?? '') !== (now.get(name) ?? '')));
}
