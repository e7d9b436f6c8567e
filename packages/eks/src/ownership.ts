import { groupBy, unique } from '#core/collections';
import { memoized } from '#core/memoized';
import { childOf, isWithin, nameOf, parentOf, upwardsFrom } from '#core/paths';
import { someOf } from '#core/words';
import { isVarFile, loadedByRoot } from '#terraform/files/kinds';
import { markerList, type Assignment } from './assignments.ts';
import { environmentsNamedIn, namesOf, wordsOf, type ClusterEnvironment } from './environments.ts';
import type { Roots } from './roots.ts';
import type { Sources } from './sources.ts';

/** Whom an add-on pin or a filter is for, and how that was decided. */
export interface Ownership {
  environments: ClusterEnvironment[];
  /** `comment`: the user says so. `code`: they run its file. The others are guesses. */
  decidedBy: 'comment' | 'code' | 'name' | 'nearest' | 'all';
  /** A phrase for people. */
  reason: string;
}

type Place = Pick<Assignment, 'file' | 'keys' | 'markers' | 'block'>;

export type OwnershipLookup = (place: Place) => Ownership;

const LABEL_COUNTS: Partial<Record<string, number>> = { resource: 2, data: 2, module: 1, variable: 1, output: 1 };

/** Something in a Terraform file is for every environment that runs the file, unless a comment or a name picks some. */
export function ownershipLookup(all: ClusterEnvironment[], roots: Roots, sources: Sources): OwnershipLookup {
  const ofFile = memoized((file: string) => ownershipOfFile(file, all, roots));
  const narrowed = narrowingByNames(all, sources);
  return (place) => {
    const found = narrowed(place, ofFile(place.file));
    const names = markerList(place, 'env', 'environment');
    const environments = unique(names.flatMap((name) => environmentsNamedIn([name], all)));
    if (names.length === 0) return found;
    const comment = `its comment says env=${names.join(',')}`;
    const unknown = names.find((name) => environmentsNamedIn([name], all).length === 0);
    // A mistyped name must not take its environment out of the checks.
    if (unknown !== undefined) {
      const reason = `${found.reason} (${comment}, and ${unknown} is no environment)`;
      return { ...found, environments: unique([...found.environments, ...environments]), reason };
    }
    const others = found.decidedBy === 'code' ? found.environments.filter((each) => !environments.includes(each)) : [];
    const doubt = others.length > 0 ? `, though its file is also run for ${namesOf(others)}` : '';
    return { environments, decidedBy: 'comment', reason: comment + doubt };
  };
}

function ownershipOfFile(file: string, all: ClusterEnvironment[], roots: Roots): Ownership {
  const readers = roots.reading(file);
  const guessed = guessedFromPath(file, all, roots);
  if (readers.every((root) => root === parentOf(file) && roots.running(root).length === 0)) return guessed;
  // Unlike common.tfvars, an environment's own var file is passed for it alone.
  const holdsVersion = all.some(({ pins }) => pins.some(({ home }) => home.file === file));
  const isOwn = holdsVersion || environmentsNamedIn([nameOf(file)], all).length > 0;
  if (isVarFile(file) && !loadedByRoot(file) && isOwn) return guessed;

  const unpinned = readers.filter((root) => roots.running(root).length === 0);
  const found = new Set([
    ...readers.flatMap((root) => roots.running(root)),
    ...unpinned.flatMap((root) => guessedFromPath(childOf(root, 'main.tf'), all, roots).environments),
  ]);
  const shown = (paths: string[]): string => someOf(paths.map((path) => (path === '.' ? 'the top folder' : path)));
  const guess = unpinned.length > 0 ? `; the environments of ${shown(unpinned)} are guessed from the path` : '';
  return {
    environments: all.filter((environment) => found.has(environment)),
    decidedBy: 'code',
    reason: `its file is run by ${shown(readers)}${guess}`,
  };
}

