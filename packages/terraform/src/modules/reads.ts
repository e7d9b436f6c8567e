import { posix } from 'node:path';
import { formatLocation, type Location } from '#core/errors';
import type { FileIndex, ResolvedPath } from '#core/file-index';
import { globMatcher, type PathMatcher } from '#core/globs';
import type { Violation } from '#core/job';
import { childOf, isWithin, parentOf } from '#core/paths';
import { isCodeFile } from '../files/kinds.ts';
import { isKnown, UNKNOWN } from '../hcl/evaluate.ts';

/** Starts an absolute path inside the repository while it is worked out, wherever the checkout may be. */
const REPOSITORY = '/\u0001';

export const absolute = (path: string): string => (path === '.' ? REPOSITORY : `${REPOSITORY}/${path}`);

export const mentionsCheckout = (text: string): boolean => text.includes(REPOSITORY);

/** An absolute path as one from the repository's root, if it was built from a place in the checkout. */
export function pathInCheckout(value: string): string | undefined {
  // `path.module` is relative in truth, so "${path.cwd}/${path.module}" starts anew at its second part.
  const start = value.lastIndexOf(REPOSITORY);
  return start < 0 ? undefined : value.slice(start + REPOSITORY.length).replace(/^\/+/, '');
}

/** A file that a state reads, or a folder of them, and the symlinks on the way. */
export interface Read extends ResolvedPath {
  /** Narrows a folder. */
  only?: PathMatcher;
  /** The path is computed, so the folder only may hold what is read. */
  guessed?: boolean;
  /** Completes "FILE …". */
  how: string;
}

export interface Reads {
  reads: Read[];
  unresolved: Violation[];
}

/** Where in the code a path is written. */
export interface Site extends Required<Location> {
  /** Such as `templatefile()`. */
  what: string;
  /** The directory that a relative path starts from. */
  from: string;
  /** The directory to watch when nothing of the path is known. */
  fallback: string;
}

/** Follows an evaluated path. One outside the repository leads nowhere. */
export function locate(index: FileIndex, value: string, from: string): ResolvedPath {
  const inCheckout = pathInCheckout(value);
  if (inCheckout !== undefined) return index.resolve(inCheckout);
  return /^[/~]/.test(value)
    ? { links: [] }
    : index.resolve(childOf(from, value.replace(/^\.\//, '').replaceAll('\\', '/')));
}

export function toAbsolute(value: string, from: string): string {
  return value.startsWith('/') || !isKnown(value) ? value : posix.join(absolute(from), value);
}

/** Records what the paths written at one place may read. `pattern` is that of `fileset`. */
export function addReads(into: Reads, index: FileIndex, values: readonly string[], site: Site, pattern?: string): void {
  for (const value of values) {
    const found = isKnown(value) ? locate(index, value, site.from) : undefined;
    if (!found) addComputed(into, index, value, site);
    else if (pattern === undefined) into.reads.push(knownRead(index, found, site));
    else if (isKnown(pattern)) addFileSet(into, index, value, pattern, site);
    else addComputed(into, index, `${value}/${pattern}`, site);
  }
}

/** Only `source_dir` reads a folder. Elsewhere one comes of a fallback such as "", and must not take in all below it. */
function knownRead(index: FileIndex, { path, links }: ResolvedPath, site: Site): Read {
  const isStrayFolder = path !== undefined && site.what !== 'source_dir' && index.isDirectory(path);
  return { path: isStrayFolder ? undefined : path, links, how: `is read by ${describe(site)}` };
}

/** The data that strings which only look like paths may name. A folder that holds the module is a base, not an input. */
export function hintedReads(index: FileIndex, values: readonly string[], site: Site): Read[] {
  return values.flatMap((value) => {
    const guessed = !isKnown(value);
    const known = guessed ? value.slice(0, value.lastIndexOf('/', value.indexOf(UNKNOWN)) + 1) : value;
    const ending = guessed ? endingOf(value) : '';
    const { path, links } = locate(index, known, site.from);
    const homes = value.startsWith('/') ? [site.fallback] : [site.fallback, site.from];
    if (known === '' || path === undefined) return [];
    if (homes.some((home) => (home === path ? ending === '' : isWithin(home, path)))) return [];
    const only = (file: string): boolean => file === path || (file.endsWith(ending) && !isCodeFile(file));
    return { path, links, only, guessed, how: `is named by ${describe(site)}` };
  });
}

/** What every file that a computed path can lead to ends with. */
function endingOf(value: string): string {
  return value.slice(value.lastIndexOf(UNKNOWN) + 1).replace(/^.*\.\.\//, '');
}

function addFileSet(into: Reads, index: FileIndex, folder: string, pattern: string, site: Site): void {
  const [, fixed = '', glob = ''] = /^([^*?{[]*\/)?(.*)$/s.exec(pattern) ?? [];
  const found = locate(index, `${folder || '.'}/${fixed}`, site.from);
  const matches = globMatcher([glob || '*']);
  const only = (file: string): boolean => matches(posix.relative(found.path ?? '.', file));
  into.reads.push({ ...found, only, how: `is matched by ${describe(site)}` });
}

/** Watches the longest known directory, but never the whole repository. */
function addComputed(into: Reads, index: FileIndex, value: string, site: Site): void {
  const start = value.slice(0, value.indexOf(UNKNOWN));
  const known = start === REPOSITORY ? start : start.slice(0, start.lastIndexOf('/') + 1);
  const found = start === '' ? { path: site.fallback, links: [] } : locate(index, known, site.from);
  if (found.path === undefined) return;

  const how = `may be read by ${describe(site)}, whose path is computed`;
  const ending = endingOf(value);
  const nearRoot = (file: string): boolean => parentOf(file) === '.' || (ending !== '' && file.endsWith(ending));
  into.reads.push({ ...found, only: found.path === '.' ? nearRoot : undefined, guessed: true, how });
  if (found.path === '.' && site.fallback !== '.')
    into.reads.push({ path: site.fallback, links: [], guessed: true, how });

  const watched = found.path === '.' ? "the files at the repository's root are" : `${childOf(found.path, '')} is`;
  const message =
    `The path given to ${site.what} is computed, so ${watched} watched. ` +
    'If it can lead elsewhere, name those files under "watch" in steadystate.json5.';
  into.unresolved.push({ file: site.file, line: site.line, message });
}

function describe(site: Site): string {
  return `${site.what} at ${formatLocation(site)}`;
}

export function unreadableValue({ file, line }: Required<Location>): Violation {
  return {
    file,
    line,
    message: 'Cannot read this value as HCL. Name the files that it reads under "watch" in steadystate.json5.',
  };
}
