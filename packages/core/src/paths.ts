import { realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';

export function parentOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? '.' : path.slice(0, slash);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(directory: string, name: string): string {
  return directory === '.' ? name : `${directory}/${name}`;
}

/** The directory itself, then each one above it up to `.`. */
export function upwardsFrom(directory: string): string[] {
  return directory === '.' ? ['.'] : [directory, ...upwardsFrom(parentOf(directory))];
}

export function isWithin(path: string, directory: string): boolean {
  return directory === '.' || path === directory || path.startsWith(`${directory}/`);
}

/** A path as people type it (`./a/b/`, `/a/b`), in the form that we print (`a/b`). The root is `.`. */
export function normalizePath(typed: string): string {
  return typed.replace(/^(\.?\/)+/, '').replace(/\/+$/, '') || '.';
}

export function isOutside(file: string): boolean {
  return file === '..' || file.startsWith('../');
}

/** A path on this machine as trees name it. */
export function relativePath(root: string, absolute: string): string {
  return relative(root, absolute).replaceAll(sep, '/') || '.';
}

/** Inputs name files from the working directory, and trees name them from the repository's root. */
export function fromRoot(name: string, { directory, git }: { directory: string; git: { root: string } }): string {
  return relativePath(realpathSync(git.root), resolve(realpathSync(directory), name));
}