function guessedFromPath(file: string, all: ClusterEnvironment[], roots: Roots): Ownership {
  const named = environmentsNamedIn(file.split('/'), all);
  if (named.length > 0) return { environments: named, decidedBy: 'name', reason: 'its path has the name in it' };
  for (const place of [file, ...upwardsFrom(parentOf(file)).slice(0, -1)]) {
    const near = all.filter(({ pins }) => pins.some(({ home }) => isWithin(home.file, place)));
    if (near.length === 0) continue;
    // The root there may be given more versions, by var files elsewhere.
    const environments = unique([...near, ...roots.running(place)]);
    return { environments, decidedBy: 'nearest', reason: `the nearest cluster versions are in ${place}` };
  }
  return { environments: all, decidedBy: 'all', reason: 'nothing ties it to one environment' };
}

/**
 * A key such as `staging` picks that environment. A file's name, a block's label or a word in a longer key may match by
 * chance, as `core_dns` does `core`, so it counts only beside one that names another environment.
 */
function narrowingByNames(all: ClusterEnvironment[], sources: Sources): (place: Place, found: Ownership) => Ownership {
  const namedBy = memoized((text: string) => environmentsNamedIn([text], all).filter(({ name }) => name !== 'default'));
  const labels = new Set(all.flatMap(({ name }) => name.split('/').map((label) => wordsOf(label).join())));
  const pathsIn = groupBy(sources.paths, parentOf);
  const filesIn = groupBy(sources.parsed, ({ path }) => parentOf(path));

  /** The keys that stand where this one does, in the files that are loaded with its own. */
  function peersOf({ file, keys }: Place, depth: number): string[] {
    return (filesIn.get(parentOf(file)) ?? [])
      .filter(({ path }) => path === file || loadedByRoot(path))
      .flatMap(({ assignments }) => assignments)
      .filter((other) => keys.slice(0, depth).every((key, index) => other.keys[index] === key))
      .flatMap((other) => other.keys[depth] ?? []);
  }

  return (place, found) => {
    const { file, keys, block } = place;
    const isKey = (depth: number): boolean => depth >= (LABEL_COUNTS[block] ?? 0);
    function isMeant(text: string, peers: () => string[]): boolean {
      const named = namedBy(text);
      const isOther = (each: ClusterEnvironment): boolean => !named.includes(each) && found.environments.includes(each);
      if (named.length === 0) return false;
      return named.some((each) => hasOwnBlock(each, parentOf(file))) || peers().flatMap(namedBy).some(isOther);
    }
    const exact = keys.filter((key, depth) => isKey(depth) && key !== 'default' && labels.has(wordsOf(key).join()));
    const siblings = (): string[] =>
      (pathsIn.get(parentOf(file)) ?? []).filter((path) => isVarFile(path) === isVarFile(file)).map(nameOf);
    const names = [
      ...(isMeant(nameOf(file), siblings) ? [nameOf(file)] : []),
      ...keys.filter((key, depth) => exact.includes(key) || isMeant(key, () => peersOf(place, depth))),
    ];
    const named = environmentsNamedIn(names, all).filter((each) => found.environments.includes(each));
    // A map may have an entry for an environment that this root does not run.
    const entries = exact.filter((key) => isMeant(key, () => peersOf(place, keys.indexOf(key))));
    const picked = named.length > 0 ? named : environmentsNamedIn(entries, all);
    if (picked.length > 0 && (named.length === 0 || named.length < found.environments.length))
      return { environments: picked, decidedBy: 'name', reason: `it is under ${quoted(names)}` };

    const depth = keys.findIndex((key, index) => isKey(index) && key === 'default');
    const listed = depth < 0 ? [] : peersOf(place, depth).filter((key) => labels.has(wordsOf(key).join()));
    const rest = found.environments.filter((each) => !listed.flatMap(namedBy).includes(each));
    if (rest.length === 0 || rest.length === found.environments.length) return found;
    return { environments: rest, decidedBy: 'name', reason: 'it is under "default", and the others have a key' };
  };
}

/** As with `module "eks_staging"`: the folder has a block for each cluster, and not one for all. */
function hasOwnBlock(environment: ClusterEnvironment, folder: string): boolean {
  return environment.pins.some(
    ({ block, file, keys }) =>
      ['module', 'resource'].includes(block) &&
      parentOf(file) === folder &&
      environmentsNamedIn(keys.slice(0, LABEL_COUNTS[block]), [environment]).length > 0,
  );
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(' and ');
}
