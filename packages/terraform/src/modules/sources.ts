import { posix } from 'node:path';
import type { TextEdit } from '#core/edits';
import type { Location } from '#core/errors';
import type { FileIndex } from '#core/file-index';
import { isOutside } from '#core/paths';
import { PUBLIC_REGISTRY } from '../addresses/providers.ts';
import { isKnown, UNKNOWN } from '../hcl/evaluate.ts';
import { pathInCheckout } from './reads.ts';

// Every form of a module's `source` is known here, and nowhere else.

/** A source that leads to a directory on this machine, or may. */
export interface Call extends Required<Location> {
  /** The path in it, with `UNKNOWN` for each part that only a run could tell. */
  target: string;
  /** What in a Terragrunt file writes the call, or may. */
  writer?: 'generate block' | 'hook' | 'unit block' | 'stack';
}

/** The path in a module's source. Undefined for a remote one. */
export function targetOf(source: string): string | undefined {
  if (isLocalSource(source)) return source;
  const [, git, file, path = '', query = ''] = /^(git::)?(file::|file:\/\/)?([^?]*)(.*)$/s.exec(source) ?? [];
  // A clone of the checkout has its code too, unless it is of another commit.
  if (git && (/[?&]ref=/.test(query) || (!file && path.startsWith(UNKNOWN)))) return undefined;
  return file || /^[./]/.test(path) || path.startsWith(UNKNOWN) ? path : undefined;
}

/** Where a known target leads, before any symlink is followed. Undefined if that is not known to be in the checkout. */
export function pathOf(target: string, from: string): string | undefined {
  const written = target.startsWith('/') ? pathInCheckout(target) : localSourcePath(from, target);
  const path = written === undefined ? '..' : posix.normalize(written).replace(/\/$/, '');
  return isOutside(path) ? undefined : path;
}

/** The folder that the known start of a computed target names. */
export function folderOf(target: string, from: string): string | undefined {
  const unknownAt = target.indexOf(UNKNOWN);
  if (unknownAt <= 0) return undefined;
  return pathOf(target.slice(0, target.lastIndexOf('/', unknownAt) + 1), from);
}

/** Only these are paths to Terraform: `modules/a` would be a registry address. */
export function isLocalSource(source: string): boolean {
  return /^\.\.?([/\\]|$)/.test(source);
}

/** What follows the `//` that ends a package's address. */
export function subdirectoryOf(source: string): string {
  return /^[^?]*?[^:/]\/\/([^?]*)/.exec(source)?.[1] ?? '';
}

// None has `//`, `..` or `&`, which would pick another folder or add an option.
const PLAIN_REF = /^(?:sha256:)?\w+(?:(?:[-+./]|%2f)\w+)*$/i;
const VERSION_AT_END = /(?<=^|[-/@_]|%40|%2f)v?\d+(?:\.\d+\.\d+(?:(?:[-+.]|%2b)\w+)*|(?:[-.]\d+)*)$/i;

/**
 * The tag, branch, commit or version in a remote source, and where it is.
 * Of a tag such as `vpc@1.2.3` or `vpc/v1` it is the version alone, since another name is another module.
 */
export function refOf(source: string): TextEdit | undefined {
  const at = source.search(source.startsWith('oci://') ? /(?<=[?&](?:tag|digest)=)/ : /(?<=[?&](?:ref|version)=)/);
  if (at < 0 || /^\.{0,2}[/\\]/.test(source)) return undefined;
  const [value = ''] = source.slice(at).split(/&|\/\//);
  const ref = VERSION_AT_END.exec(value) ?? PLAIN_REF.exec(value);
  return ref ? { start: at + ref.index, end: at + value.length, text: ref[0] } : undefined;
}

/** The `vpc` of the tag `vpc/v1.2.3` or `vpc-1.2.3`, by which one repository releases several modules. Often empty. */
export function tagPrefixOf(source: string): string {
  const ref = refOf(source);
  if (!ref?.text.includes('.')) return '';
  const before = source.slice(0, ref.start).replace(/.*=/s, '').toLowerCase();
  return before.replaceAll('%2f', '/').replace(/^(refs\/)?tags\/|([-/@_]|%40)$/g, '');
}

/** Terraform joins the two as text, before it follows any symlink. */
export function localSourcePath(caller: string, source: string): string {
  return posix.join(caller, source.replaceAll('\\', '/'));
}

/** Unlike Terraform, Terragrunt takes anything that is no address for a path. */
export function unitTargetOf(value: string, directory: string, index: FileIndex): string | undefined {
  const [start = ''] = value.split(UNKNOWN);
  const path = value.replace(/\?.*/s, '');
  if (/^(\w+::|[\w+]+:\/\/|[\w.-]+@[\w.-]+:)/.test(start)) return targetOf(value);
  const host = /^[\w-]+(\.[\w-]+)+(?=\/)/.exec(start)?.[0];
  return host === undefined || index.isDirectory(posix.join(directory, host)) ? path : undefined;
}

/** Whether two sources name one module, whatever the protocol, the credentials, the letter case or the `ref`. */
export function sameModule(one: string, other: string): boolean {
  return moduleName(one) === moduleName(other);
}

/** A remote module as people name it, such as `github.com/acme/modules//vpc`. It holds no version and no password. */
export function moduleName(source: string): string {
  return identityOf(source.replace(/(?<=:\/\/)[^/]*@/, ''));
}

function identityOf(source: string): string {
  return source
    .toLowerCase()
    .replace(/\?(?:.*?[^:](\/\/[^&]*))?.*/, '$1')
    .replace(/^(\w+::)?(\w+:\/\/+)?([\w.-]+@)?/, '')
    .replace(PUBLIC_REGISTRY, '')
    .replace(':', '/')
    .replace(/\.git(?=$|\/)/, '')
    .replace(/\/+\.?$/, '');
}

/** The directory in the tree that a target leads to, through symlinks. Undefined if that is not known. */
export function resolveTarget(index: FileIndex, target: string, from: string): string | undefined {
  const written = isKnown(target) ? pathOf(target, from) : undefined;
  return written === undefined ? undefined : index.resolve(written).path;
}
