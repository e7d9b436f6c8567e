import { posix } from 'node:path';
import type { Repository } from '#github/repository';

/** What an entry of `extends` refers to. */
export type Preset =
  | { kind: 'built-in' | 'remote' }
  | {
      /** `maybe-here`: the repository's name is unknown, so only the file's presence can tell. */
      kind: 'here' | 'maybe-here';
      /** The first of these that exists holds it. */
      files: string[];
      /** The way to a preset inside that file. */
      keys: string[];
    };

const BUILT_IN =
  /^(abandonments|compatibility|config|customManagers|default|docker|global|group|helpers|mergeConfidence|monorepo|npm|packages|preview|replacements|schedule|security|workarounds)?:/;

// With a `#tag` a preset does not match: it is read from that tag, and not from the files that we see.
const IN_A_REPOSITORY = /^(?:(local|github)>)?([\w.-]+\/[\w.-]+)(?:\/\/([\w./-]+)|:([\w.+/-]+))?$/;

/** `from` is the file that names it. */
export function locatePreset(reference: string, from: string, repository: Repository | undefined): Preset {
  const name = reference.replace(/\(.*/s, '');
  if (BUILT_IN.test(name)) return { kind: 'built-in' };
  if (/^\.{0,2}\//.test(name)) {
    const path = posix.join(name.startsWith('/') ? '.' : posix.dirname(from), name);
    return path.startsWith('../') ? { kind: 'remote' } : { kind: 'here', files: filesFor(path), keys: [] };
  }

  const [, source = 'local', owner, path, nested = 'default'] = IN_A_REPOSITORY.exec(name) ?? [];
  const [file = '', ...keys] = path ? [posix.normalize(path)] : nested.split('/');
  if (!owner || file.startsWith('../')) return { kind: 'remote' };
  if (repository) {
    const isOurs = owner.toLowerCase() === `${repository.owner}/${repository.repo}`.toLowerCase();
    return isOurs ? { kind: 'here', files: filesFor(file), keys } : { kind: 'remote' };
  }
  // Nearly every repository has a renovate.json, so the fallback to it is no evidence.
  return source === 'local' ? { kind: 'maybe-here', files: filesFor(file).slice(0, 1), keys } : { kind: 'remote' };
}

function filesFor(path: string): string[] {
  if (/\.json[5c]?$/.test(path)) return [path];
  const fallback = posix.basename(path) === 'default' ? [posix.join(path, '../renovate.json')] : [];
  return [`${path}.json`, ...fallback];
}
