import { childOf, FileIndex, parentOf } from '#core/file-index';
import { withoutBom } from '#core/files';
import { memoized } from '#core/memoized';
import type { Tree } from '#core/tree';
import type { Tool } from '../run/tool.ts';

export type Program = Tool | 'terragrunt';

export interface Pin {
  program: Program;
  /** As written, without a leading `v`. Version managers also take the likes of `latest:^1.5`. */
  version: string;
  file: string;
}

type Versions = Partial<Record<Program, string>>;

const only = (program: Program) => (text: string) => ({ [program]: /^\s*([^#\s].*)/m.exec(text)?.[1]?.trim() });

/** For files that list many programs. `pattern` makes a regular expression that captures the version of one. */
const listed = (pattern: (name: string) => string) => (text: string) => {
  const versionOf = (name: string): string | undefined => new RegExp(pattern(name), 'm').exec(text)?.[1];
  return { terraform: versionOf('terraform'), tofu: versionOf('(?:open)?tofu'), terragrunt: versionOf('terragrunt') };
};

const asdf = listed((name) => String.raw`^[ \t]*${name}[ \t]+([^\s#]+)`);
const mise = listed(
  (name) =>
    String.raw`^[ \t]*(?:tools\.|\[tools\.)?["']?(?:[\w-]+:(?:[\w-]+/)?)?${name}["']?(?:\]\s*version)?[ \t]*=[ \t]*` +
    String.raw`(?:\[\s*)?(?:\{.*?\bversion[ \t]*=[ \t]*)?["']([^"']+)`,
);

/** Within one directory, the first of these wins. */
const READERS: Record<string, (text: string) => Versions> = {
  '.terraform-version': only('terraform'),
  '.opentofu-version': only('tofu'),
  '.terragrunt-version': only('terragrunt'),
  '.tfswitchrc': only('terraform'),
  '.tgswitchrc': only('terragrunt'),
  'mise.toml': mise,
  '.mise.toml': mise,
  '.config/mise.toml': mise,
  '.config/mise/config.toml': mise,
  '.mise/config.toml': mise,
  '.tool-versions': asdf,
};

export const VERSION_FILES = Object.keys(READERS);

/** The pins that a directory inherits, nearest first. A file hides those of its name above it, program by program. */
export type PinLookup = (directory: string) => readonly Pin[];

const lookups = new WeakMap<Tree, Promise<PinLookup>>();

export function readPins(tree: Tree): Promise<PinLookup> {
  const lookup = lookups.get(tree) ?? buildLookup(tree);
  lookups.set(tree, lookup);
  return lookup;
}

/** The version of a tool that a state's directory inherits. Cheap to call for every state of a tree. */
export async function pinnedVersion(tree: Tree, directory: string, tool: Tool): Promise<Pin | undefined> {
  return (await readPins(tree))(directory).find(({ program }) => program === tool);
}

async function buildLookup(tree: Tree): Promise<PinLookup> {
  const index = await FileIndex.of(tree);
  const found: { directory: string; name: string; realPath: string }[] = [];
  for (const file of (await tree.files()).keys()) {
    if (!/(version|versions|rc|toml)$/.test(file)) continue;
    const realPath = index.realFile(file);
    for (const name of VERSION_FILES.filter((candidate) => `/${file}`.endsWith(`/${candidate}`))) {
      if (realPath) found.push({ directory: file.slice(0, -name.length).slice(0, -1) || '.', name, realPath });
    }
  }
  const texts = await tree.read(found.map(({ realPath }) => realPath));

  const own = new Map<string, (Pin & { name: string })[]>();
  found.sort((a, b) => VERSION_FILES.indexOf(a.name) - VERSION_FILES.indexOf(b.name));
  for (const { directory, name, realPath } of found) {
    const versions = READERS[name]?.(withoutBom(texts.get(realPath) ?? '')) ?? {};
    const pins = (['terraform', 'tofu', 'terragrunt'] as const).flatMap((program) => {
      const version = versions[program]?.replace(/^v(?=\d)/, '');
      return version ? { program, version, name, file: childOf(directory, name) } : [];
    });
    own.set(directory, [...(own.get(directory) ?? []), ...pins]);
  }

  const lookup = memoized((directory: string): (Pin & { name: string })[] => {
    const above = directory === '.' ? [] : lookup(parentOf(directory));
    const here = own.get(directory);
    if (!here) return above;
    return [...here, ...above.filter((far) => !here.some((n) => n.name === far.name && n.program === far.program))];
  });
  return lookup;
}
