import { canPush, type Account } from './accounts.ts';
import type { Hub } from './hub.ts';

const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];
const OWNER = /^(@[\w-]+(\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;

/** Reads a commit's CODEOWNERS, and returns a look-up of the people who can approve a path. */
export function codeOwners(hub: Hub, sha: string): (path: string) => Account[] {
  const file = LOCATIONS.map((path) => hub.git.read(sha, path)).find(Boolean);
  const text = file && file.length < 3_000_000 ? new TextDecoder().decode(file) : '';
  const rules = text.split('\n').flatMap((line) => {
    const [pattern, ...owners] = line.replace(/(^|\s)#.*/s, '').match(/(\\ |\S)+/g) ?? [];
    const valid = pattern && !/^!|^\\#|\[.*\]/.test(pattern) && owners.every((owner) => OWNER.test(owner));
    return valid ? [{ pattern: pattern.replaceAll('\\ ', ' '), owners }] : [];
  });
  return (path) => {
    const owners = rules.findLast(({ pattern }) => matches(pattern, path))?.owners ?? [];
    return owners.flatMap((owner) => accountsOf(hub, owner)).filter(canPush);
  };
}

function accountsOf({ accounts, owner: organization }: Hub, owner: string): Account[] {
  if (owner.toLowerCase().startsWith(`@${organization}/`)) return accounts.team(owner.split('/')[1]!) ?? [];
  const account = owner.startsWith('@') ? accounts.find(owner.slice(1)) : accounts.byEmail(owner);
  return account ? [account] : [];
}

function matches(pattern: string, path: string): boolean {
  const rooted = pattern.slice(0, -1).includes('/');
  const parts = [...(rooted ? [] : ['**']), ...pattern.split('/').filter(Boolean)];
  const names = path.split('/');
  const below = matchesParts([...parts, '**', '*'], names);
  if (pattern.endsWith('/')) return below;
  // A directory's name covers what is in it, but `docs/*` stops at direct children.
  return matchesParts(parts, names) || (below && !pattern.endsWith('/*'));
}

function matchesParts([part, ...parts]: string[], names: string[]): boolean {
  if (part === undefined || names.length === 0) return part === undefined && names.length === 0;
  if (part === '**') return parts.length === 0 || names.some((_, skipped) => matchesParts(parts, names.slice(skipped)));
  const source = part.replace(/\W/g, (char) => ({ '*': '.*', '?': '.' })[char] ?? `\\${char}`);
  return new RegExp(`^${source}$`).test(names[0]!) && matchesParts(parts, names.slice(1));
}
